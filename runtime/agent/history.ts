/** Takes in a conversation from outside, which may have been stored, trimmed or written by hand. */

import { ToolwrightError } from "../errors/classes.ts";
import { type HistoryMessage, MESSAGES_VERSION, type Message } from "../model/messages.ts";
import { isPlain } from "../spec/copy.ts";
import { OUTCOME_UNKNOWN, resultsOf } from "./snapshot.ts";
import { copyJson } from "./state.ts";

/** By role, then by type of part: the fields that must be text. */
const PARTS: Record<string, Record<string, string[]>> = {
  user: { text: ["text"], file: ["mediaType", "data"] },
  assistant: { text: ["text"], thinking: ["text"], "tool-call": ["id", "tool"], native: [] },
  tool: { "tool-result": ["id", "text"] },
};

function refuse(problem: string): never {
  const fix = 'Pass the "messages" of a run, or a list of { role: "user" | "assistant", content: "text" }.';
  throw new ToolwrightError("invalid-history", `${problem} ${fix}`);
}

function readMessage(given: HistoryMessage, index: number): Message {
  const { v = MESSAGES_VERSION, role, content } = Object(given) as Message;
  const at = `Message ${index} of the history`;
  if (v !== MESSAGES_VERSION) {
    throw new ToolwrightError("invalid-history", `${at} has format ${v}. Upgrade toolwright to read it.`);
  }
  if (!Object.hasOwn(PARTS, role)) refuse(`${at} has the role ${JSON.stringify(role)}.`);
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
  for (const part of parts) {
    const fields = PARTS[role]?.[part?.type];
    const isLacking =
      !Array.isArray(fields) ||
      fields.some((field) => typeof Reflect.get(part, field) !== "string") ||
      (part.type === "tool-call" && !isPlain(Reflect.get(part, "input"))) ||
      (part.type === "native" && !isPlain(Reflect.get(part, "native")));
    if (isLacking) {
      refuse(`${at} has content that cannot be read as a part of type ${JSON.stringify(part?.type)}.`);
    }
  }
  return { v, role, content: parts } as Message;
}

/** A copy in which every call has an id of its own and exactly one result, and every result a call. */
export function readHistory(history: readonly HistoryMessage[]): Message[] {
  if (!Array.isArray(history)) refuse("The history is not a list.");
  const messages = copyJson(history).map(readMessage);
  const ids = new Set<string>();
  return messages.flatMap((message, index) => {
    if (message.role === "tool" || message.content.length === 0) return [];
    const calls = message.content.filter((part) => part.type === "tool-call");
    if (calls.length === 0) return message;
    const next = messages[index + 1];
    const results = new Map(next?.role === "tool" ? next.content.map((result) => [result.id, result]) : []);
    const closed = calls.map((call, place) => {
      const { isError = false, text, files } = results.get(call.id) ?? OUTCOME_UNKNOWN;
      // Conversations that were joined can have the same ids.
      while (!call.id || ids.has(call.id)) call.id += `_${index}_${place}`;
      ids.add(call.id);
      return { ...call, result: { isError, text: text.trim() ? text : JSON.stringify(text), ...(files && { files }) } };
    });
    return [message, resultsOf(closed)];
  });
}

/** The conversation that `onStep` returned in place of `current`. */
export function replaceHistory(current: readonly Message[], returned: readonly HistoryMessage[]): Message[] {
  const messages = readHistory(returned);
  const [role, roleBefore] = [messages.at(-1)?.role, current.at(-1)?.role];
  if (role && (role !== "assistant" || roleBefore === role)) return messages;
  const message =
    "The messages that onStep returned must end with a user's message or tool results, for the model to answer.";
  throw new ToolwrightError("invalid-history", message);
}
