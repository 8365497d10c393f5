import type { CallToolResult, InputRequiredResult, Server, ServerContext } from "@modelcontextprotocol/server";
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import type { ServerSdk } from "../sdk.ts";

/** How long a form waits for its answer. */
export const OPEN_MS = 3_600_000;

/** One `tools/call` request. */
export interface Exchange {
  sdk: ServerSdk;
  server: Server;
  context: ServerContext;
  tool: BoundTool;
  input: Record<string, unknown>;
}

/** What comes back for a form. There is no `response` if the client could not show it. */
export interface Returned {
  ticket: unknown;
  response: unknown;
}

export type Reply = CallToolResult | InputRequiredResult;

export const refusal = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

/** From the 2026 protocol on, each request says what its client can do. Before, the connection did. */
export const declaredInRequest = ({ sdk, context }: Exchange): object | undefined =>
  Reflect.get(context.mcpReq.envelope ?? {}, sdk.CLIENT_CAPABILITIES_META_KEY);

/** Whether the client can put a form before its user. One that names no mode of elicitation means forms. */
export function canAsk(exchange: Exchange): boolean {
  const { elicitation } = Object(declaredInRequest(exchange) ?? exchange.server.getClientCapabilities());
  return !!elicitation && (!!elicitation.form || !elicitation.url);
}
