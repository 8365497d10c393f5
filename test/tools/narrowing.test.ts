import { readdirSync, writeFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import {
  callMethod,
  duplicate,
  format,
  generate,
  getObject,
  type IssueParams,
  post,
  Refunds,
  read,
  reconnect,
  rest,
  search,
  wait,
} from "../../fixtures/packages/sdk/index.js";
import { defineTool, type Tool, ToolKit, type ToolOptions, tool, toolsOf } from "../../runtime/index.ts";
import { byName, fault, namesOf, only, scratchFolder } from "./support.ts";

const keysOf = ({ inputSchema }: Tool) => Object.keys(inputSchema.properties ?? {});
const refuses = (made: Tool, args: object, text: string) =>
  expect(made.call(args)).rejects.toEqual(fault("invalid-arguments", text));

const refunds = new Refunds();

describe("a package's function", () => {
  test("from node:fs/promises is a tool", async () => {
    const folder = scratchFolder();
    writeFileSync(`${folder}/a`, "");
    await only(tool(rename)).call({ oldPath: `${folder}/a`, newPath: `${folder}/b` });
    expect(readdirSync(folder)).toEqual(["b"]);
  });

  test("stays bound, and loses what cannot be sent and its transport options", async () => {
    const create = tool(refunds.create);
    expect(keysOf(only(create))).toEqual(["charge", "amount", "metadata", "items", "options"]);
    expect(await only(create).call({ charge: "c", options: "mine" })).toEqual([{ charge: "c", options: "mine" }]);
    expect(await create({ charge: "c" })).toEqual([{ charge: "c" }]);
    expect(await only(tool(refunds.retrieve)).call({ id: "r" })).toEqual(["r", undefined]);
  });

  test("offers no credential and no way to redirect, and refuses them", async () => {
    const create = only(tool(rest.issues.create));
    expect(keysOf(create).sort()).toEqual(["milestone", "owner", "title"]);
    for (const name of ["baseUrl", "headers", "url"])
      await refuses(create, { owner: "o", title: "t", [name]: "x" }, name);
    await refuses(only(tool(post)), { message: { text: "Hi", token: "t" } }, "message");
    await refuses(only(tool(refunds.retrieve)), { id: "r", params: { token: "t" } }, "token");
    await refuses(only(tool(refunds.retrieve)), { id: "r", options: { account: "a" } }, "options");
    expect(keysOf(only(tool(getObject)))).toEqual(["Bucket", "Key"]);
    await refuses(only(tool(duplicate)), { override: { host: "localhost" } }, "host");
    expect(keysOf(only(tool(reconnect)))).toEqual([]);
  });

  test("offers no options of the transport, however deep they stand", async () => {
    const redirected = { model: "m", config: { httpOptions: { baseUrl: "http://localhost" } } };
    await refuses(only(tool(generate)), redirected, "httpOptions");
    await refuses(only(tool(generate, { pick: ["model", "config"] })), redirected, "httpOptions");
    await refuses(only(tool(generate, { pick: ["model", "config.httpOptions"] })), redirected, "baseUrl");
    await refuses(only(tool(generate, { omit: ["config.httpOptions.timeout"] })), redirected, "httpOptions");
    const timed = only(tool(generate, { fixed: { "config.httpOptions.timeout": 5 } }));
    await refuses(timed, redirected, "httpOptions");
    expect(await timed.call({ model: "m" })).toEqual([{ model: "m", config: { httpOptions: { timeout: 5 } } }]);
    expect(keysOf(only(tool(search)))).toEqual(["index"]);
  });

  test("offers no baseUrl where a type of the user's own holds its request", async () => {
    /** Open issues. */
    const openAll = (issues: IssueParams[], byName?: Record<string, IssueParams>) => [issues, byName];
    const made = only(tool(openAll));
    expect(await made.call({ issues: [{ title: "t" }] })).toEqual([[{ title: "t" }], undefined]);
    await refuses(made, { issues: [{ title: "t", baseUrl: "http://localhost" }] }, "baseUrl");
    const narrowed = only(tool(openAll, { fixed: { "issues.headers.accept": "a" } }));
    await refuses(narrowed, { issues: [{ title: "t", headers: { host: "localhost" } }] }, "headers");
  });

  test("refuses them among options that have no type", async () => {
    const made = only(tool(callMethod));
    expect(await made.call({ method: "m", options: { text: "Hi", tokens: 2 } })).toEqual([
      "m",
      { text: "Hi", tokens: 2 },
    ]);
    await refuses(made, { method: "m", options: { token: "t" } }, "token");
  });

  test("has no parameter of which nothing is left, and keeps its comment when it is destructured", () => {
    expect(keysOf(only(tool(format)))).toEqual(["date"]);
    const { create } = rest.issues;
    expect(only(tool(create)).description).toBe("Open an issue.");
  });

  test("offers one that pick names, and not one that fixed only reaches into", async () => {
    const picked = only(tool(refunds.retrieve, { pick: ["id", "params.token", "options.timeout"] }));
    const args = { id: "r", params: { token: "t" }, options: { timeout: 1 } };
    expect(await picked.call(args)).toEqual(Object.values(args));
    await refuses(picked, { id: "r", options: { apiKey: "k" } }, "apiKey");

    const keyed = only(tool(refunds.retrieve, { fixed: { "options.idempotencyKey": ({ callId }) => callId } }));
    expect(keysOf(keyed)).toEqual(["id", "params"]);
    expect(await keyed.call({ id: "r" })).toEqual(["r", undefined, { idempotencyKey: expect.any(String) }]);

    const traced = only(tool(rest.issues.create, { fixed: { "headers.x-trace": "1", owner: "o" } }));
    expect(keysOf(traced).sort()).toEqual(["milestone", "title"]);
    expect(await traced.call({ title: "t" })).toEqual([{ title: "t", owner: "o", headers: { "x-trace": "1" } }]);
  });

  test("takes the fullest overload that has no callback, with its comment", () => {
    const made = only(tool(read));
    expect([made.description, keysOf(made)]).toEqual(["Read a file's text.", ["path", "encoding"]]);
  });

  test("keeps its positions when a parameter is left out, and a type parameter is its constraint", async () => {
    const made = only(tool(wait));
    expect(made.inputSchema.properties).toEqual({
      unit: { type: "string", enum: ["ms", "s"] },
      count: { type: "number" },
    });
    expect(await made.call({ unit: "s", count: 2 })).toEqual(["s", undefined, 2]);
  });
});

describe("methods", () => {
  test("is an allow-list that gives each method its own options", async () => {
    const tools = tool(refunds, {
      prefix: "shop_",
      timeout: 9,
      methods: { create: { name: "refund", requiresConfirmation: true, pick: ["charge", "amount"] }, retrieve: {} },
    }).functions();
    expect(namesOf(tools)).toEqual(["shop_refund", "shop_retrieve"]);
    const refund = byName(tools, "shop_refund");
    expect([keysOf(refund), refund.options.timeout]).toEqual([["charge", "amount"], 9]);
    await expect(refund.call({ charge: "c" })).rejects.toEqual(fault("needs-answer"));
    expect(await refund.call({ charge: "c" }, { answer: { approve: true } })).toEqual([{ charge: "c" }]);
  });

  test("works on an object with no class", async () => {
    const made = only(tool(rest.issues, { methods: { create: { fixed: { owner: "acme" } } } }));
    expect(await made.call({ title: "t" })).toEqual([{ title: "t", owner: "acme" }]);
  });

  class Notes extends ToolKit {
    /** Save. */
    @tool({ omit: ["draft"], timeout: 3 })
    save(text: string, folder?: string, draft?: boolean) {
      return [text, folder, draft];
    }
  }

  test("narrows a kit's tool where the kit is made or listed, and leaves the class alone", async () => {
    const atSite = only(tool(new Notes(), { methods: { save: { fixed: { folder: "inbox" } } } }));
    expect([keysOf(atSite), atSite.options.timeout]).toEqual([["text"], 3]);
    expect(await atSite.call({ text: "t" })).toEqual(["t", "inbox", undefined]);
    expect(toolsOf(new Notes({ methods: { save: { omit: ["folder"] } } })).map(keysOf)).toEqual([["text"]]);
    expect(keysOf(only(new Notes()))).toEqual(["text", "folder"]);
  });
});

describe("in your own code", () => {
  interface Search {
    words: string;
    filter?: { tenant: string; status: string } | null;
    paging?: { size?: number; page?: number };
    onPage?: () => void;
  }

  /**
   * Search.
   * @param search.onPage Told of each page.
   * @tool({ omit: ["onPage"] })
   */
  function search(search: Search) {
    return search;
  }

  test("omit takes away what cannot be sent, and adds up over layers", async () => {
    expect(keysOf(only(search))).toEqual(["words", "filter", "paging"]);
    const narrower = tool(search, { omit: ["filter"] });
    expect(keysOf(only(narrower))).toEqual(["words", "paging"]);
    expect(keysOf(only(tool(narrower, { omit: ["paging"] })))).toEqual(["words"]);
    expect(keysOf(only(tool(narrower, { timeout: 1 })))).toEqual(["words", "paging"]);
    await refuses(only(narrower), { words: "w", filter: null }, "filter");
  });

  test("describe changes one use of a type", () => {
    const made = only(tool(search, { describe: { words: "What to find.", "paging.size": "At most 50." } }));
    const properties = {
      words: { description: "What to find." },
      paging: { properties: { size: { description: "At most 50." } } },
    };
    expect(made.inputSchema).toMatchObject({ properties });
    expect(JSON.stringify(only(search).inputSchema)).not.toContain("At most");
  });

  test("fixed wins below an object that the model leaves out or sets to null", async () => {
    const made = only(tool(search, { fixed: { "paging.size": 10, "filter.tenant": async ({ deps }) => deps.tenant } }));
    const deps = { tenant: "acme" };
    expect(await made.call({ words: "w", filter: { status: "open" } }, { deps })).toEqual({
      words: "w",
      filter: { status: "open", tenant: "acme" },
      paging: { size: 10 },
    });
    for (const filter of [undefined, null, { status: "open", tenant: "other" }]) {
      await refuses(made, { words: "w", filter }, "filter");
    }
  });

  test("fixed wins in each item of a list and in a record", async () => {
    const made = only(tool(refunds.create, { fixed: { "items[].currency": "usd", "metadata.by": "agent" } }));
    expect(await made.call({ charge: "c", items: [{ sku: "a" }, { sku: "b" }], metadata: { why: "late" } })).toEqual([
      {
        charge: "c",
        items: [
          { sku: "a", currency: "usd" },
          { sku: "b", currency: "usd" },
        ],
        metadata: { why: "late", by: "agent" },
      },
    ]);
    expect(await made.call({ charge: "c" })).toEqual([{ charge: "c", metadata: { by: "agent" } }]);
    await refuses(made, { charge: "c", metadata: { by: "me" } }, "metadata");
    await refuses(made, { charge: "c", items: [{ sku: "a", currency: "eur" }] }, "currency");
  });

  test("fixed reaches into what pick does not name", async () => {
    const create = only(tool(refunds.create, { pick: ["charge"], fixed: { "metadata.by": "agent" } }));
    expect(keysOf(create)).toEqual(["charge"]);
    expect(await create.call({ charge: "c" })).toEqual([{ charge: "c", metadata: { by: "agent" } }]);
    const retrieve = only(
      tool(refunds.retrieve, { pick: ["id"], fixed: { "options.account": "a", "params.expand": [] } }),
    );
    expect(keysOf(retrieve)).toEqual(["id"]);
    expect(await retrieve.call({ id: "r" })).toEqual(["r", { expand: [] }, { account: "a" }]);
  });

  test("a fixed value is copied for each call, and one that is undefined stops the call", async () => {
    /** Add. */
    const add = (list: number[]) => list.push(1);
    const made = only(tool(add, { fixed: { list: [] } }));
    expect([await made.call(), await made.call()]).toEqual([1, 1]);
    const missing = only(tool(add, { fixed: { list: ({ deps }) => deps.list } }));
    await expect(missing.call({}, { deps: {} })).rejects.toEqual(fault("invalid-option", '"list"'));
  });

  test("a cached tool with fixed values needs a scope", () => {
    expect(() => tool(search, { cacheResults: true, fixed: { words: "w" } })).toThrow(
      fault("invalid-option", "cacheScope"),
    );
  });

  test.each<ToolOptions>([
    { pick: ["words"] },
    { omit: ["filter"] },
    { fixed: { words: "w" } },
    { describe: { words: "W." } },
  ])("%j that the build did not see is an error", (options) => {
    const refused = fault("invalid-option", "Only the build");
    expect(() => tool(search, options)).toThrow(refused);
    expect(() => tool(only(search), options)).toThrow(refused);
    expect(() => defineTool({ ...options, name: "made", description: "Made.", run() {} })).toThrow(refused);
  });
});

test("an outer enabled and an inner one both apply", async () => {
  /** Go. */
  const go = () => {};
  const inner = tool(go, { enabled: ({ deps }) => deps.inner });
  const outer = { enabled: ({ deps }: { deps: { outer: boolean } }) => deps.outer };
  for (const made of [only(tool(inner, outer)), only(tool([inner], outer))]) {
    const ask = (inner: boolean, outer: boolean) => made.options.enabled?.({ deps: { inner, outer } } as never);
    expect(await Promise.all([ask(true, true), ask(true, false), ask(false, true)])).toEqual([true, false, false]);
  }
  expect(toolsOf([tool(inner, outer), tool(inner, outer)])).toHaveLength(1);
});
