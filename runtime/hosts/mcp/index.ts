export type { EncodeSettings } from "../../policies/policy.ts";
export { connectMcp } from "./client/connect.ts";
export type { ConnectMcpOptions, McpListedTool, McpQuestion, McpReply } from "./client/options.ts";
export type { McpTools } from "./client/tools.ts";
export type { McpAccess, McpHandlerOptions, McpOAuthOptions, ServeMcpOptions } from "./server/options.ts";
export { type McpHandler, mcpHandler, serveMcp } from "./server/serve.ts";
export type { RunningMcpServer } from "./server/serving.ts";
