/** `connectMcp` on a server that forgets, refuses or breaks. */
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { type ConnectMcpOptions, connectMcp, mcpHandler } from "../../runtime/hosts/mcp/index.ts";
import { byName, gate, namesOf, probe } from "../tools/support.ts";
import { ledger, reveal } from "./desk.ts";

/** `intercept` may answer a call in the server's place. With `isOld`, the server has only the 2025 protocol. */
async function connected(tools: object[], isOld: boolean, options: ConnectMcpOptions = {}) {
  const start = () => mcpHandler(tools, { auth: () => true });
  const server = { handler: start(), sessions: 0, restart: () => void Object.assign(server, { handler: start() }) };
  const intercept = vi.fn<(params: { requestState?: string }) => Response | undefined>();
  async function fetch(url: string | URL, init?: RequestInit) {
    const { method, params } = JSON.parse(String(init?.body ?? "{}"));
    if (isOld && method === "server/discover") return new Response("Unknown.", { status: 400 });
    if (method === "initialize") server.sessions++;
    return (method === "tools/call" && intercept(params)) || server.handler(new Request(url, init));
  }
  const remote = await connectMcp({ url: "http://127.0.0.1:1/mcp", fetch, ...options });
  onTestFinished(() => remote.close());
  return { server, intercept, call: (name = "probe") => byName(remote.functions(), name).call() };
}

test("a forgotten session is renewed once for all calls, and each call runs once", async () => {
  const run = vi.fn(() => "Ran.");
  const [started, release] = [gate(), gate<string>()];
  const slow = probe(
    () => {
      started.open();
      return release.opened;
    },
    { name: "slow" },
  );
  const { server, call } = await connected([probe(run), slow], true);
  const underWay = call("slow");
  await started.opened;
  server.restart();
  expect(await Promise.all([call(), call(), call()])).toEqual(["Ran.", "Ran.", "Ran."]);
  expect([server.sessions, run.mock.calls.length]).toEqual([2, 3]);
  release.open("Late.");
  expect(await underWay).toBe("Late.");
});

test.each([
  [401, "did not run", 1],
  [404, "did not run", 2],
  [413, "did not run", 1],
  [429, "did not run", 1],
  [500, "outcome is unknown", 1],
  [504, "outcome is unknown", 1],
])("status %i: %s", async (status, words, requests) => {
  const { intercept, call } = await connected([probe(() => "Ran.")], true);
  intercept.mockImplementation(() => new Response("No.", { status }));
  await expect(call()).rejects.toThrow(words);
  expect(intercept).toHaveBeenCalledTimes(requests);
  intercept.mockReset();
  expect(await call()).toBe("Ran.");
});

test("a refusal of a call's second round does not say that it did not run", async () => {
  const { intercept, call } = await connected([reveal], false, { onElicit: () => ({ action: "accept" }) });
  intercept.mockImplementation(({ requestState }) => (requestState ? new Response("No.", { status: 429 }) : undefined));
  await expect(call("reveal")).rejects.toThrow("outcome is unknown");
  expect(ledger()).toEqual(["reveal"]);
});

test("a 2026 server's list is followed, also after it has restarted", async () => {
  const names = ["first"];
  const start = () =>
    createMcpHandler(() => {
      const server = new McpServer({ name: "new", version: "1" });
      for (const name of names) server.registerTool(name, {}, () => ({ content: [] }));
      return server;
    });
  let handler = start();
  const fetch = (url: string | URL, init?: RequestInit) => handler.fetch(new Request(url, init));
  await using remote = await connectMcp({ url: "http://127.0.0.1:1/mcp", fetch });
  names.push("second");
  handler.notify.toolsChanged();
  await expect.poll(() => namesOf(remote.functions()), { timeout: 20_000 }).toEqual(["first", "second"]);

  names.push("third");
  await handler.close();
  handler = start();
  const afterACall = () =>
    byName(remote.functions(), "first")
      .call()
      .then(() => namesOf(remote.functions()));
  await expect.poll(afterACall, { timeout: 20_000 }).toEqual(["first", "second", "third"]);
});
