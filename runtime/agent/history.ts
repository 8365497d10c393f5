/** Takes in a conversation from outside, which may have been stored, trimmed or written by hand. */
import { copyJson } from "../base/plain-json.ts";
import { newerMessage, unanswerableHistory, unreadableHistory } from "../errors/runs.ts";
import { OUTCOME_UNKNOWN, resultsOf } from "../loop/state.ts";
import { type HistoryMessage, MESSAGES_VERSION, type Message, type ToolResultPart } from "../model/messages.ts";
import type { Claims } from "../policies/claims.ts";
import type { ModelResult } from "../results/result.ts";
import { isPlain } from "../spec/copy.ts";
import { STILL_OPEN } from "./open-calls.ts";

/** By role, then by type of part: the fields that must be text. */
const PARTS: Record<string, Record<string, string[]>> = {
  user: { text: ["text"], file: ["mediaType", "data"] },
  assistant: { text: ["text"], thinking: ["text"], "tool-call": ["id", "tool"], native: [] },
  tool: { "tool-result": ["id", "text"] },
};

function isPart(role: string, part: Record<string, unknown> | undefined): boolean {
  const fields = PARTS[role]?.[String(part?.type)];
  if (!part || !Array.isArray(fields) || fields.some((field) => typeof part[field] !== "string")) return false;
  if (part.type === "tool-call") return isPlain(part.input);
  return part.type !== "native" || isPlain(part.native);
}

function readMessage(given: HistoryMessage, index: number): Message {
  const { v = MESSAGES_VERSION, role, content, summary } = Object(given);
  const at = `Message ${index} of the history`;
  if (v !== MESSAGES_VERSION) throw newerMessage(index, v);
  if (!Object.hasOwn(PARTS, role)) throw unreadableHistory(`${at} has the role ${JSON.stringify(role)}.`);
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
  for (const part of parts) {
    if (isPart(role, part)) continue;
    throw unreadableHistory(`${at} has content that cannot be read as a part of type ${JSON.stringify(part?.type)}.`);
  }
  return { v, role, content: parts, ...(typeof summary === "string" && { summary }) };
}

/** A copy of `history` in today's form. Throws if it cannot be read. */
export function readMessages(history: readonly HistoryMessage[]): Message[] {
  if (!Array.isArray(history)) throw unreadableHistory("The history is not a list.");
  return copyJson(history).map(readMessage);
}

/** A call that was open when its messages were saved may have been approved since. */
function resultIn(part: ToolResultPart | undefined): ModelResult {
  if (!part || (part.isError && part.text === STILL_OPEN)) return OUTCOME_UNKNOWN;
  const { isError = false, text, files } = part;
  return { isError, text: text.trim() ? text : JSON.stringify(text), ...(files && { files }) };
}

/** `messages`, in which every call has an id of its own and exactly one result, and every result a call. */
function withResults(messages: Message[]): Message[] {
  const ids = new Set<string>();
  return messages.flatMap((message, index) => {
    if (message.role === "tool" || message.content.length === 0) return [];
    const calls = message.content.filter((part) => part.type === "tool-call");
    if (calls.length === 0) return message;
    const following = messages[index + 1];
    const next = following?.role === "tool" ? following : undefined;
    const results = new Map(next?.content.map((result) => [result.id, result]));
    const closed = calls.map((call, place) => {
      const result = resultIn(results.get(call.id));
      // Conversations that were joined can have the same ids.
      while (!call.id || ids.has(call.id)) call.id += `_${index}_${place}`;
      ids.add(call.id);
      return { ...call, result };
    });
    return [message, { ...next, ...resultsOf(closed) }];
  });
}

/** A copy of `history` for a new run. The calls that it left open are cancelled, so that no approval can follow. */
export async function takeHistory(history: readonly HistoryMessage[], claims: Claims | undefined): Promise<Message[]> {
  const messages = readMessages(history);
  for (const [index, message] of messages.entries()) {
    if (message.role !== "tool" || !message.content.some((part) => part.open)) continue;
    const { cancelOpenCalls } = await import("./cancel.ts");
    messages[index] = { ...message, content: await cancelOpenCalls(message.content, claims) };
  }
  return withResults(messages);
}

/** The conversation that `onStep` returned in place of `current`. */
export function replaceHistory(current: readonly Message[], returned: readonly HistoryMessage[]): Message[] {
  const messages = withResults(readMessages(returned));
  const role = messages.at(-1)?.role;
  // The provider wants a turn that it has paused back with nothing after it.
  const isAnswerable = role !== undefined && (role !== "assistant" || current.at(-1)?.role === role);
  if (!isAnswerable) throw unanswerableHistory();
  return messages;
}
