/** Finds a run's answer, in the model's text or in the result of a `stopAfterToolCall` tool. */
import type { Message } from "../model/messages.ts";
import type { Json } from "../spec/spec.ts";
import type { OpenCall, RunState } from "./state.ts";

/** A run's answer. */
export interface Output {
  /** For the caller: the shown results and then the answer, or a typed Task's value. */
  value: unknown;
  /** The answer without the shown results: all that another model may read. */
  text: string;
}

/** Pieces of text join as they are, and start a new paragraph after a server tool. */
export function textOf(parts: readonly Message["content"][number][]): string {
  let text = "";
  for (const [index, part] of parts.entries()) {
    if (part.type !== "text") continue;
    if (text && parts[index - 1]?.type !== "text") text += "\n\n";
    text += part.text;
  }
  return text;
}

/** The text of the model's last turn, which is several messages if the provider paused it. */
export function answerText(messages: readonly Message[]): string {
  // After an empty turn, the answer is what the model wrote beside its calls.
  const end = messages.findLastIndex(({ role }) => role !== "tool") + 1;
  const start = messages.findLastIndex(({ role }, index) => index < end && role !== "assistant") + 1;
  return textOf(messages.slice(start, end).flatMap<Message["content"][number]>(({ content }) => content));
}

export function textOutput({ shown }: RunState, text: string): Output {
  return { value: [...shown, text].filter(Boolean).join("\n\n"), text };
}

/** The result of `call` as the answer of a Task that is not typed. `state` has that result. */
export function finalOutput(state: RunState, { final, result }: OpenCall): Output {
  const value = final ?? "";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const isShown = result?.shown?.endsWith(text);
  return isShown ? { ...textOutput(state, ""), text: result?.text ?? "" } : textOutput(state, text);
}

/** The whole text, its only code block, or all that follows some words of preamble. Two values are no answer. */
export function jsonIn(text: string): { value: Json } | undefined {
  const fenced = text.split(/^```\w*[ \t]*\r?$/m);
  const opening = text.search(/^[[{]/m);
  const candidates = [text, fenced.length === 3 ? fenced[1] : "", opening > 0 ? text.slice(opening) : ""];
  for (const candidate of candidates) {
    try {
      return { value: JSON.parse(candidate?.trim() ?? "") };
    } catch {
      // The next candidate may be the value.
    }
  }
  return undefined;
}
