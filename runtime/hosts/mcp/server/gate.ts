/** Decides whether an HTTP request may reach the server, before its body is read. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { ServerSdk } from "../sdk.ts";
import { hostnameOf, isLoopback, type ServeMcpOptions } from "./options.ts";

export const PATH = "/mcp";

export type Verdict = { status: 401 | 403 | 404; message: string } | { deps: unknown };

const UNAUTHORISED = { status: 401, message: "The request has no valid credentials." } as const;

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

function withoutBody({ url, method, headers, headersDistinct }: IncomingMessage): Request {
  const pairs = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((it): [string, string] => [name, it]),
  );
  return new Request(`http://${headers.host}${url}`, { method, headers: pairs });
}

export function gateFor(sdk: ServerSdk, options: ServeMcpOptions): (request: IncomingMessage) => Promise<Verdict> {
  const { host = "127.0.0.1", token, auth, allowedHosts, allowedOrigins = [] } = options;
  const namesOf = (list: readonly string[]): string[] => list.flatMap((each) => hostnameOf(each) ?? []);
  // A public address has names that cannot be known here. Its credentials do what the check of Host does.
  const hosts =
    isLoopback(host) || allowedHosts
      ? [...sdk.localhostAllowedHostnames(), ...namesOf([host, ...(allowedHosts ?? [])])]
      : undefined;
  const origins = [...sdk.localhostAllowedOrigins(), ...namesOf(allowedOrigins)];
  const expected = token && digest(token);

  return async (request) => {
    const { headers, url = "" } = request;
    if (hosts && !sdk.validateHostHeader(headers.host, hosts).ok) {
      return { status: 403, message: 'This Host is not allowed. The server can name it in "allowedHosts".' };
    }
    if (!sdk.validateOriginHeader(headers.origin, origins).ok) {
      return { status: 403, message: 'This Origin is not allowed. The server can name it in "allowedOrigins".' };
    }
    if (url.replace(/\/?(\?.*)?$/, "") !== PATH) return { status: 404, message: `The MCP endpoint is ${PATH}.` };
    const [, given = ""] = /^Bearer +(.*)$/i.exec(headers.authorization ?? "") ?? [];
    if (expected && !timingSafeEqual(digest(given), expected)) return UNAUTHORISED;
    if (!auth) return { deps: undefined };
    try {
      const access = await auth(withoutBody(request));
      if (access === true) return { deps: undefined };
      return access && typeof access === "object" && "deps" in access ? { deps: access.deps } : UNAUTHORISED;
    } catch (error) {
      console.error('The "auth" hook threw, so the request was refused:', error);
      return UNAUTHORISED;
    }
  };
}
