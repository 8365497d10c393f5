/** A result leaks nothing, and costs no more than what is sent. */
import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { createReadStream, writeFileSync } from "node:fs";
import { ClientRequest, createServer, get } from "node:http";
import { type AddressInfo, Socket } from "node:net";
import { Readable } from "node:stream";
import Anthropic from "@anthropic-ai/sdk";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { ToolError, ToolKit, tool } from "../../runtime/index.ts";
import { only, play, probe, scratchFolder, throwing, told } from "./support.ts";

let logged: string[];
beforeEach(() => {
  logged = [];
  vi.spyOn(console, "error").mockImplementation((text) => void logged.push(text));
});
afterEach(() => void vi.restoreAllMocks());

const textFor = async (value: unknown, maxResultChars?: number) =>
  (
    await told(
      probe(() => value),
      { maxResultChars },
    )
  ).text;

interface PublicUser {
  name: string;
  pets: { kind: string }[];
}
const row = { name: "Ada", hash: "secret", pets: [{ kind: "cat", chip: "secret" }] };
const SHOWN = '{"name":"Ada","pets":[{"kind":"cat"}]}';

describe("a written return type", () => {
  /** Get the user. @tool */
  const getUser = async (): Promise<PublicUser> => row;

  test("cuts what the model sees, and not what the caller gets", async () => {
    const { run, seen } = await play([only(getUser)], [{ tool: "getUser" }]);
    expect([seen[0]?.text, run.toolCalls[0]?.result, await only(getUser).call()]).toEqual([SHOWN, row, row]);
    expect(only(getUser).outputSchema).toMatchObject({ properties: { name: { type: "string" } } });
  });

  test("cuts through unions, records, maps, recursion, getters and toJSON, and leaves open parts whole", async () => {
    interface Tree {
      user: PublicUser | { error: string };
      children: Tree[];
    }
    class Entity {
      toJSON() {
        return row;
      }
    }
    class Lazy {
      pets = [];
      get name() {
        return "Bo";
      }
    }
    /** Get it all. */
    const all = tool(
      (): {
        tree: Tree;
        byId: Record<string, PublicUser>;
        map: Map<number, PublicUser>;
        list: PublicUser[];
        meta: unknown;
      } => {
        const leaf = { user: row, children: [], extra: "secret" };
        const list = [new Entity() as never, new Lazy()];
        return {
          tree: { ...leaf, children: [leaf] },
          byId: { a: row },
          map: new Map([[1, row]]),
          list,
          meta: { any: 1 },
        };
      },
    );
    const user = JSON.parse(SHOWN);
    expect(JSON.parse((await told(only(all))).text)).toEqual({
      tree: { user, children: [{ user, children: [] }] },
      byId: { a: user },
      map: [[1, user]],
      list: [user, { name: "Bo", pets: [] }],
      meta: { any: 1 },
    });
  });

  test("holds for a list that comes where one object was promised, and for shown and final results", async () => {
    /** Get the user. */
    const first = tool((): PublicUser => [row] as never);
    expect((await told(only(first))).text).toBe(`[${SHOWN}]`);
    for (const options of [{ showResult: true }, { stopAfterToolCall: true }]) {
      expect((await play([tool(only(getUser), options)], [{ tool: "getUser" }])).run.output).toContain(SHOWN);
    }
  });

  test("sends no object where it has none, and nothing if it is void", async () => {
    const untyped = JSON.parse(JSON.stringify(row));
    /** Get the post. @tool */
    const getPost = (): { author: string; at: Date } => ({ author: untyped, at: new Date(0) });
    /** Save the user. @tool */
    const save = async (): Promise<void> => untyped;
    const post = { author: "[Withheld: the return type has no object here]", at: "1970-01-01T00:00:00.000Z" };
    expect([JSON.parse((await told(only(getPost))).text), (await told(only(save))).text]).toEqual([post, "Done."]);
  });

  test("holds for the items of a stream, an iterator and a pager", async () => {
    /** Stream. @tool */
    const stream = (): ReadableStream<PublicUser> => Readable.toWeb(Readable.from([row])) as never;
    /** Iterate. @tool */
    const iterate = (): IterableIterator<PublicUser> => new Map([[1, row]]).values();
    /** Page. @tool */
    const page = (): AsyncIterable<PublicUser> =>
      Object.assign({ async *[Symbol.asyncIterator]() {} }, { data: [row], hasNextPage: () => true });
    const texts = await Promise.all([stream, iterate, page].map(async (each) => (await told(only(each))).text));
    expect(texts).toEqual([`[${SHOWN}]`, `[${SHOWN}]`, `[${SHOWN},"[The rest was not read.]"]`]);
  });

  test("holds through wrappers, from an abstract method, and beside an empty record", async () => {
    const wrap =
      <Values extends unknown[], Result>(fn: (...values: Values) => Result) =>
      async (...values: Values) =>
        fn(...values);
    /** Wrapped. @tool */
    const wrapped = wrap(wrap((): PublicUser => row));
    /** Or nothing. @tool */
    const orNothing = (): PublicUser | Record<string, never> => row;
    abstract class Users {
      abstract get(): PublicUser;
    }
    class StoredUsers extends Users {
      /** Get the user. */
      get() {
        return row;
      }
    }
    for (const made of [only(wrapped), only(orNothing), only(tool(new StoredUsers(), {}))]) {
      expect((await told(made)).text).toBe(SHOWN);
    }
  });

  test("cuts the result that is supplied for an external tool, unless it is a stub's void or string", async () => {
    const external = { name: "ask", description: "Ask.", externalExecution: true } as const;
    const stubs = [
      tool((): PublicUser => row, { ...external }),
      tool((): void => {}, { ...external }),
      tool((): string => "", { ...external }),
    ];
    const texts = stubs.map(async (stub) => (await told(only(stub), { onPending: () => ({ result: row }) })).text);
    expect(await Promise.all(texts)).toEqual([SHOWN, JSON.stringify(row), JSON.stringify(row)]);
  });

  test("is not needed to keep private members out of a union", async () => {
    class Account {
      constructor(
        readonly name: string,
        private readonly password: string,
      ) {}
      matches = (given: string) => given === this.password;
    }
    const failure: { error: string } = Object.assign({ error: "None." }, { hint: "Look again." });
    /** Find the accounts. @tool */
    const find = () => [new Account("Ada", "secret"), failure];
    expect((await told(only(find))).text).toBe('[{"name":"Ada"},{"error":"None.","hint":"Look again."}]');
  });

  test("does not cut a hook's replacement", async () => {
    const noted = tool(only(getUser), { postHook: () => ({ note: "new" }) });
    expect((await told(noted)).text).toBe('{"note":"new"}');
  });

  test("tells a search that found nothing from an action", async () => {
    /** Find an order. */
    const find = tool((): { id: string } | undefined => undefined);
    /** Ring the bell. */
    const ring = tool(async () => {});
    expect([(await told(only(find))).text, (await told(only(ring))).text]).toEqual(["There is no result.", "Done."]);
  });
});

test("a class's private members stay out under an inferred type", async () => {
  class Account {
    private readonly password = "secret";
    owner = "Ada";
    fits = (given: string) => given === this.password;
  }
  /** Get the account. */
  const getAccount = tool(() => ({ account: new Account(), more: 1 }));
  expect((await told(only(getAccount))).text).toBe('{"account":{"owner":"Ada"},"more":1}');
});

describe("a live object withholds the result", () => {
  async function httpResponse(data: unknown) {
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await new Promise((resolve) => server.once("listening", resolve));
    const headers = { authorization: "Bearer secret" };
    const request = get({ host: "127.0.0.1", port: (server.address() as AddressInfo).port, headers, agent: false });
    await new Promise((resolve) => request.once("response", (response) => resolve(response.resume())));
    return { data, status: 200, config: { headers }, request };
  }

  test("the model is told that the call ran, and the developer the path and the fix", async () => {
    const response = await httpResponse({ ok: true });
    const { run, seen } = await play([probe(() => ({ sent: [response] }))], [{ tool: "probe" }]);
    expect(seen[0]?.text).toMatch(/^The call ran, but its result was withheld/);
    expect(JSON.stringify([run.messages, logged])).not.toContain("secret");
    expect(logged).toEqual([expect.stringMatching(/ClientRequest.*result\.sent\[0\]\.request.*response\.data/)]);
    expect(run.toolCalls).toMatchObject([
      { reason: "withheld", result: { sent: [{ request: expect.any(ClientRequest) }] } },
    ]);
  });

  test("also where the cut would hide the object and show the token beside it", async () => {
    const { config, request } = await httpResponse(0);
    expect(await textFor([{ config, data: "x".repeat(500), request }, "y".repeat(500)], 200)).not.toContain("secret");
  });

  test.each<[string, () => unknown]>([
    ["a socket", () => new Socket()],
    ["a stream inside", () => ({ body: Readable.from([]) })],
    ["an emitter", () => new Map([["bus", new EventEmitter()]])],
    ["a Request", () => [new Request("http://127.0.0.1/")]],
    ["an SDK's client", () => ({ via: new Anthropic({ apiKey: "secret", baseURL: "http://127.0.0.1" }) })],
    ["a Response", () => new Response("body")],
  ])("%s", async (_, make) => {
    expect(await textFor(make())).toContain("withheld");
  });

  test("but not data that only looks like one", async () => {
    class Option {
      value = 1;
      pipe() {}
    }
    class Document extends EventEmitter {
      toJSON = () => ({ id: 7 });
    }
    expect(await textFor([new Option(), new Document(), { on: 1, emit: 2 }])).toBe(
      '[{"value":1},{"id":7},{"on":1,"emit":2}]',
    );
  });

  test("the tool's own instance", async () => {
    class Mailer extends ToolKit {
      password = "secret";
      /** Send the mail. */
      @tool
      send() {
        return { ok: true, mailer: this };
      }
    }
    expect((await told(only(new Mailer()))).text).toContain("withheld");
  });
});

describe("a long result", () => {
  test("keeps exactly the start and the end of its JSON", async () => {
    const key = fc.constantFrom("a", "b", "long key", "é");
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        fc.string(),
        fc.integer(),
        fc.constant(null),
        fc.array(tie("value"), { maxLength: 5 }),
        fc.dictionary(key, tie("value")),
      ),
    }));
    const property = fc.asyncProperty(fc.array(value), fc.integer({ min: 1, max: 40 }), async (list, quarter) => {
      const json = JSON.stringify(list);
      const [start, end] = (await textFor(list, quarter * 4)).split(/\n\[Cut.*\n/);
      const expected =
        json.length > quarter * 4 ? [json.slice(0, quarter * 3), json.slice(-quarter)] : [json, undefined];
      expect([start, end]).toEqual(expected);
    });
    await fc.assert(property, { seed: 11, numRuns: 300 });
  });

  test("is read no further than it is sent", async () => {
    const text = "x".repeat(1e6);
    let reads = 0;
    const rows = Array.from({ length: 600 }, (_, id) => ({
      id,
      get text() {
        reads++;
        return text;
      },
    }));
    expect(await textFor(rows)).toMatch(/^\[{"id":0,"text":"x+\n\[Cut.*\nx+"}]$/);
    expect(reads).toBeLessThan(5);
  });

  test("of bytes has the start and the end of their base64", async () => {
    const bytes = Uint8Array.from({ length: 1000 }, (_, index) => index * 7);
    const whole = Buffer.from(bytes).toString("base64");
    expect((await textFor(bytes, 40)).split(/\n.*\n/)).toEqual([whole.slice(0, 30), whole.slice(-10)]);
  });
});

describe("a result in pieces", () => {
  test("a file's stream is its text, also with a character across two chunks", async () => {
    const path = `${scratchFolder()}/note.txt`;
    writeFileSync(path, "hællo");
    expect(await textFor(createReadStream(path, { highWaterMark: 2 }))).toBe("hællo");
    expect(await textFor(new Response("hello").body)).toBe("hello");
    const child = probe(() => spawn(process.execPath, ["-p", "'hello'"]).stdout);
    expect((await told(child)).text).toBe("hello\n");
  });

  test("a stream that an HTTP client has read already is withheld, and no empty answer", async () => {
    const response = Readable.from(["hello"]);
    Object.assign(response, { body: await response.toArray() });
    expect(await textFor(response)).toContain("withheld");
  });

  test("an endless stream is cut and closed", async () => {
    const endless = new Readable({ read: () => void endless.push("x".repeat(1000)) });
    expect(await textFor(endless, 5000)).toMatch(/^x+\n\[Cut.*\nx+\n\[The rest was not read\.]$/);
    expect(endless.destroyed).toBe(true);
  });

  test("a pager is its first page", async () => {
    class Page {
      options = { headers: { authorization: "secret" } };
      data = [1, 2];
      hasNextPage = () => true;
      [Symbol.asyncIterator] = throwing(new Error("Another page was asked for."));
    }
    expect(await textFor(new Page())).toBe('{"data":[1,2],"hasMore":true}');
  });
});

describe("an error", () => {
  class NotFound extends Error {}
  const d = class extends Error {};
  const failing = (error: unknown, options = {}) => probe(throwing(error), options);

  test("that the model may not read is logged with the fix, and no control code", async () => {
    expect((await told(failing(new Error("Order \x1b[2Jnot found")))).text).toBe("The tool failed: Error");
    expect(logged).toEqual([expect.stringMatching(/"probe" failed.*shareErrors.*\nError: Order not found\n +at /)]);
  });

  test("is not logged if the model reads it, or a callback or a middleware takes it", async () => {
    await told(failing(new ToolError("No.")));
    await told(failing(new Error("No.")), { onToolError() {} });
    await told(failing(new Error("No.")), { use: [{ tool: (_, next) => next().catch(() => "Sorry.") }] });
    await told(failing(new Error("No.")), { shareErrors: true });
    expect(logged).toEqual([]);
  });

  test.each<[object, object, unknown, string]>([
    [{}, { shareErrors: true }, new Error("No order."), "No order."],
    [{ shareErrors: [NotFound] }, {}, new NotFound("No order."), "No order."],
    [{ shareErrors: [NotFound] }, {}, new TypeError("secret"), "TypeError"],
    [{ shareErrors: false }, { shareErrors: true }, new NotFound("secret"), "NotFound"],
    [{}, {}, new d("secret"), "Error"],
  ])("under %o on the tool and %o on the Agent, %o is told as %j", async (own, agent, error, text) => {
    expect((await told(failing(error, own), agent)).text).toBe(`The tool failed: ${text}`);
  });
});
