/** A run's conversation as others may see it. */
import type { ModelResult } from "../call/outcome.ts";
import { MESSAGES_VERSION, type Message } from "../model/messages.ts";
import type { Step } from "./run.ts";
import type { Session } from "./session.ts";
import { copyJson, type OpenCall, type RunState } from "./state.ts";

const NOT_RUN: ModelResult = { isError: true, text: "This call had not run when the conversation was saved." };

export const OUTCOME_UNKNOWN: ModelResult = {
  isError: true,
  text: "The outcome of this call is unknown: it may or may not have run. Check before repeating it.",
};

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
export async function withSnapshot<const Fields extends object>(
  fields: Fields,
  { state: live, agent }: Session,
): Promise<Fields & Omit<Step, "step">> {
  const claims = live.done ? undefined : await import("./claims.ts");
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
      // From here on there can be two copies of the run.
      if (claims) live.claims ??= { store: claims.createStore(agent.claims), after: live.rounds };
      state ??= copyJson({ ...now, claims: live.claims, messages: now.messages.slice(0, length) });
      return state;
    },
  };
}
