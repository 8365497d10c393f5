/** `toolwright/mcp`: serve tools to MCP clients, and use the tools of MCP servers. */
export type { EncodeSettings } from "../../policies/policy.ts";
export { connectMcp, type McpTools } from "./client/connect.ts";
export type { ConnectMcpOptions, McpListedTool, McpQuestion, McpReply } from "./client/options.ts";
export type {
  McpAccess,
  McpHandlerOptions,
  McpOAuthOptions,
  RunningMcpServer,
  ServeMcpOptions,
} from "./server/options.ts";
export { type McpHandler, mcpHandler, serveMcp } from "./server/serve.ts";
