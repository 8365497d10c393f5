export type { EncodeSettings } from "../../policies/policy.ts";
export { connectMcp, type McpTools } from "./client/connect.ts";
export type { ConnectMcpOptions, McpQuestion, McpReply } from "./client/options.ts";
export type { McpAccess, ServeMcpOptions } from "./server/options.ts";
export { type RunningMcpServer, serveMcp } from "./server/serve.ts";
