/** Finds out who has sent an HTTP request. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { Caller } from "./exchange.ts";
import type { McpHandlerOptions } from "./options.ts";

const CREDENTIAL_HEADER = /authorization|cookie|api-?key|token/;

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Compares in constant time. */
export function hasToken(authorization: string | undefined, token: string): boolean {
  const [, given = ""] = /^Bearer +(.*)$/i.exec(authorization ?? "") ?? [];
  return timingSafeEqual(digest(given), digest(token));
}

/**
 * Nothing if `auth` refuses. Unless it names the `user`, a caller is known by the credentials themselves: the URL, the
 * usual headers, and any other that `auth` has read. `request` has no body, and is for `auth` alone.
 */
export async function authenticate(
  auth: NonNullable<McpHandlerOptions["auth"]>,
  request: Request,
): Promise<Caller | undefined> {
  const { headers } = request;
  const read = new Set<string>();
  function get(name: string): string | null {
    read.add(name.toLowerCase());
    return Headers.prototype.get.call(headers, name);
  }
  Object.assign(headers, { get });
  const access = await auth(request);
  const { deps, user } = Object(access);
  const hasUser = (typeof user === "string" && user !== "") || typeof user === "number";
  if (hasUser) return { deps, identity: `user ${user}` };
  if (access !== true && !("deps" in Object(access))) return undefined;
  const credentials = [...headers].filter(
    ([name]) => !/^(mcp-|content-|accept)/.test(name) && (read.has(name) || CREDENTIAL_HEADER.test(name)),
  );
  const { pathname, search } = new URL(request.url);
  return { deps, identity: digest(JSON.stringify([pathname, search, credentials])).toString("base64") };
}
