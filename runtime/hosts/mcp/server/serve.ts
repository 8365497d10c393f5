/** The two ways to serve tools: a server of our own, and a handler for someone else's. */
import { requireDeps } from "../../../call/host-options.ts";
import { ToolSet } from "../../../toolbox/tool-set.ts";
import { DEFINITION } from "../../../tools/definition.ts";
import type { ToolList, ToolSource } from "../../../tools/types.ts";
import { loadServer } from "../sdk.ts";
import type { Endpoint } from "./endpoint.ts";
import { ServerFactory } from "./factory.ts";
import {
  checkHandlerOptions,
  checkServeOptions,
  type McpHandlerOptions,
  type RunningMcpServer,
  type ServeMcpOptions,
} from "./options.ts";
import { serveOverStdio } from "./stdio.ts";

/** What `mcpHandler` gives: a function from a request to a response. */
export interface McpHandler {
  (request: Request): Promise<Response>;
  /** Ends all sessions, and aborts the calls that are running. */
  close(): Promise<void>;
}

function factoryOf(source: ToolSource, options: McpHandlerOptions): ServerFactory {
  const { tools } = new ToolSet(source);
  const definitions = tools.map((tool) => tool[DEFINITION]);
  if (!options.auth) requireDeps(definitions, options.deps);
  return new ServerFactory(tools, options);
}

/**
 * Serves tools to MCP clients: over stdio, or over streamable HTTP if `port` is given. Over stdio, all that the
 * program writes to `process.stdout` from this call on goes to stderr.
 */
export async function serveMcp(tools: ToolSource | ToolList, options: ServeMcpOptions = {}): Promise<RunningMcpServer> {
  checkServeOptions(options);
  const factory = factoryOf(tools, options);
  const serving = await (options.port === undefined
    ? serveOverStdio(factory)
    : (await import("./http.ts")).serveOverHttp(factory, options));
  return { ...serving, [Symbol.asyncDispose]: serving.close };
}

/** Serves tools over streamable HTTP inside another server, such as Hono or Next.js, at whatever path it is mounted. */
export function mcpHandler(tools: ToolSource | ToolList, options: McpHandlerOptions): McpHandler {
  checkHandlerOptions({ ...options });
  const factory = factoryOf(tools, options);
  let endpoint: Promise<Endpoint> | undefined;
  async function open(): Promise<Endpoint> {
    const { Endpoint } = await import("./endpoint.ts");
    return new Endpoint(await loadServer(), factory, options, true);
  }
  async function handle(request: Request): Promise<Response> {
    endpoint ??= open();
    return (await endpoint).fetch(request);
  }
  return Object.assign(handle, { close: async () => (await endpoint)?.close() });
}
