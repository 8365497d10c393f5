import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { connectMcp } from "../../runtime/hosts/mcp/index.ts";
import { never, play } from "../tools/support.ts";

test("connectMcp calls a 1.x server over HTTP, and gives an error result when it stops in a call", async () => {
  const mcp = new McpServer({ name: "old", version: "1" });
  mcp.registerTool("ping", {}, () => ({ content: [{ type: "text", text: "pong" }] }));
  mcp.registerTool("wait", {}, async ({ _meta, sendNotification }) => {
    const params = { progressToken: _meta?.progressToken as number, progress: 1 };
    await sendNotification({ method: "notifications/progress", params });
    return never();
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() });
  await mcp.connect(transport);
  const server = createServer((request, response) => transport.handleRequest(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await using remote = await connectMcp({ url, timeout: Infinity, sequential: true });
  const { seen } = await play(remote.functions(), [{ tool: "ping" }, { tool: "wait" }], {
    onEvent: ({ type }) => void (type === "tool-progress" && stop()),
  });
  expect(seen).toMatchObject([
    { text: "pong" },
    { isError: true, text: expect.stringContaining("outcome is unknown") },
  ]);
});
