/** A run's conversation as others may see it. */
import type { ModelResult } from "../call/outcome.ts";
import { MESSAGES_VERSION, type Message } from "../model/messages.ts";
import type { Step } from "./run.ts";
import { copyJson, type OpenCall, type RunState } from "./state.ts";

const NOT_RUN: ModelResult = { isError: true, text: "This call had not run when the conversation was saved." };

/** The one message that answers a turn's calls. What `showResult` keeps from the model stays out of it. */
export const resultsOf = (calls: readonly Pick<OpenCall, "id" | "tool" | "result">[]): Message => ({
  v: MESSAGES_VERSION,
  role: "tool",
  content: calls.map(({ id, tool, result: { shown: _, ...result } = NOT_RUN }) => ({
    type: "tool-result",
    id,
    tool,
    ...result,
  })),
});

/** Adds `messages` and `state` as they are now. Each is copied when first read, so a step that nobody reads is free. */
export function withSnapshot<Fields extends object>(fields: Fields, live: RunState): Fields & Omit<Step, "step"> {
  const now = { ...live, usage: { ...live.usage } };
  const { length } = live.messages;
  let messages: Message[] | undefined;
  let state: RunState | undefined;
  return {
    ...fields,
    usage: { ...live.usage },
    get messages() {
      messages ??= copyJson(now.messages.slice(0, length).concat(now.calls.length > 0 ? resultsOf(now.calls) : []));
      return messages;
    },
    get state() {
      state ??= copyJson({ ...now, messages: now.messages.slice(0, length) });
      return state;
    },
  };
}
