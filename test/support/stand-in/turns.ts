/** What a test scripts: the model's turns and the faults between them. */
import type { Block, Loose, MessagesRequest } from "./request.ts";

export interface Reply {
  /** A string is a text block. A block of any other type, known or not, is sent as it is. */
  content?: (string | Block)[];
  /** Default: `tool_use` when there is a tool call, else `end_turn`. */
  stop_reason?: string;
  stop_details?: Loose;
  /** Default: 10 input and 5 output tokens. */
  usage?: Loose;
  /** The container that a server tool ran in. */
  container?: { id: string; expires_at: string };
  /** Answer with this HTTP status and no content. */
  status?: number;
  /** The error's message, for a `status`. */
  message?: string;
  /** Seconds, for the `retry-after` header of a `status`. Default: 0.001, so that retries are quick. */
  retryAfter?: number;
  /** Send an `error` event of this type, such as `overloaded_error`, after the content. */
  streamError?: string;
  /** Break the connection after this many bytes. Each of these three counts from the end when negative. */
  cutAt?: number;
  /** End the response cleanly after this many bytes. */
  endAt?: number;
  /** Send this many bytes, then nothing, until the client leaves. */
  stallAt?: number;
  /** With `stallAt`: go on sending pings, this many milliseconds apart. */
  pingEvery?: number;
}

/** A string or a list is short for `{ content }`. */
export type Turn = string | (string | Block)[] | Reply;

/** `index` counts the requests accepted before this one. */
export type Responder = (request: MessagesRequest, index: number) => Turn | Promise<Turn>;

export type Script = (Turn | Responder)[] | Responder;

export function toReply(turn: Turn): Reply {
  if (typeof turn === "string") return { content: [turn] };
  return Array.isArray(turn) ? { content: turn } : turn;
}

/** Without `id`, the call gets one that is unique in its conversation and the same on every run. */
export const toolCall = (name: string, input: unknown = {}, id?: string): Block => ({
  type: "tool_use",
  id,
  name,
  input,
});

/** A call whose arguments are streamed as exactly `json`, which may be cut short or malformed. */
export const rawToolCall = (name: string, json: string, id?: string): Block => ({ ...toolCall(name, {}, id), json });

export const serverToolCall = (name: string, input: unknown = {}, id?: string): Block => ({
  ...toolCall(name, input, id),
  type: "server_tool_use",
});

/** A block that is streamed but is no part of the reply. The next one takes its index. */
export const incomplete = (block: Block): Block => ({ ...block, incomplete: true });

/** Marks where another model takes over. */
export const fallbackBlock = (): Block => ({
  type: "fallback",
  from: { model: "claude-opus-5-6" },
  to: { model: "claude-sonnet-5-6" },
});

/** Signed when it is sent. */
export const thinking = (text = ""): Block => ({ type: "thinking", thinking: text });

/** Signed when it is sent. */
export const redactedThinking = (): Block => ({ type: "redacted_thinking" });
