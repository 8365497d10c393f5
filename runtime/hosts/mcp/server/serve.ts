import { requireDeps } from "../../../call/host-options.ts";
import { ToolSet } from "../../../toolbox/tool-set.ts";
import { DEFINITION } from "../../../tools/definition.ts";
import type { ToolSource } from "../../../tools/types.ts";
import { serverFactory } from "./factory.ts";
import { checkServeOptions, type ServeMcpOptions } from "./options.ts";
import { serveOverStdio } from "./stdio.ts";

/** A server that `serveMcp` has started. `await using` closes it. */
export interface RunningMcpServer extends AsyncDisposable {
  /** Where clients connect over HTTP. Over stdio it is empty. */
  readonly url: string;
  /** Settles once the server has closed: by `close`, or over stdio because the client has left. */
  readonly closed: Promise<void>;
  /** Stops serving, and aborts the calls that are running. */
  close(): Promise<void>;
}

/** One transport's part of a running server. */
export type Serving = Omit<RunningMcpServer, keyof AsyncDisposable>;

/**
 * Serves tools to MCP clients: over stdio, or over streamable HTTP if `port` is given. Over stdio, all that the
 * program writes to `process.stdout` from this call on goes to stderr.
 */
export async function serveMcp(tools: ToolSource, options: ServeMcpOptions = {}): Promise<RunningMcpServer> {
  checkServeOptions(options);
  const served = new ToolSet(tools).tools;
  if (!options.auth)
    requireDeps(
      served.map((tool) => tool[DEFINITION]),
      options.deps,
    );
  const factory = serverFactory(served, options);
  const serving = await (options.port === undefined
    ? serveOverStdio(factory)
    : (await import("./http.ts")).serveOverHttp(factory, options));
  return { ...serving, [Symbol.asyncDispose]: serving.close };
}
