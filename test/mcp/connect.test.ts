import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { type ConnectMcpOptions, connectMcp, serveMcp } from "../../runtime/hosts/mcp/index.ts";
import { Agent, anthropic } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { byName, fault, namesOf, play, probe } from "../tools/support.ts";
import { count, ledger, PIXEL, refund, reveal, SECRET } from "./desk.ts";
import { deskProject, overHttp } from "./served.ts";

const SERVER = fileURLToPath(new URL("foreign-server.mjs", import.meta.url));

async function foreign(tools: (string | object)[], { env, ...options }: ConnectMcpOptions = {}) {
  const list = tools.map((it) => (typeof it === "string" ? { name: it, inputSchema: { type: "object" } } : it));
  const TOOLS = JSON.stringify(list);
  const remote = await connectMcp({ command: process.execPath, args: [SERVER], env: { TOOLS, ...env }, ...options });
  onTestFinished(() => remote.close());
  return remote;
}

const received = async (calling: Promise<unknown>) => JSON.parse((await calling) as string);

test("every page is listed, under names that models accept and that lead back", async () => {
  const names = ["files.read", "a.b", "a_b", "a/b", `${"x".repeat(100)}1`, `${"x".repeat(100)}2`, "größe"];
  const tools = (await foreign(names, { prefix: "fs_" })).functions();
  expect(namesOf(tools)).toEqual(expect.arrayContaining(["fs_files_read", "fs_a_b", "fs_gr__e"]));
  expect(new Set(namesOf(tools)).size).toBe(names.length);
  expect(await Promise.all(tools.map(async (it) => (await received(it.call())).name))).toEqual(names);
});

const object = (properties: object, required: string[] = []) => ({ type: "object", properties, required });

const SCHEMAS = {
  union: {
    type: "object",
    oneOf: [object({ by: { const: "id" }, id: { type: "integer" } }, ["by", "id"]), { $ref: "#/definitions/Name" }],
    definitions: { Name: object({ by: { const: "name" }, name: { type: "string" } }, ["by"]) },
  },
  keys: object({ $top: { type: "integer" }, "filter[a]": { type: "string", pattern: "^(?P<x>a)\\Z" } }, ["$top"]),
  old: {
    $schema: "http://json-schema.org/draft-04/schema#",
    ...object({
      pair: { type: "array", items: [{ type: "string" }, { type: "number" }], additionalItems: false },
      size: { type: "number", minimum: 0, exclusiveMinimum: true, required: true },
      note: { type: "string", nullable: true, description: null },
      tags: { type: "object", patternProperties: { "^x-": true }, additionalProperties: false },
      blob: { type: "any" },
    }),
  },
  references: {
    $id: "urn:shop:references",
    ...object({
      span: { type: "array", items: [{ type: "integer" }, { $ref: "#/properties/span/items/0" }] },
      "a b/c": { type: "boolean", $anchor: "flag" },
      renamed: { $ref: "#/properties/a%20b~1c" },
      anchored: { $ref: "#flag" },
      nested: {
        definitions: { Word: { type: "string" } },
        $ref: "urn:shop:references#/properties/nested/definitions/Word",
      },
      self: { $ref: "#" },
      missing: { $ref: "#/definitions/Missing" },
      ring: { $ref: "#/properties/ring" },
      odd: { enum: [], minimum: "1", description: 4, required: [1] },
    }),
  },
};

test("schemas of any draft or shape become ones that the API accepts, and arguments go back as the server named them", async () => {
  const remote = await foreign(Object.entries(SCHEMAS).map(([name, inputSchema]) => ({ name, inputSchema })));
  const api = await standIn(["Fine."]);
  await new Agent(anthropic("claude-sonnet-5-6", api.options), { tools: [remote] }).do("Go.");
  for (const { inputSchema } of remote.functions())
    expect(() => new Ajv2020({ strict: false }).compile(inputSchema)).not.toThrow();

  const sent = async (name: string, args: object) => (await received(byName(remote.functions(), name).call(args))).args;
  expect(byName(remote.functions(), "union").inputSchema).toMatchObject({
    description: 'Give one of: { by: "id", id } or { by: "name", name? }.',
    required: ["by"],
  });
  expect(await sent("union", { by: "id", id: "4" })).toEqual({ by: "id", id: 4 });
  expect(await sent("keys", { _top: 1, filter_a_: "a" })).toEqual({ $top: 1, "filter[a]": "a" });
  const old = { pair: ["a", 1], size: 1, note: null, tags: { "x-a": 1 }, blob: [1] };
  expect(await sent("old", old)).toEqual(old);
  await expect(sent("old", { size: 0 })).rejects.toEqual(fault("invalid-arguments", "size"));
  const linked = { span: [1, 2], renamed: true, anchored: true, nested: "a", self: { span: [3] }, missing: 1, ring: 1 };
  expect(await sent("references", linked)).toEqual(linked);
  for (const wrong of [
    { span: [1, "x"] },
    { renamed: [] },
    { anchored: [] },
    { nested: [] },
    { self: { span: ["x"] } },
  ]) {
    await expect(sent("references", wrong)).rejects.toEqual(fault("invalid-arguments", Object.keys(wrong)[0]));
  }
});

test("include, exclude and toolOptions take the server's names, and a misspelt one is refused", async () => {
  const names = ["files.read", "files.write", "stat"];
  const chosen = await foreign(names, { include: ["files.read", "stat"], exclude: ["stat"] });
  expect(namesOf(chosen.functions())).toEqual(["files_read"]);
  for (const options of [{ exclude: ["files.wrte"] }, { toolOptions: { "files.wrte": { timeout: 1 } } }]) {
    await expect(foreign(names, options)).rejects.toEqual(fault("invalid-option", '"files.write"'));
  }
});

test("a remote tool that needs approval is not called without it", async () => {
  const calls = vi.fn();
  await using server = await serveMcp([count], { port: 0, preHook: calls });
  const { url } = server;
  for (const options of [{ requiresConfirmation: true }, { toolOptions: { count: { requiresConfirmation: true } } }]) {
    calls.mockClear();
    await using remote = await connectMcp({ url, ...options });
    const agent = new Agent(scriptedModel([{ tool: "count" }, "Done."]), { tools: [remote] });
    const run = await agent.run("Go.");
    expect([run.status, calls.mock.calls.length]).toEqual(["paused", 0]);
    const progress: unknown[] = [];
    await new Agent(scriptedModel(["Done."]), { tools: [remote] }).resume(
      run.state as never,
      { call_1: { approve: true } },
      { onEvent: (event) => void (event.type === "tool-progress" && progress.push(event.value)) },
    );
    expect([calls.mock.calls.length, progress]).toEqual([1, ["one", "two", "three"]]);
  }
});

test("the server's own pauses and shown results go to onElicit, and never to the model", async () => {
  await using server = await serveMcp([refund, reveal], { port: 0 });
  const calls = [{ tool: "refund", args: { order: "A1", cents: "5" } }, { tool: "reveal" }];
  await using mute = await connectMcp({ url: server.url });
  expect((await play(mute.functions(), calls)).seen.map(({ isError }) => isError)).toEqual([true, true]);
  expect(ledger()).toEqual([]);

  const onElicit = vi.fn(() => ({ action: "accept" }) as const);
  await using asking = await connectMcp({ url: server.url, onElicit });
  const { requests } = await play(asking.functions(), calls);
  expect(ledger().sort()).toEqual(["refund A1 5", "reveal"]);
  expect(JSON.stringify(onElicit.mock.calls)).toContain(SECRET);
  expect(JSON.stringify(requests)).not.toContain(SECRET);
});

test("showResult on a remote tool keeps its result from the model", async () => {
  const remote = await foreign(["self"], { env: { PIN: SECRET }, showResult: true });
  const { run, requests } = await play(remote.functions(), [{ tool: "self" }]);
  expect(run.output).toContain(SECRET);
  expect(JSON.stringify(requests)).not.toContain(SECRET);
});

test("each kind of content reaches the model as a local tool's would", async () => {
  const said = (text: string) => ({ type: "text", text });
  const replies = [
    { content: [said("a"), { type: "resource", resource: { uri: "x:1", text: "b" } }] },
    { content: [], structuredContent: { n: 1 } },
    { content: [said("Not found.")], isError: true },
    { content: [{ ...said(SECRET), annotations: { audience: ["user"] } }] },
    { content: [] },
    { content: [{ type: "image", mimeType: "image/jpeg", data: PIXEL }], structuredContent: { data: PIXEL } },
    { content: [{ type: "image", mimeType: "image/png", data: btoa("not an image") }] },
    { content: [said("2 rows")], structuredContent: { rows: [1, 2] } },
    { content: [said('{ "n": 1 }')], structuredContent: { n: 1 } },
    { content: [{ type: "hologram" }] },
  ];
  const calls = replies.map((reply) => ({ tool: "echo", args: { reply } }));
  const { seen } = await play((await foreign(["echo"])).functions(), calls);
  expect(seen).toMatchObject([
    { text: "a\nb" },
    { text: '{"n":1}' },
    { text: "Not found.", isError: true },
    { text: "[Left out: content for the user alone.]" },
    { text: "Done." },
    { files: [{ mediaType: "image/png", data: PIXEL }], text: expect.not.stringContaining(PIXEL) },
    { text: expect.stringContaining("was not sent") },
    { text: '{"text":"2 rows","structuredContent":{"rows":[1,2]}}' },
    { text: '{ "n": 1 }' },
    { text: expect.stringContaining("The call ran") },
  ]);
});

test("a program gets none of our secrets, and ends with the connection", async () => {
  vi.stubEnv("SOME_API_KEY", SECRET);
  onTestFinished(() => void vi.unstubAllEnvs());
  const remote = await foreign(["self"]);
  const self = byName(remote.functions(), "self");
  const { pid, env } = await received(self.call());
  expect(env).not.toHaveProperty("SOME_API_KEY");
  await remote[Symbol.asyncDispose]();
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  await expect(self.call()).rejects.toThrow("was not run");
});

test("a program that dies gives an error result at once, and is started again for the next call", async () => {
  const tools = (await foreign(["die", "echo"], { timeout: Infinity, sequential: true })).functions();
  const { seen } = await play(tools, [{ tool: "die" }, { tool: "echo" }]);
  expect(seen).toMatchObject([
    { isError: true, text: expect.stringContaining("outcome is unknown") },
    { isError: false, text: expect.stringContaining("echo") },
  ]);
});

test("an HTTP server that dies leaves one call unknown, and the next not run", async () => {
  const { url, child } = await overHttp(deskProject());
  await using remote = await connectMcp({ url, timeout: Infinity, sequential: true });
  const exited = once(child, "exit");
  const { seen } = await play(remote.functions(), [{ tool: "wait" }, { tool: "ledger" }], {
    onEvent: (event) => void (event.type === "tool-progress" && child.kill("SIGKILL")),
    // A call that goes out on a socket whose end has not been seen yet is rightly "unknown" too.
    async preHook({ name }) {
      if (name === "ledger") await exited.then(() => sleep(50));
    },
  });
  expect(seen).toMatchObject([
    { isError: true, text: expect.stringContaining("outcome is unknown") },
    { isError: true, text: expect.stringContaining("did not run") },
  ]);
});

test("a program that speaks only the 2026 protocol is reached too", async () => {
  const code = `const server = new (require("@modelcontextprotocol/server").McpServer)({ name: "new", version: "1" });
    server.registerTool("ping", {}, () => ({ content: [{ type: "text", text: "pong" }] }));
    require("@modelcontextprotocol/server/stdio").serveStdio(() => server, { legacy: "reject" });`;
  await using remote = await connectMcp({ command: process.execPath, args: ["-e", code] });
  expect(await byName(remote.functions(), "ping").call()).toBe("pong");
});

test("a connection that fails says why", async () => {
  const failure = (words: string) => fault("mcp-connect", words);
  await expect(connectMcp({ command: "node server.js" })).rejects.toEqual(failure('go in "args"'));
  await expect(connectMcp({ command: process.execPath, args: ["-e", ""] })).rejects.toEqual(failure("closed"));
  await expect(foreign([], { env: { MUTE: "1" }, connectTimeout: "50ms" })).rejects.toEqual(failure("connectTimeout"));
  await using server = await serveMcp([], { port: 0 });
  const error = await connectMcp({ url: `${server.url}/wrong?key=${SECRET}` }).catch((it) => it);
  expect(error).toEqual(failure(new URL(server.url).origin));
  expect(error.message).not.toContain(SECRET);
  await expect(connectMcp({})).rejects.toEqual(fault("invalid-option", '"command"'));
  await expect(connectMcp({ comand: "x" } as never)).rejects.toEqual(fault("invalid-option", 'mean "command"'));
});

test("an odd tool costs one warning and no other tool, and an app's own tool is not offered", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const remote = await foreign([
    { name: "bare", inputSchema: {}, description: 7, annotations: { readOnlyHint: "yes" } },
    { name: "typed", inputSchema: { type: "object" }, outputSchema: object({ n: { type: "number" } }, ["n"]) },
    { name: "text", inputSchema: { type: "string" } },
    { inputSchema: { type: "object" } },
    { name: "button", inputSchema: { type: "object" }, _meta: { ui: { visibility: ["app"] } } },
  ]);
  expect(namesOf(remote.functions())).toEqual(["bare", "typed"]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/"text".*no name/)]]);
  for (const each of remote.functions()) expect((await received(each.call())).name).toBe(each.name);
});

test("annotations are options, toolOptions can read them, and a server's word repeats no call", async () => {
  const listed = (name: string, annotations: object) => ({ name, inputSchema: {}, annotations });
  const tools = [
    listed("read", { readOnlyHint: true, title: "Read" }),
    listed("die", { idempotentHint: true, destructiveHint: true }),
  ];
  const remote = await foreign(tools, {
    toolOptions: ({ annotations }) => ({ requiresConfirmation: !annotations?.readOnlyHint }),
  });
  expect(remote.functions().map(({ options }) => options)).toMatchObject([
    { readOnly: true, title: "Read", requiresConfirmation: false, maxRetries: 0 },
    { idempotent: true, destructive: true, requiresConfirmation: true, maxRetries: 0 },
  ]);
  const { run } = await play((await foreign(tools)).functions(), [{ tool: "die" }]);
  expect(run.toolCalls).toMatchObject([{ status: "failed", attempts: 1 }]);
  await expect(foreign(tools, { toolOptions: (async () => ({})) as never })).rejects.toEqual(
    fault("invalid-option", "async"),
  );
});

test("an Agent follows the server's list between runs, and keeps its own choices", async () => {
  const remote = await foreign(["relist", "old", "unwanted", "pay"], {
    toolOptions: { pay: { requiresConfirmation: true } },
  });
  const list = ["relist", "new", "unwanted", "probe", "pay"].map((name) => ({
    name,
    inputSchema: {},
    description: "New.",
  }));
  const model = scriptedModel([{ tool: "relist", args: { list } }, { tool: "pay" }, "Done.", "Done."]);
  const own = probe(() => "Ours.");
  const agent = new Agent(model, { tools: [own, [remote]] });
  agent.removeTools("unwanted");
  const { toolCalls } = await agent.run("Go.", { onPending: () => ({ approve: true }) });
  expect(toolCalls[1]?.error).toHaveProperty("message", expect.stringContaining("has changed this tool"));
  await agent.run("Again.");
  expect(model.requests.slice(2).map(({ tools }) => tools.map(({ name }) => name))).toEqual([
    ["probe", "relist", "old", "pay"],
    ["probe", "relist", "new", "pay"],
  ]);
  expect([agent.registeredAgentTools.probe, agent.registeredAgentTools.pay?.options.requiresConfirmation]).toEqual([
    own,
    true,
  ]);
});
