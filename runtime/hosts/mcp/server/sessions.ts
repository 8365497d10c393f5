/** Sessions for clients of the 2025 protocol, which cannot cancel a call or answer a form without one. */
import type { McpHandlerRequestOptions, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { ServerSdk } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";

/** Many clients never end their session. Past this many, the one unused for longest ends. */
const MOST_SESSIONS = 10_000;

export class Sessions {
  readonly #sdk: ServerSdk;
  readonly #factory: ServerFactory;
  readonly #byId = new LRUCache<string, WebStandardStreamableHTTPServerTransport>({
    max: MOST_SESSIONS,
    dispose: (transport) => void transport.close(),
  });

  constructor(sdk: ServerSdk, factory: ServerFactory) {
    this.#sdk = sdk;
    this.#factory = factory;
  }

  async open(request: Request, options: McpHandlerRequestOptions): Promise<Response> {
    const transport: WebStandardStreamableHTTPServerTransport = new this.#sdk.WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void this.#byId.set(id, transport),
      onsessionclosed: (id) => void this.#byId.delete(id),
    });
    await this.#factory(this.#sdk).connect(transport);
    return transport.handleRequest(request, options);
  }

  /** Nothing, for a session that has ended. */
  serve(id: string, request: Request, options: McpHandlerRequestOptions): Promise<Response> | undefined {
    return this.#byId.get(id)?.handleRequest(request, options);
  }

  close(): void {
    this.#byId.clear();
  }
}
