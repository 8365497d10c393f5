/** The way to one server, through as many sessions as it takes. Whatever becomes of the server, a call settles. */
import type { CallToolRequestParams, CallToolResult, RequestOptions } from "@modelcontextprotocol/client";
import { raceTimer } from "../../../base/abort.ts";
import { plain } from "../../../base/plain-text.ts";
import { ToolError } from "../../../errors/classes.ts";
import {
  cannotConnect,
  connectionClosed,
  listNotUpdated,
  serverRefused,
  serverStopped,
  serverUnreachable,
  unreadableResult,
} from "../../../errors/mcp.ts";
import type { ClientSdk } from "../sdk.ts";
import type { Connection } from "./options.ts";
import { BROKEN_STREAM, failedToSend, Session } from "./session.ts";

/** How long a result waits for a change of the list that was announced before it. */
const LIST_WAIT_MS = 2000;

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

/** The status with which the server turned a request away. A proxy gives 408 and 499 for one that it had passed on. */
function refusalStatus(error: unknown): number | undefined {
  const { name, status = /^(Unauthorized|OAuth|InsufficientScope)/.test(name) ? 401 : 0 } = Object(error);
  const isRefusal = failedToSend.has(error as object) && status >= 400 && status < 499 && status !== 408;
  return isRefusal ? status : undefined;
}

export interface RemoteCall extends RequestOptions {
  params: CallToolRequestParams;
  inputSchema: object;
  /** Runs just before the call is sent, when the list is up to date. It stops the call by throwing. */
  check(): void;
}

export class Link {
  /** For messages. A URL's path and query, and a program's arguments, can hold secrets. */
  readonly label: string;
  /** The server's tools as it last listed them, unchecked. */
  listed: readonly unknown[] = [];
  instructions: string | undefined;
  readonly #sdk: ClientSdk;
  readonly #connection: Connection;
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  #opening: Promise<Session> | undefined;
  #updating: Promise<void> | undefined;
  #isListStale = false;
  #closing: Promise<unknown> | undefined;

  constructor(sdk: ClientSdk, connection: Connection) {
    const { url, command } = connection;
    this.label = `the MCP server ${url ? `at ${new URL(url).origin}` : JSON.stringify(command)}`;
    this.#sdk = sdk;
    this.#connection = connection;
  }

  /** The session that is in use, or a new one. Calls that come together share one attempt. */
  async connect(): Promise<Session> {
    if (this.#current?.isUsable) return this.#current;
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** A call is sent again only after the server has said that it does not know the session, and so has run nothing. */
  async call(call: RemoteCall, mayRenew = true): Promise<CallToolResult> {
    const { params, inputSchema, check, ...options } = call;
    if (this.#closing) throw connectionClosed();
    const session = await this.connect().catch((cause) => {
      throw serverUnreachable(cause);
    });
    if (this.#closing) throw connectionClosed();
    check();
    const { hasId } = session;
    try {
      const result = await session.call(params, inputSchema, options);
      if (this.#updating) await raceTimer(this.#updating, LIST_WAIT_MS);
      return result;
    } catch (cause) {
      // The protocol says 404. Many servers say 400.
      const isForgotten = hasId && [400, 404].includes(refusalStatus(cause) ?? 0);
      if (!isForgotten || !mayRenew) throw this.#explain(cause);
      void this.#retire(session);
      return this.call(call, false);
    }
  }

  async close(): Promise<void> {
    const closeAll = (): Promise<unknown> => Promise.all([...this.#sessions].map((session) => session.close()));
    this.#closing ??= Promise.resolve(this.#opening).then(closeAll, closeAll);
    await this.#closing;
  }

  async #open(): Promise<Session> {
    if (this.#current) void this.#retire(this.#current);
    this.#current = undefined;
    let session: Session | undefined;
    try {
      session = await Session.open(this.#sdk, this.#connection, () => this.#noteChange());
      this.#isListStale = false;
      this.listed = await session.listTools();
      // A server may add tools as soon as it knows its client.
      if (this.#isListStale) this.listed = await session.listTools();
    } catch (cause) {
      await session?.close().catch(() => {});
      throw cannotConnect(this.label, cause, !!this.#connection.cwd);
    }
    this.#sessions.add(session);
    this.#current = session;
    this.instructions = session.instructions;
    return session;
  }

  async #retire(session: Session): Promise<void> {
    await session.retire();
    if (this.#sessions.delete(session)) await session.close().catch(() => {});
  }

  #noteChange(): void {
    this.#isListStale = true;
    this.#updating ??= this.#update().finally(() => {
      this.#updating = undefined;
    });
  }

  /** One reading at a time, however many changes are announced. A new session reads the list by itself. */
  async #update(): Promise<void> {
    const session = this.#current;
    try {
      while (this.#isListStale && session?.isUsable) {
        this.#isListStale = false;
        const listed = await session.listTools();
        if (session === this.#current) this.listed = listed;
      }
    } catch (error) {
      if (!this.#closing) console.warn(plain(listNotUpdated(this.label, Object(error).name)));
    }
  }

  #explain(cause: unknown): ToolError {
    const { code, message, cause: below } = Object(cause);
    const status = refusalStatus(cause);
    if (status) return serverRefused(status, cause);
    if (failedToSend.has(cause as object) && NEVER_CONNECTED.test(below?.code ?? code)) return serverUnreachable(cause);
    if (code === this.#sdk.SdkErrorCode.InvalidResult) return unreadableResult(cause);
    // The server wrote this message for its caller. Any other can hold an address or a credential.
    const isServersOwn = cause instanceof this.#sdk.ProtocolError && code !== BROKEN_STREAM;
    return isServersOwn ? new ToolError(message, { cause }) : serverStopped(cause);
  }
}
