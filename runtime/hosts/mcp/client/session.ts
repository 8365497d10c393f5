/** One connection to a server, from its handshake until it ends. */
import type {
  CallToolRequestParams,
  CallToolResult,
  Client,
  Tool as RemoteTool,
  RequestOptions,
  StandardSchemaV1,
  Transport,
} from "@modelcontextprotocol/client";
import { raceTimer } from "../../../base/abort.ts";
import { toSeconds } from "../../../spec/options.ts";
import { type ClientSdk, loadClientStdio } from "../sdk.ts";
import type { Connection, McpQuestion } from "./options.ts";

/** Each call has the tool's own timeout, so the SDK's is put as far off as a timer reaches. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_PAGES = 1000;
const GOODBYE_MS = 1000;
const UNSUPPORTED_VERSION = -32_022;

/** Outside the range that JSON-RPC reserves. */
export const BROKEN_STREAM = -31_999;

/** The SDK's own schema would refuse a whole page over one odd tool. */
const ANY_PAGE: StandardSchemaV1<unknown, { tools?: unknown; nextCursor?: unknown }> = {
  "~standard": { version: 1, vendor: "toolwright", validate: (value) => ({ value: Object(value) }) },
};

/** The errors with which a request could not be delivered the first time. A later round follows one that may have run. */
export const failedToSend = new WeakSet<object>();

async function transportFor(sdk: ClientSdk, connection: Connection): Promise<Transport> {
  const { command = "", args = [], env = {}, cwd, url, headers, authProvider, fetch } = connection;
  if (url) {
    const options = { requestInit: { headers }, authProvider: authProvider as never, fetch };
    return new sdk.StreamableHTTPClientTransport(new URL(url), options);
  }
  const { StdioClientTransport } = await loadClientStdio();
  const defined = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return new StdioClientTransport({ command, args: [...args], env: Object.fromEntries(defined), cwd });
}

/** The SDK waits on for an answer whose HTTP stream has ended. This gives it an error in that answer's place. */
function watchRequests(transport: Transport): void {
  const send = transport.send.bind(transport);
  transport.send = async (message, options) => {
    if (!("method" in message && "id" in message)) return send(message, options);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      // The SDK ignores an error for a request that has had its answer.
      const error = { code: BROKEN_STREAM, message: "The connection broke." };
      transport.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    };
    try {
      await send(message, { ...options, onRequestStreamEnd });
    } catch (error) {
      const isLaterRound = message.params?.requestState ?? message.params?.inputResponses;
      if (!isLaterRound) failedToSend.add(Object(error));
      throw error;
    }
  };
}

const timeoutOf = ({ connectTimeout = 60 }: Connection): number =>
  Math.min(Math.ceil(toSeconds(connectTimeout) * 1000), MAX_TIMER_MS);

export class Session {
  readonly #client: Client;
  readonly #timeout: number;
  readonly #calls = new Set<Promise<unknown>>();
  #isRetired = false;

  private constructor(client: Client, timeout: number) {
    this.#client = client;
    this.#timeout = timeout;
    // With no session to forget, a 2026 server shows a restart only by ending the stream of its changes.
    void client.autoOpenedSubscription?.closed.then(() => this.retire());
  }

  /** Over stdio, probing for the 2026 protocol starts the program twice, so it is tried only where 2025 is refused. */
  static async open(
    sdk: ClientSdk,
    connection: Connection,
    onChanged: () => void,
    probes = !!connection.url,
  ): Promise<Session> {
    const { onElicit } = connection;
    const client = new sdk.Client(
      { name: "toolwright", version: "1" },
      {
        capabilities: onElicit ? { elicitation: { form: { applyDefaults: true } } } : {},
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
        ...(probes && { versionNegotiation: { mode: "auto" } }),
      },
    );
    if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params as McpQuestion));
    const transport = await transportFor(sdk, connection);
    const timeout = timeoutOf(connection);
    try {
      await client.connect(transport, { timeout });
      if (connection.url) watchRequests(transport);
      return new Session(client, timeout);
    } catch (cause) {
      await transport.close().catch(() => {});
      if (!probes && Object(cause).code === UNSUPPORTED_VERSION) return Session.open(sdk, connection, onChanged, true);
      throw cause;
    }
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  get isUsable(): boolean {
    return !this.#isRetired && !!this.#client.transport;
  }

  /** Whether the server keeps a session for this connection, which it may forget. */
  get hasId(): boolean {
    return !!this.#client.transport?.sessionId;
  }

  /** The entries of every page, unchecked. */
  async listTools(): Promise<unknown[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const pages: unknown[][] = [];
    const seen = new Set<string>();
    let params = {};
    while (pages.length < MAX_PAGES) {
      const request = { method: "tools/list", params };
      const { tools, nextCursor: cursor } = await this.#client.request(request, ANY_PAGE, { timeout: this.#timeout });
      pages.push(Array.isArray(tools) ? tools : []);
      if (typeof cursor !== "string" || !cursor || seen.has(cursor)) return pages.flat();
      seen.add(cursor);
      params = { cursor };
    }
    throw new RangeError(`Its list of tools has more than ${MAX_PAGES} pages.`);
  }

  async call(params: CallToolRequestParams, inputSchema: object, options: RequestOptions): Promise<CallToolResult> {
    // With no `outputSchema` here, the SDK does not throw away the result of a call that has run.
    const toolDefinition = { name: params.name, inputSchema } as RemoteTool;
    const calling = this.#client.callTool(params, { ...options, timeout: MAX_TIMER_MS, toolDefinition });
    this.#calls.add(calling);
    try {
      return await calling;
    } finally {
      this.#calls.delete(calling);
    }
  }

  /** Takes no more calls, and settles once those that are under way have ended. */
  async retire(): Promise<void> {
    this.#isRetired = true;
    await Promise.allSettled(this.#calls);
  }

  async close(): Promise<void> {
    // A courtesy to the server, which must not hold up the close.
    const goodbye = Object(this.#client.transport).terminateSession?.();
    await raceTimer(goodbye, GOODBYE_MS).catch(() => {});
    await this.#client.close();
  }
}
