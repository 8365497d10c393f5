/** The options of `serveMcp` and `mcpHandler`, their checks, and the server that they start. */
import { checkNames } from "../../../base/check-names.ts";
import { checkHostOptions, HOST_OPTIONS } from "../../../call/host-options.ts";
import { invalidOptions } from "../../../errors/mcp.ts";
import type { HostOptions } from "../../../policies/policy.ts";

/**
 * What `auth` decides: `true`, `{ deps }` or `{ user }` lets a request in, and anything else keeps it out. Sessions and
 * forms are bound to the `user`, or without one to the request's credentials.
 */
export type McpAccess =
  boolean | { deps: unknown; user?: string | number | undefined } | { user: string | number } | null | undefined;

/** What an OAuth client needs to find its issuer. */
export interface McpOAuthOptions {
  /** The URLs of the issuers whose tokens `auth` accepts. */
  authorizationServers: readonly string[];
  /** The endpoint's public URL. By default it is read from the request, which is wrong behind a proxy. */
  resource?: string | undefined;
  scopes?: readonly string[] | undefined;
}

export interface McpServerOptions extends HostOptions {
  /** What clients are told of the server. */
  name?: string | undefined;
  version?: string | undefined;
  /** For the client's model. The tools' own instructions follow it. */
  instructions?: string | undefined;
  /** For tools that take a `ToolContext`. */
  deps?: unknown;
}

/** The options of `mcpHandler`, which needs `token` or `auth`. */
export interface McpHandlerOptions extends McpServerOptions {
  /** Each request must carry `Authorization: Bearer <token>`. */
  token?: string | undefined;
  /** Judges each request by its URL and headers, before its body is read. If it throws, the request is refused. */
  auth?: ((request: Request) => McpAccess | Promise<McpAccess>) | undefined;
  /** Publishes protected-resource metadata, and names it in each 401. `auth` checks the tokens. */
  oauth?: McpOAuthOptions | undefined;
  /** Further names that the `Host` header may have, as behind a proxy. They need `token` or `auth`. */
  allowedHosts?: readonly string[] | undefined;
  /** Further host names that the `Origin` header may have. */
  allowedOrigins?: readonly string[] | undefined;
}

/** The options of `serveMcp`. */
export interface ServeMcpOptions extends McpHandlerOptions {
  /** Serves streamable HTTP at `/mcp` on this port; 0 picks a free one. Without it, the server speaks over stdio. */
  port?: number | undefined;
  /** The address to listen on: 127.0.0.1 by default. One that is not loopback needs `token` or `auth`. */
  host?: string | undefined;
}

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

const FOR_ACCESS = ["token", "auth", "oauth", "allowedHosts", "allowedOrigins"] as const;
const FOR_ALL = ["name", "version", "instructions", "deps", ...FOR_ACCESS, ...HOST_OPTIONS];

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** The host name in `example.com`, `example.com:8080` or `https://example.com`. */
export function hostnameOf(text: string): string | undefined {
  const url = text.includes("://") ? text : `http://${text}`;
  return URL.canParse(url) && !text.includes("*") ? new URL(url).hostname : undefined;
}

const isListOf = (list: unknown, fits: (text: string) => unknown): boolean =>
  Array.isArray(list) && list.every((each) => typeof each === "string" && fits(each));

const isWebUrl = (text: string): boolean => /^https?:\/\//.test(text) && URL.canParse(text);

function oauthFault(oauth: McpOAuthOptions): string | undefined {
  checkNames('"oauth"', oauth, ["authorizationServers", "resource", "scopes"]);
  const { authorizationServers, resource, scopes = [] } = oauth;
  if (!isListOf(authorizationServers, isWebUrl) || authorizationServers.length === 0) {
    return '"oauth.authorizationServers" must be a list of URLs, such as ["https://login.example.com"].';
  }
  if (resource !== undefined && !isWebUrl(resource)) return '"oauth.resource" must be the URL of the endpoint.';
  if (isListOf(scopes, (scope) => /^[!#-[\]-~]+$/.test(scope))) return undefined;
  return '"oauth.scopes" must be a list of names with no spaces or quotes.';
}

function accessFault(options: McpHandlerOptions): string | undefined {
  const { token, auth, oauth, allowedHosts = [], allowedOrigins = [] } = options;
  // An environment variable that is not set must not open the server.
  if ("token" in options && !(typeof token === "string" && /^[!-~]+$/.test(token))) {
    return '"token" must be ASCII text with no spaces, and not empty. Is its environment variable set?';
  }
  if (auth !== undefined && typeof auth !== "function") return '"auth" must be a function.';
  for (const [name, list] of Object.entries({ allowedHosts, allowedOrigins })) {
    if (!isListOf(list, hostnameOf)) return `"${name}" must be a list of host names, such as ["tools.example.com"].`;
  }
  if (oauth && !auth) return '"oauth" only tells clients where to get a token. Set "auth" to check it.';
  return oauth && oauthFault(oauth);
}

function listenerFault(options: ServeMcpOptions): string | undefined {
  const { port, host = "127.0.0.1", token, auth, allowedHosts = [] } = options;
  if (port === undefined) {
    const stray = (["host", ...FOR_ACCESS] as const).find((name) => options[name] !== undefined);
    return stray && `"${stray}" is for HTTP. Set "port" too, or remove it to serve over stdio.`;
  }
  if (!Number.isInteger(port) || port < 0 || port > 65_535) return '"port" must be a whole number from 0 to 65535.';
  const fault = accessFault(options);
  if (fault || token || auth) return fault;
  const exposed = [host, ...allowedHosts.map(hostnameOf)].find((each) => !isLoopback(each as string));
  if (exposed === undefined) return undefined;
  return `Other machines could call the tools at ${JSON.stringify(exposed)}. Set "token" or "auth".`;
}

export function checkServeOptions(options: ServeMcpOptions): void {
  checkNames("serveMcp", options, ["port", "host", ...FOR_ALL]);
  checkHostOptions("serveMcp", options);
  const fault = listenerFault(options);
  if (fault) throw invalidOptions("serveMcp", fault);
}

export function checkHandlerOptions(options: McpHandlerOptions): void {
  checkNames("mcpHandler", options, FOR_ALL);
  checkHostOptions("mcpHandler", options);
  const fault = accessFault(options);
  if (fault) throw invalidOptions("mcpHandler", fault);
  if (options.token || options.auth) return;
  throw invalidOptions("mcpHandler", 'Set "token" or "auth". For tools that anyone may call, write auth: () => true.');
}
