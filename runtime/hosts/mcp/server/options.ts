/** The options of `serveMcp`, and their checks. */

import { checkNames } from "../../../base/check-names.ts";
import { checkHostOptions, HOST_OPTIONS } from "../../../call/host-options.ts";
import { ToolwrightError } from "../../../errors/classes.ts";
import type { HostOptions } from "../../../policies/policy.ts";

/** What `auth` decides: `true` or `{ deps }` lets a request in, and anything else keeps it out. */
export type McpAccess = boolean | { deps: unknown } | null | undefined;

/** The options of `serveMcp`. */
export interface ServeMcpOptions extends HostOptions {
  /** What clients are told of the server. */
  name?: string | undefined;
  version?: string | undefined;
  /** For the client's model. The tools' own instructions follow it. */
  instructions?: string | undefined;
  /** For tools that take a `ToolContext`. */
  deps?: unknown;
  /** Serves streamable HTTP at `/mcp` on this port; 0 picks a free one. Without it, the server speaks over stdio. */
  port?: number | undefined;
  /** The address to listen on: 127.0.0.1 by default. One that is not loopback needs `token` or `auth`. */
  host?: string | undefined;
  /** Each request must carry `Authorization: Bearer <token>`. */
  token?: string | undefined;
  /** Judges each request by its URL and headers, before its body is read. If it throws, the request is refused. */
  auth?: ((request: Request) => McpAccess | Promise<McpAccess>) | undefined;
  /** Further names that the `Host` header may have, as behind a proxy. They need `token` or `auth`. */
  allowedHosts?: readonly string[] | undefined;
  /** Further host names that the `Origin` header may have. */
  allowedOrigins?: readonly string[] | undefined;
}

const FOR_HTTP = ["host", "token", "auth", "allowedHosts", "allowedOrigins"] as const;
const FOR_CALLS = ["deps", ...HOST_OPTIONS];

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** The host name in `example.com`, `example.com:8080` or `https://example.com`. */
export function hostnameOf(text: string): string | undefined {
  const url = text.includes("://") ? text : `http://${text}`;
  return URL.canParse(url) && !text.includes("*") ? new URL(url).hostname : undefined;
}

function httpFault(options: ServeMcpOptions): string | undefined {
  const { port, host = "127.0.0.1", token, auth, allowedHosts = [], allowedOrigins = [] } = options;
  if (port === undefined) {
    const stray = FOR_HTTP.find((name) => options[name] !== undefined);
    return stray && `"${stray}" is for HTTP. Set "port" too, or remove it to serve over stdio.`;
  }
  if (!Number.isInteger(port) || port < 0 || port > 65_535) return '"port" must be a whole number from 0 to 65535.';
  // An environment variable that is not set must not open the server.
  if ("token" in options && !(typeof token === "string" && /^[!-~]+$/.test(token))) {
    return '"token" must be ASCII text with no spaces, and not empty. Is its environment variable set?';
  }
  if (auth !== undefined && typeof auth !== "function") return '"auth" must be a function.';
  for (const [name, list] of Object.entries({ allowedHosts, allowedOrigins })) {
    if (!Array.isArray(list) || !list.every((each) => typeof each === "string" && hostnameOf(each))) {
      return `"${name}" must be a list of host names, such as ["tools.example.com"].`;
    }
  }
  const exposed = [host, ...allowedHosts.map(hostnameOf)].find((each) => !isLoopback(each as string));
  if (exposed === undefined || token || auth) return undefined;
  return `Other machines could call the tools at ${JSON.stringify(exposed)}. Set "token" or "auth".`;
}

export function checkServeOptions(options: ServeMcpOptions): void {
  checkNames("serveMcp", options, ["name", "version", "instructions", "port", ...FOR_HTTP, ...FOR_CALLS]);
  checkHostOptions("serveMcp", options);
  const fault = httpFault(options);
  if (fault) throw new ToolwrightError("invalid-option", `Invalid options for serveMcp: ${fault}`);
}
