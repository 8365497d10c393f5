/** The connection to one server. Whatever becomes of the server, a call settles. */
import type { CallToolResult, Client, Tool as RemoteTool, Transport } from "@modelcontextprotocol/client";
import { ToolError, ToolwrightError } from "../../../errors/classes.ts";
import { traceOf } from "../../../policies/context.ts";
import { toSeconds } from "../../../spec/options.ts";
import type { ToolContext } from "../../../tools/types.ts";
import { type ClientSdk, loadClient, loadClientStdio } from "../sdk.ts";
import { traceIn } from "../trace.ts";
import type { Connection, McpQuestion } from "./options.ts";

/** Each call has the tool's own timeout, so the SDK's is put as far off as a timer reaches. */
const LONGEST_TIMER = 2 ** 31 - 1;
const MOST_PAGES = 1000;
const UNSUPPORTED_VERSION = -32_022;
/** Outside the range that JSON-RPC reserves. */
const BROKEN_STREAM = -31_999;

async function transportFor(sdk: ClientSdk, { command, args = [], env = {}, cwd, url, headers }: Connection) {
  if (url) return new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  const { StdioClientTransport } = await loadClientStdio();
  const defined = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return new StdioClientTransport({
    command: command as string,
    args: [...args],
    env: Object.fromEntries(defined),
    cwd,
  });
}

/** The SDK waits on for an answer whose HTTP stream has ended. This gives it an error in that answer's place. */
function failOnBrokenStreams(transport: Transport): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!("method" in message && "id" in message)) return send(message, options);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      // The SDK ignores an error for a request that has had its answer.
      transport.onmessage?.({
        jsonrpc: "2.0",
        id: message.id,
        error: { code: BROKEN_STREAM, message: "The connection broke." },
      });
    };
    return send(message, { ...options, onRequestStreamEnd });
  };
}

function explain(cause: unknown, { command, cwd, url }: Connection): ToolwrightError {
  const { code, status, message, cause: below } = Object(cause);
  // A URL's path and query, and a program's arguments, can hold secrets.
  const server = `the MCP server ${url ? `at ${new URL(url).origin}` : JSON.stringify(command)}`;
  const why =
    code === "ENOENT"
      ? `There is no such program${cwd ? ', or no such "cwd"' : ""}. "command" is the program alone; its arguments go in "args".`
      : status === 401 || status === 403
        ? `It answered ${status}. Check the credentials in "headers".`
        : code === "REQUEST_TIMEOUT" || Object(cause).name === "TimeoutError"
          ? 'It did not answer within "connectTimeout".'
          : [message, below?.code].filter(Boolean).join(": ");
  return new ToolwrightError("mcp-connect", `Could not connect to ${server}. ${why}`, { cause });
}

export class Link {
  readonly tools: RemoteTool[];
  readonly #sdk: ClientSdk;
  readonly #client: Client;
  #closing: Promise<void> | undefined;

  private constructor(sdk: ClientSdk, client: Client, tools: RemoteTool[]) {
    this.#sdk = sdk;
    this.#client = client;
    this.tools = tools;
  }

  /** Over stdio, probing for the 2026 protocol starts the program twice, so it is tried only where 2025 is refused. */
  static async open(connection: Connection, probes = !!connection.url): Promise<Link> {
    const { onElicit, connectTimeout = 60 } = connection;
    const sdk = await loadClient();
    const client = new sdk.Client(
      { name: "toolwright", version: "1" },
      {
        capabilities: onElicit ? { elicitation: { form: {} } } : {},
        listMaxPages: MOST_PAGES,
        ...(probes && { versionNegotiation: { mode: "auto" } }),
      },
    );
    if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params as McpQuestion));
    const transport = await transportFor(sdk, connection);
    const timeout = Math.min(Math.ceil(toSeconds(connectTimeout) * 1000), LONGEST_TIMER);
    try {
      await client.connect(transport, { timeout });
      if (connection.url) failOnBrokenStreams(transport);
      // Asked of a server with no tools, the SDK would write a note to stdout.
      const { tools } = client.getServerCapabilities()?.tools ? await client.listTools({}, { timeout }) : { tools: [] };
      return new Link(sdk, client, tools);
    } catch (cause) {
      await transport.close().catch(() => {});
      if (!probes && Object(cause).code === UNSUPPORTED_VERSION) return Link.open(connection, true);
      throw explain(cause, connection);
    }
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  async call(
    name: string,
    args: object,
    context: ToolContext,
    onNote: (note: string) => void,
  ): Promise<CallToolResult> {
    if (this.#closing || !this.#client.transport) {
      throw new ToolError("The connection to the MCP server is closed, so the call was not run.");
    }
    try {
      return await this.#client.callTool(
        { name, arguments: { ...args }, _meta: traceIn(traceOf(context)) },
        {
          signal: context.signal,
          timeout: LONGEST_TIMER,
          onprogress: ({ message, progress, total }) => onNote(message ?? `${progress}${total ? ` of ${total}` : ""}`),
        },
      );
    } catch (cause) {
      // The server wrote this message for its caller. Any other can hold an address or a credential.
      if (cause instanceof this.#sdk.ProtocolError && cause.code !== BROKEN_STREAM) {
        throw new ToolError(cause.message, { cause });
      }
      const text = "The MCP server stopped or did not answer. The outcome is unknown: the call may have taken effect.";
      throw new ToolError(text, { cause });
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#endSession().then(() => this.#client.close());
    return this.#closing;
  }

  /** A courtesy to the server, which must not hold up the close. */
  async #endSession(): Promise<void> {
    const { transport } = this.#client;
    if (!(transport instanceof this.#sdk.StreamableHTTPClientTransport)) return;
    const patience = new Promise((resolve) => setTimeout(resolve, 1000).unref());
    await Promise.race([transport.terminateSession().catch(() => {}), patience]);
  }
}
