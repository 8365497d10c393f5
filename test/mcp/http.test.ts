import { expect, onTestFinished, test, vi } from "vitest";
import { connectMcp, mcpHandler, type ServeMcpOptions } from "../../runtime/hosts/mcp/index.ts";
import { checkServeOptions } from "../../runtime/hosts/mcp/server/options.ts";
import { type ToolContext, tool } from "../../runtime/index.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { byName, fault, gate, play, probe } from "../tools/support.ts";
import { ledger, whoami } from "./desk.ts";
import { call, official, post, serve } from "./wire.ts";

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
  [{ port: 0, oauth: { authorizationServers: ["http://127.0.0.1:1"] } }, 'Set "auth"'],
  [{ port: 0, auth: () => true, oauth: { authorizationServers: ["login"] } }, "list of URLs"],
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

test("an answer that reaches another replica runs nothing, and can still be given to the first", async () => {
  const [first, second] = [await serve(), await serve()];
  const asked = { name: "refund", arguments: { order: "A1", cents: "5" } };
  const { requestState } = (await call(first.url, asked)).result;
  const approved = { ...asked, requestState, inputResponses: { answer: { action: "accept", content: {} } } };
  expect([(await call(second.url, approved)).result.isError, ledger()]).toEqual([true, []]);
  expect([(await call(first.url, approved)).said, ledger()]).toEqual(["Refunded.", ["refund A1 5"]]);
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

const byKey = ({ headers }: Request) => ({ deps: headers.get("x-caller") });

test("a session and a form belong to the caller that opened them", async () => {
  const { url } = await serve({ auth: byKey });
  const [ada, bob] = [{ "x-caller": "ada" }, { "x-caller": "bob" }];
  const session = { "mcp-session-id": (await official(url, "legacy", { headers: ada })).transport?.sessionId };
  const ping = '{"jsonrpc":"2.0","id":9,"method":"ping"}';
  expect((await post(url, ping, { ...session, ...bob })).status).toBe(404);
  expect((await post(url, ping, { ...session, ...ada })).status).toBe(200);

  const asked = { name: "refund", arguments: { order: "A1", cents: "5" } };
  const { requestState } = (await call(url, asked, ada)).result;
  const approved = { ...asked, requestState, inputResponses: { answer: { action: "accept", content: {} } } };
  expect([(await call(url, approved, bob)).result.isError, ledger()]).toEqual([true, []]);
  expect([(await call(url, approved, ada)).said, ledger()]).toEqual(["Refunded.", ["refund A1 5"]]);
});

test("a session outlives its token where auth names the user", async () => {
  const { url } = await serve({ auth: ({ headers }) => ({ user: headers.get("authorization")?.split("-")[0] ?? "" }) });
  const client = await official(url, "legacy", { headers: { authorization: "ada-1" } });
  const statusWith = async (authorization: string) => {
    const headers = { "mcp-session-id": client.transport?.sessionId, authorization };
    return (await post(url, '{"jsonrpc":"2.0","id":9,"method":"ping"}', headers)).status;
  };
  expect([await statusWith("ada-2"), await statusWith("bob-1"), await statusWith("")]).toEqual([200, 404, 401]);
});

test("enabled hides a tool from a caller, and refuses its calls", async () => {
  const secret = probe(() => "Ran.", { enabled: ({ deps }) => deps === "ada", instructions: "For admins." });
  const { url } = await serve({ auth: byKey }, [whoami, secret]);
  const [ada, bob] = [
    await official(url, "modern", { headers: { "x-caller": "ada" } }),
    await official(url, "modern", { headers: { "x-caller": "bob" } }),
  ];
  expect((await ada.listTools()).tools[1]?.description).toContain("For admins.");
  expect(JSON.stringify([await bob.listTools(), bob.getInstructions()])).not.toMatch(/probe|admins/);
  expect((await call(url, { name: "probe" }, { "x-caller": "bob" })).said).toContain("not run");
});

test("a sequential call holds back its own client and its own tool, and nobody else", async () => {
  const [started, release] = [gate(), gate()];
  const run = vi.fn(() => {
    started.open();
    return release.opened;
  });
  const { url } = await serve({ auth: byKey }, [probe(run, { sequential: true }), whoami]);
  const first = call(url, { name: "probe" }, { "x-caller": "ada" });
  await started.opened;
  const ended = vi.fn();
  const held = [call(url, WHO, { "x-caller": "ada" }), call(url, { name: "probe" }, { "x-caller": "eve" })].map((it) =>
    it.then(ended),
  );
  expect((await call(url, WHO, { "x-caller": "bob" })).said).toBe("bob");
  expect([run.mock.calls.length, ended.mock.calls.length]).toEqual([1, 0]);
  release.open();
  await Promise.all([first, ...held]);
  expect(run).toHaveBeenCalledTimes(2);
});

test("a sequential call that timed out is not overlapped by another client's", async () => {
  const release = gate();
  const run = vi.fn(() => release.opened);
  const { url } = await serve({ auth: byKey }, [probe(run, { sequential: true, timeout: "10ms" }), whoami]);
  const said = async (name: string, caller: string) => (await call(url, { name }, { "x-caller": caller })).said;
  expect(await said("probe", "ada")).toContain("timed out");
  expect([await said("probe", "bob"), await said("whoami", "ada")]).toEqual([
    expect.stringContaining("not run"),
    "ada",
  ]);
  release.open();
  expect([await said("probe", "bob"), run.mock.calls.length]).toEqual(["Done.", 2]);
});

test("middleware sees each call with its own ids, and the trace that the client's middleware gave", async () => {
  const seen: Loose[] = [];
  const { url } = await serve({ use: [{ tool: (request, next) => seen.push(request) && next() }] });
  await using remote = await connectMcp({ url });
  const trace = { traceparent: `00-${"1".repeat(32)}-${"2".repeat(16)}-01`, baggage: "a=1" };
  await play(remote.functions(), [{ tool: "whoami" }, { tool: "whoami" }], {
    use: [{ tool: (_, next) => next({ trace }) }],
  });
  expect(seen.map((it) => it.trace)).toEqual([trace, trace]);
  expect([new Set(seen.map((it) => it.runId)).size, new Set(seen.map((it) => it.callId)).size]).toEqual([2, 2]);
});

test("a 401 leads an OAuth client to the metadata that names its issuer", async () => {
  const oauth = { authorizationServers: ["http://127.0.0.1:1"], scopes: ["orders"] };
  const { url } = await serve({ auth: () => false, oauth });
  const address = url.replace("/mcp", "/.well-known/oauth-protected-resource/mcp");
  expect((await post(url, "{}")).headers["www-authenticate"]).toBe(
    `Bearer resource_metadata="${address}", scope="orders"`,
  );
  const metadata = { resource: url, authorization_servers: oauth.authorizationServers, scopes_supported: ["orders"] };
  expect(await (await fetch(address)).json()).toMatchObject(metadata);
});

test("mcpHandler serves web requests at any path, and never without a word on access", async () => {
  expect(() => mcpHandler([whoami], {})).toThrow(fault("invalid-option", "auth: () => true"));
  const handler = mcpHandler([whoami], { token: "s3cret", deps: "Ada" });
  onTestFinished(handler.close);
  const url = "http://127.0.0.1:1/api/tools";
  const send = (input: string | URL, init?: RequestInit) => handler(new Request(input, init));
  await using remote = await connectMcp({ url, fetch: send, authProvider: { token: async () => "s3cret" } });
  expect(await byName(remote.functions(), "whoami").call()).toBe("Ada");
  const headers = { authorization: "Bearer s3cret" };
  const statusOf = async (init: RequestInit) => (await send(url, { method: "POST", ...init })).status;
  expect(await statusOf({ body: "{}" })).toBe(401);
  expect(await statusOf({ body: "{}", headers: { ...headers, origin: "http://other.test" } })).toBe(403);
  expect(await statusOf({ body: "{", headers })).toBe(400);
  expect(await statusOf({ body: "x".repeat(4 * 1024 * 1024 + 1), headers })).toBe(413);
});
