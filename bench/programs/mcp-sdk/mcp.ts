import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { tools } from "./tools.js";

function factory(): McpServer {
  const server = new McpServer({ name: "orders", version: "1" });
  for (const { name, config, run } of tools) server.registerTool(name, config, run);
  return server;
}

if (process.argv[2] === "http") {
  const { createServer } = await import("node:http");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  const server = createServer(toNodeHandler(createMcpHandler(factory)));
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  serveStdio(factory);
}
