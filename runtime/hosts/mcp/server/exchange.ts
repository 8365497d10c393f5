/** One call from a client: who sent it, and what that client can do. */
import type { CallToolResult, InputRequiredResult, Server, ServerContext } from "@modelcontextprotocol/server";
import type { ServerSdk } from "../sdk.ts";
import type { ServedTool } from "./listing.ts";

/** How long a form waits for its answer. */
export const OPEN_MS = 3_600_000;

/** Who has sent a request, as `auth` found. */
export interface Caller {
  deps: unknown;
  /** Sessions and forms are bound to it. It is empty where all callers are alike. */
  identity: string;
}

/** One `tools/call` request. */
export interface Exchange {
  sdk: ServerSdk;
  server: Server;
  context: ServerContext;
  served: ServedTool;
  input: Record<string, unknown>;
}

export type Reply = CallToolResult | InputRequiredResult;

export const refusal = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

const ANYONE: Caller = { deps: undefined, identity: "" };

export const callerOf = ({ http }: ServerContext): Caller => (http?.authInfo?.extra?.caller as Caller) ?? ANYONE;

/** From the 2026 protocol on, each request says what its client can do. Before, the connection did. */
export const declaredInRequest = ({ sdk, context }: Exchange): object | undefined =>
  Reflect.get(context.mcpReq.envelope ?? {}, sdk.CLIENT_CAPABILITIES_META_KEY);

/** Whether the client can put a form before its user. One that names no mode of elicitation means forms. */
export function canAsk(exchange: Exchange): boolean {
  const { elicitation } = Object(declaredInRequest(exchange) ?? exchange.server.getClientCapabilities());
  return !!elicitation && (!!elicitation.form || !elicitation.url);
}

/** Tells one client from another: by its session, or where there is none, by its caller and the name that it gives. */
export function clientOf({ sdk, context }: Exchange): string {
  const info = Reflect.get(context.mcpReq.envelope ?? {}, sdk.CLIENT_INFO_META_KEY);
  return context.sessionId ?? `${callerOf(context).identity} ${info?.name}`;
}
