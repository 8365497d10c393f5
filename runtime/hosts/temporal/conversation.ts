/** Makes the conversation from a run's log. A worker keeps it, so that each step reads only what is new. */
import { LRUCache } from "lru-cache";
import { canonicalJson } from "../../base/plain-json.ts";
import { newerRun } from "../../errors/temporal.ts";
import { resultsOf } from "../../loop/state.ts";
import type { Message, ToolResultPart } from "../../model/messages.ts";
import { checkSize, type Edit, type LogEnd, type LogEntry, type Prompt, VERSION } from "./protocol.ts";

const MAX_CACHED_CHARS = 200_000_000;
const MAX_CACHED_RUNS = 10_000;
const CACHED_MS = 15 * 60_000;

/** Nothing in it changes. */
export interface Conversation {
  /** How much of the log it was made from. */
  length: number;
  prompt: Prompt;
  messages: readonly Message[];
}

export const NO_CONVERSATION: Conversation = { length: 0, prompt: { system: "" }, messages: [] };

/** A message that changes is replaced, as models keep their work on a message by its identity. */
function apply(messages: Message[], entry: Exclude<LogEntry, { prompt: Prompt }>): Message[] {
  if ("edit" in entry) return entry.edit.map((each) => (typeof each === "number" ? (messages[each] as Message) : each));
  if ("message" in entry) {
    messages.push(entry.message as Message);
  } else if ("turn" in entry) {
    const calls = entry.turn.content.filter((part) => part.type === "tool-call");
    messages.push(entry.turn, ...(calls.length > 0 ? [resultsOf(calls)] : []));
  } else if ("summary" in entry) {
    const [index, summary] = entry.summary;
    messages[index] = { ...(messages[index] as Message), summary };
  } else {
    const [index, result] = entry.result;
    const results = messages.pop() as Message & { role: "tool" };
    const { id, tool } = results.content[index] as ToolResultPart;
    const { content } = resultsOf([{ id, tool, result }]);
    messages.push({ ...results, content: results.content.toSpliced(index, 1, ...content) });
  }
  return messages;
}

/** `before`, followed by `text` of the log. */
export function extend(before: Conversation, text: string): Conversation {
  let { prompt } = before;
  let messages = [...before.messages];
  for (const line of text.split("\n").slice(0, -1)) {
    const entry: LogEntry = JSON.parse(line);
    if (!("prompt" in entry)) messages = apply(messages, entry);
    else if (entry.v > VERSION) throw newerRun(entry.v);
    else prompt = entry.prompt;
  }
  return { length: before.length + text.length, prompt, messages };
}

/** What turns `before` into `after`, without sending a message again. Nothing if they are the same. */
export function editOf(before: readonly Message[], after: readonly Message[]): Edit | undefined {
  if (before === after) return undefined;
  // Each index is used once, as a summary finds its message by identity.
  const indexes = new Map<string, number[]>();
  for (const [index, message] of before.entries()) {
    const key = canonicalJson(message);
    const equals = indexes.get(key) ?? [];
    equals.push(index);
    indexes.set(key, equals);
  }
  const edit = after.map((message) => indexes.get(canonicalJson(message))?.shift() ?? message);
  checkSize("messages", edit);
  return edit.length === before.length && edit.every((each, index) => each === index) ? undefined : edit;
}

export class Conversations {
  /** By execution and not by run, as a workflow that is reset goes on with another log. */
  readonly #cache = new LRUCache<string, Conversation>({
    max: MAX_CACHED_RUNS,
    maxSize: MAX_CACHED_CHARS,
    sizeCalculation: ({ length }) => Math.min(length + 1, MAX_CACHED_CHARS),
    ttl: CACHED_MS,
    ttlAutopurge: true,
  });

  /** The conversation up to `end`. `read` fetches the part that this worker lacks. */
  async at(execution: string, end: LogEnd, read: (from: number, to: number) => Promise<string>): Promise<Conversation> {
    const cached = this.#cache.get(execution) ?? this.#cache.get(end.previous ?? execution);
    const known = cached && cached.length <= end.length ? cached : NO_CONVERSATION;
    const sentFrom = end.length - end.text.length;
    const missing = known.length < sentFrom ? await read(known.length, sentFrom) : "";
    const conversation = extend(known, missing + end.text.slice(Math.max(0, known.length - sentFrom)));
    if (end.previous) this.#cache.delete(end.previous);
    this.#cache.set(execution, conversation);
    return conversation;
  }
}
