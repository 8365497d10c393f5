import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectMcp, type ServeMcpOptions, serveMcp } from "../../runtime/hosts/mcp/index.ts";
import { checkServeOptions } from "../../runtime/hosts/mcp/server/options.ts";
import { type ToolContext, tool } from "../../runtime/index.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { byName, fault, gate, probe } from "../tools/support.ts";
import { ledger, refund, whoami } from "./desk.ts";

async function serve(options: ServeMcpOptions = {}, tools: object[] = [whoami, refund]) {
  const server = await serveMcp(tools, { port: 0, ...options });
  onTestFinished(() => server.close());
  return server;
}

async function post(url: string, body: string, headers: Loose = {}) {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { method: "POST", headers: { ...usual, ...headers } }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, text: await text(response) };
}

/** One call on the 2026 protocol, as a client writes it. */
async function call(url: string, params: Loose, headers: Loose = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } });
  const own = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": params.name };
  const { status, text } = await post(url, body, { ...own, ...headers });
  const { result } = JSON.parse(text);
  return { status, result, said: result?.content?.[0].text };
}

const WHO = { name: "whoami" };

test("it binds to loopback, and checks Host and Origin", async () => {
  const { url } = await serve({ allowedOrigins: ["https://app.test"] });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const statusWith = async (headers: Loose) => (await call(url, WHO, headers)).status;
  for (const headers of [{ host: "other.test" }, { origin: "http://other.test" }, { origin: "null" }]) {
    expect(await statusWith(headers)).toBe(403);
  }
  for (const headers of [{}, { host: "localhost:1" }, { origin: "https://app.test" }]) {
    expect(await statusWith(headers)).toBe(200);
  }
});

test.each<[ServeMcpOptions, string]>([
  [{ port: 0, host: "0.0.0.0" }, 'Set "token" or "auth"'],
  [{ port: 0, host: "" }, 'Set "token" or "auth"'],
  [{ port: 0, host: "127.0.0.1.other.test" }, 'Set "token" or "auth"'],
  [{ port: 0, allowedHosts: ["tools.test"] }, 'Set "token" or "auth"'],
  [{ port: 0, token: undefined }, "environment variable"],
  [{ port: 0, token: "" }, "not empty"],
  [{ port: 0, allowedOrigins: ["*"] }, "host names"],
  [{ port: Number.NaN }, "whole number"],
  [{ token: "t" }, 'Set "port"'],
  [{ port: 0, tokn: "t" } as ServeMcpOptions, '"token"'],
])("%j is refused", (options, words) => {
  expect(() => checkServeOptions(options)).toThrow(fault("invalid-option", words));
});

test("a token is required of every request, and opens a proxy's name", async () => {
  const { url } = await serve({ token: "s3cret", allowedHosts: ["tools.test"] });
  expect((await call(url, WHO)).status).toBe(401);
  expect((await call(url, WHO, { authorization: "Bearer s3cre" })).status).toBe(401);
  expect((await call(url, WHO, { authorization: "Bearer s3cret", host: "tools.test" })).said).toBe("nobody");
  await expect(connectMcp({ url })).rejects.toEqual(fault("mcp-connect", "credentials"));
});

test("auth gives each request its deps, and anything but a yes is a no", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const verdicts: Loose = { ada: { deps: "Ada" }, guest: true, odd: { error: "expired" }, text: "yes" };
  const auth = async ({ headers }: Request) => verdicts[(headers.get("user") as string).toString()];
  const { url } = await serve({ auth, deps: "Guest" });
  const replies = await Promise.all(["ada", "guest"].map((user) => call(url, WHO, { user })));
  expect(replies.map(({ said }) => said)).toEqual(["Ada", "Guest"]);
  for (const user of ["odd", "text", "unknown"]) expect((await call(url, WHO, { user })).status).toBe(401);
  expect((await call(url, WHO)).status).toBe(401);
  expect(log).toHaveBeenCalledOnce();
});

test("a tool that declares deps is not served without them", async () => {
  /** Name the user. @tool */
  const user = (context: ToolContext<{ id: string }>) => context.deps.id;
  await expect(serve({}, [user])).rejects.toEqual(fault("missing-deps"));
});

test("an approval counts only for the call that was asked about, and only once", async () => {
  const { url } = await serve();
  const asked = { name: "refund", arguments: { order: "A1", cents: "5" } };
  const inputResponses = { answer: { action: "accept", content: {} } };
  const ticket = async () => (await call(url, asked)).result.requestState;

  expect((await call(url, { ...asked, inputResponses })).result.resultType).toBe("input_required");
  expect((await call(url, { ...asked, inputResponses, requestState: "made up" })).result.isError).toBe(true);
  const other = { ...asked, arguments: { order: "A1", cents: "500" } };
  expect((await call(url, { ...other, inputResponses, requestState: await ticket() })).result.isError).toBe(true);
  expect((await call(url, { ...asked, requestState: await ticket() })).said).toContain("no answer");
  expect(ledger()).toEqual([]);

  const approved = { ...asked, inputResponses, requestState: await ticket() };
  const twice = await Promise.all([call(url, approved), call(url, approved)]);
  expect(twice.map(({ said }) => said).sort()).toEqual(["Refunded.", expect.stringContaining("already used")]);
  expect(ledger()).toEqual(["refund A1 5"]);
});

test("bad requests get their status, and the server goes on", async () => {
  const { url } = await serve();
  expect((await post(url, "{")).status).toBe(400);
  expect((await post(url, "null")).status).toBe(400);
  expect((await post(url, `"${"x".repeat(4 * 1024 * 1024)}"`)).status).toBe(413);
  expect((await post(url.replace("/mcp", "/"), "{}")).text).toContain("/mcp");
  expect((await post(url, "{}", { "mcp-session-id": "ended" })).status).toBe(404);
  expect((await call(url, WHO)).said).toBe("nobody");
  await expect(serve({ port: Number(new URL(url).port) })).rejects.toEqual(fault("cannot-listen", "EADDRINUSE"));
});

test("a sequential call waits for those before it and holds back those after it", async () => {
  const order: string[] = [];
  const [started, release] = [gate(), gate()];
  const slow = probe(async () => {
    started.open();
    await release.opened;
    order.push("slow");
  });
  const lone = probe(() => order.push("lone"), { name: "lone", sequential: true });
  let arrived = 0;
  const { url } = await serve({ auth: () => ++arrived > 0 }, [slow, lone]);
  const first = call(url, { name: "probe" });
  await started.opened;
  const second = call(url, { name: "lone" });
  await expect.poll(() => arrived).toBe(2);
  await post(url, '{"jsonrpc":"2.0","id":1,"method":"ping"}');
  release.open();
  await Promise.all([first, second]);
  expect(order).toEqual(["slow", "lone"]);
});

test("the server's hooks and instructions apply", async () => {
  const { url } = await serve({ instructions: "Be brief.", postHook: ({ result }) => `<${result}>` }, [
    tool(whoami, { instructions: "Ask once." }),
  ]);
  await using remote = await connectMcp({ url });
  expect(remote.instructions).toBe("Be brief.\n\nInstructions for whoami:\nAsk once.");
  expect(await byName(remote.functions(), "whoami").call()).toBe("<nobody>");
});

test("closing aborts the calls that are running", async () => {
  const started = gate<AbortSignal>();
  const server = await serve({}, [probe((_, { signal }) => new Promise(() => started.open(signal)))]);
  const calling = call(server.url, { name: "probe" }).catch(() => {});
  const signal = await started.opened;
  await server.close();
  await calling;
  expect(signal.aborted).toBe(true);
});
