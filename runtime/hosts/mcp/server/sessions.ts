/** Sessions for clients of the 2025 protocol, which cannot cancel a call or answer a form without one. */
import type { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { ServerSdk } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";

/** Many clients never end their session. Past either limit, the one unused for longest ends. */
const MAX_SESSIONS = 10_000;
/** A session keeps what its client said of itself. */
const MAX_CHARS = 30_000_000;

export class Sessions {
  readonly #sdk: ServerSdk;
  readonly #factory: ServerFactory;
  /** By identity and id, so that to anyone else a session does not exist. */
  readonly #transports = new LRUCache<string, Transport>({
    max: MAX_SESSIONS,
    maxSize: MAX_CHARS,
    dispose: (transport) => void transport.close(),
  });

  constructor(sdk: ServerSdk, factory: ServerFactory) {
    this.#sdk = sdk;
    this.#factory = factory;
  }

  /** The transport for an `initialize` request of `size` characters. */
  async open(identity: string, size: number): Promise<Transport> {
    const transport: Transport = new this.#sdk.WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void this.#transports.set(`${identity}\n${id}`, transport, { size }),
      onsessionclosed: (id) => void this.#transports.delete(`${identity}\n${id}`),
    });
    await this.#factory.create(this.#sdk).connect(transport);
    return transport;
  }

  find(identity: string, id: string): Transport | undefined {
    return this.#transports.get(`${identity}\n${id}`);
  }

  close(): void {
    this.#transports.clear();
  }
}
