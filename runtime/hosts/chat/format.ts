/**
 * A stored chat. Users keep these, so the format is versioned. Under `toolwright-chat:<hash of user and id>`:
 *
 * - `:<turn>` is a `TurnRecord`, which only the process that claimed that number writes.
 * - `:<turn>:<index>` is an `Entry`, which never changes. It holds only what is new.
 * - `:<turn>:<mark>` is `true` if a `Mark` is set, which any process may do.
 * - `:<turn>:claimed` is a key of the claims, which may share a database with the store.
 * - `:first`, once the chat has been deleted, is the number of the first turn after that.
 */
import type { PendingCall, RunState } from "../../loop/state.ts";
import type { Message, ToolCallPart } from "../../model/messages.ts";
import type { ModelResult } from "../../results/result.ts";
import type { Chunk, Ending } from "./ui-message.ts";

export const CHAT_VERSION = 1;

/**
 * - `stop`: the owner should stop the turn.
 * - `lost`: the owner has been passed over.
 * - `unseen`: a page has only the start of the reply, so rejoining replays it even after it has ended.
 */
export type Mark = "stop" | "lost" | "unseen";

/** The chat as it was after so many entries of a turn. */
export interface Position {
  turn: number;
  entries: number;
}

/** One `run` or `resume`. */
export interface TurnRecord {
  v: typeof CHAT_VERSION;
  /** What the turn goes on from. It passes over turns that were taken back, and all that a lost owner wrote too late. */
  after: Position | null;
  /** How many entries are saved. */
  entries: number;
  /** What has been streamed since the last entry. The next entry begins with these very chunks. */
  draft: Chunk[];
  /** When the owner last showed that it is alive, in milliseconds. Absent once the turn has ended. */
  aliveAt?: number;
}

/** From one list of messages to the next. */
export interface MessagesChange {
  /** How many of the earlier messages stay. */
  keep: number;
  /** The summaries that have changed on those, by index. */
  summaries: [index: number, summary: string | null][];
  add: Message[];
}

/** A call that is not yet in the messages with its result. It is saved before it starts. */
export type BegunCall = Pick<ToolCallPart, "id" | "tool" | "input"> & { result?: ModelResult };

/** A paused call as it was put to the client. */
export interface Question {
  /** The call's id, with a suffix if that was asked before, so that an old answer never fits a new question. */
  id: string;
  call: PendingCall;
  mayAnswer: boolean;
}

export interface Paused {
  /** Its messages are those of the chat. */
  state: Omit<RunState, "messages">;
  questions: Question[];
}

export interface Entry {
  /** Replaces all that earlier entries said of `calls` and `paused`. */
  messages?: MessagesChange;
  /** Begins a turn whose user message is the last of `messages`. These are the ids that the client knows. */
  asked?: { id: string; replyId: string };
  /** Begins a turn that answers the questions with these ids. */
  answered?: string[];
  calls?: BegunCall[];
  paused?: Paused;
  chunks?: Chunk[];
  ending?: Ending;
}

const isSame = (one: Message, other: Message | undefined): boolean =>
  one === other || (one.role === other?.role && JSON.stringify(one.content) === JSON.stringify(other.content));

export function changeBetween(saved: readonly Message[], now: readonly Message[]): MessagesChange {
  const summaries: MessagesChange["summaries"] = [];
  let keep = 0;
  for (const message of saved) {
    if (!isSame(message, now[keep])) break;
    const summary = now[keep]?.summary;
    if (summary !== message.summary) summaries.push([keep, summary ?? null]);
    keep++;
  }
  return { keep, summaries, add: now.slice(keep) };
}

/** Changes the list in place, and none of its messages. */
export function applyChange(messages: Message[], { keep, summaries, add }: MessagesChange): void {
  messages.length = keep;
  for (const [index, summary] of summaries) {
    messages[index] = { ...(messages[index] as Message), summary: summary ?? undefined };
  }
  for (const message of add) messages.push(message);
}
