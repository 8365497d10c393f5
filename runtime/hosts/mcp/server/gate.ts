/** Decides whether an HTTP request may reach the server, before its body is read. */
import type { ServerSdk } from "../sdk.ts";
import { authenticate, hasToken } from "./auth.ts";
import type { Caller } from "./exchange.ts";
import { hostnameOf, isLoopback, type McpOAuthOptions, type ServeMcpOptions } from "./options.ts";

export const PATH = "/mcp";
const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** A request without its body. A `Request` is costly to make, so it is made only for `auth`. */
export interface RequestHead {
  method: string;
  url: string;
  /** The URL's path, with no slash at its end. */
  path: string;
  header(name: string): string | undefined;
  toRequest(): Request;
}

/** A JSON response that is given in the server's place. */
export interface EarlyResponse {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

export type Gate = (head: RequestHead) => Promise<Caller | EarlyResponse>;

export const errorResponse = (status: number, message: string, code = -32_000): EarlyResponse => ({
  status,
  body: { jsonrpc: "2.0", error: { code, message }, id: null },
});

/** RFC 9728. It is public, and a client in a browser reads it from another origin. */
function metadata(
  { resource, authorizationServers, scopes }: McpOAuthOptions,
  { url, path }: RequestHead,
): EarlyResponse {
  const body = {
    resource: resource ?? new URL(url).origin + (path.slice(METADATA_PATH.length) || PATH),
    authorization_servers: authorizationServers,
    scopes_supported: scopes,
    bearer_methods_supported: ["header"],
  };
  return { status: 200, body, headers: { "access-control-allow-origin": "*" } };
}

function unauthorised(oauth: McpOAuthOptions | undefined, { url }: RequestHead): EarlyResponse {
  const fields: string[] = [];
  if (oauth) {
    const { origin, pathname } = new URL(oauth.resource ?? url);
    fields.push(`resource_metadata=${JSON.stringify(origin + METADATA_PATH + pathname.replace(/\/$/, ""))}`);
    if (oauth.scopes?.length) fields.push(`scope="${oauth.scopes.join(" ")}"`);
  }
  const headers = { "www-authenticate": `Bearer ${fields.join(", ")}`.trim() };
  return { ...errorResponse(401, "The request has no valid credentials."), headers };
}

/** With `isMounted`, the app chooses the address and the path. */
export function gateFor(sdk: ServerSdk, options: ServeMcpOptions, isMounted: boolean): Gate {
  const { host = "127.0.0.1", token, auth, oauth, allowedHosts, allowedOrigins = [] } = options;
  const namesOf = (list: readonly string[]): string[] => list.flatMap((each) => hostnameOf(each) ?? []);
  // A public address has names that cannot be known here. Its credentials do what the check of Host does.
  const checksHost = (isLoopback(host) && !isMounted) || allowedHosts;
  const hosts = [...sdk.localhostAllowedHostnames(), ...namesOf([host, ...(allowedHosts ?? [])])];
  const origins = [...sdk.localhostAllowedOrigins(), ...namesOf(allowedOrigins)];

  return async (head) => {
    const { method, path, header } = head;
    if (checksHost && !sdk.validateHostHeader(header("host") ?? new URL(head.url).host, hosts).ok) {
      return errorResponse(403, 'This Host is not allowed. The server can name it in "allowedHosts".');
    }
    if (oauth && method === "GET" && `${path}/`.startsWith(`${METADATA_PATH}/`)) return metadata(oauth, head);
    if (!sdk.validateOriginHeader(header("origin"), origins).ok) {
      return errorResponse(403, 'This Origin is not allowed. The server can name it in "allowedOrigins".');
    }
    if (!isMounted && path !== PATH) return errorResponse(404, `The MCP endpoint is ${PATH}.`);
    if (token && !hasToken(header("authorization"), token)) return unauthorised(oauth, head);
    if (!auth) return { deps: undefined, identity: "" };
    try {
      return (await authenticate(auth, head.toRequest())) ?? unauthorised(oauth, head);
    } catch (error) {
      console.error('The "auth" hook threw, so the request was refused:', error);
      return unauthorised(oauth, head);
    }
  };
}
