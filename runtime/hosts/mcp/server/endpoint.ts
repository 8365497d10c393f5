/** Streamable HTTP in web requests and responses, for our own server and for a handler in someone else's. */
import type { McpHandlerRequestOptions, McpHttpHandler } from "@modelcontextprotocol/server";
import type { ServerSdk } from "../sdk.ts";
import type { Caller } from "./exchange.ts";
import type { ServerFactory } from "./factory.ts";
import { type EarlyResponse, errorResponse, type Gate, gateFor, type RequestHead } from "./gate.ts";
import type { ServeMcpOptions } from "./options.ts";
import { Sessions } from "./sessions.ts";

export const MAX_BODY_BYTES = 4 * 1024 * 1024;

const toResponse = ({ body, ...init }: EarlyResponse): Response => Response.json(body, init);

function headOf(request: Request): RequestHead {
  const { method, url, headers } = request;
  return {
    method,
    url,
    path: new URL(url).pathname.replace(/\/$/, ""),
    header: (name) => headers.get(name) ?? undefined,
    toRequest: () => new Request(url, { method, headers }),
  };
}

export class Endpoint {
  readonly #sdk: ServerSdk;
  readonly #factory: ServerFactory;
  readonly #gate: Gate;
  readonly #sessions: Sessions;
  readonly #sessionless: McpHttpHandler;

  constructor(sdk: ServerSdk, factory: ServerFactory, options: ServeMcpOptions, isMounted: boolean) {
    this.#sdk = sdk;
    this.#factory = factory;
    this.#gate = gateFor(sdk, options, isMounted);
    this.#sessions = new Sessions(sdk, factory);
    this.#sessionless = sdk.createMcpHandler(({ requestInfo }) => {
      const isCall = requestInfo?.headers.get("mcp-method") === "tools/call";
      return factory.create(sdk, isCall ? "one call" : undefined);
    });
  }

  /** Judges a request, and only then reads its body. `readBody` gives nothing for one that is too large. */
  async admit(
    head: RequestHead,
    readBody: () => Promise<string | undefined>,
  ): Promise<EarlyResponse | McpHandlerRequestOptions> {
    const caller = await this.#gate(head);
    if ("status" in caller) return caller;
    const text = head.method === "POST" ? await readBody() : "null";
    if (text === undefined) return errorResponse(413, `A request holds at most ${MAX_BODY_BYTES} bytes.`);
    try {
      // Parsed here, once: the SDK would copy the body through two web streams.
      const parsedBody = JSON.parse(text) ?? (head.method === "POST" ? {} : undefined);
      return { parsedBody, authInfo: { token: "", clientId: "", scopes: [], extra: { caller } } };
    } catch {
      return errorResponse(400, "The body is not JSON.", this.#sdk.PARSE_ERROR);
    }
  }

  /** Serves a request that was admitted. */
  async route(request: Request, admitted: McpHandlerRequestOptions): Promise<Response> {
    const { identity } = Object(admitted.authInfo).extra.caller as Caller;
    const id = request.headers.get("mcp-session-id");
    if (id) {
      const transport = this.#sessions.find(identity, id);
      return transport?.handleRequest(request, admitted) ?? toResponse(errorResponse(404, "Session not found"));
    }
    if (Object(admitted.parsedBody).method !== "initialize") return this.#sessionless.fetch(request, admitted);
    const transport = await this.#sessions.open(identity, JSON.stringify(admitted.parsedBody).length);
    return transport.handleRequest(request, admitted);
  }

  async fetch(request: Request): Promise<Response> {
    const admitted = await this.admit(headOf(request), async () => {
      const body = await this.#sdk.readRequestBody(request, MAX_BODY_BYTES);
      return body.tooLarge ? undefined : body.text;
    });
    return "status" in admitted ? toResponse(admitted) : this.route(request, admitted);
  }

  async close(): Promise<void> {
    this.#sessions.close();
    await Promise.all([this.#sessionless.close(), this.#factory.close()]);
  }
}
