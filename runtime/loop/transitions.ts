/** Every change of a run's state, as a pure function. A message that does not change keeps its identity. */
import type { CallResult } from "../call/step.ts";
import { MESSAGES_VERSION, type Message } from "../model/messages.ts";
import { addUsage, NO_USAGE } from "../model/usage.ts";
import { type OpenCall, OUTCOME_UNKNOWN, type RunState, resultsOf, STATE_VERSION } from "./state.ts";
import type { Turn } from "./steps.ts";

export function newState(given: Pick<RunState, "runId" | "system" | "messages" | "taskTools" | "typed">): RunState {
  return { v: STATE_VERSION, step: 0, rounds: 0, usage: NO_USAGE, calls: [], shown: [], done: false, ...given };
}

/** What comes to a state from outside the loop: from a resume, a middleware, `onStep` or the claims. */
export function amend(
  state: RunState,
  given: Partial<Pick<RunState, "system" | "taskTools" | "notes" | "messages" | "claims">>,
): RunState {
  return { ...state, ...given };
}

export function addUserText(state: RunState, text: string): RunState {
  const message: Message = { v: MESSAGES_VERSION, role: "user", content: [{ type: "text", text }] };
  return { ...state, messages: [...state.messages, message] };
}

/** What a turn has cost and summarised, whether or not the turn is kept. */
export function payForTurn(state: RunState, { usage, summaries }: Turn): RunState {
  let { messages } = state;
  for (const [index, summary] of summaries) {
    messages = messages.with(index, { ...(messages[index] as Message), summary });
  }
  return { ...state, messages, usage: addUsage(state.usage, usage) };
}

/** Calls run only on the one stop reason that asks for them. */
export const hasCalls = ({ stop, content }: Turn): boolean =>
  stop === "tool-calls" && content.some(({ type }) => type === "tool-call");

/** Adds a whole turn to the conversation, and opens its calls. */
export function addTurn(state: RunState, turn: Turn): RunState {
  const content = hasCalls(turn) ? turn.content : turn.content.filter(({ type }) => type !== "tool-call");
  const calls: OpenCall[] = [];
  let isEmpty = true;
  for (const part of content) {
    if (part.type === "text") isEmpty &&= !part.text.trim();
    else if (part.type !== "thinking" || turn.stop === "continue") isEmpty = false;
    if (part.type !== "tool-call") continue;
    const { type: _type, native: _native, ...call } = part;
    calls.push(turn.unoffered.includes(call.id) ? { ...call, unoffered: true } : call);
  }
  const message: Message = { v: MESSAGES_VERSION, role: "assistant", content };
  return {
    ...state,
    step: state.step + 1,
    rounds: state.rounds + (calls.length > 0 ? 1 : 0),
    // Providers refuse an empty turn.
    messages: isEmpty ? state.messages : [...state.messages, message],
    calls,
  };
}

/** `results` has the index of each call that took a step. */
export function applyResults(state: RunState, results: readonly (CallResult | undefined)[]): RunState {
  let { usage } = state;
  const calls = state.calls.map((call, index) => {
    const result = results[index];
    if (!result) return call;
    if (result.usage) usage = addUsage(usage, result.usage);
    const { pause: _pause, children: _children, ...rest } = call;
    return { ...rest, ...result.change };
  });
  return { ...state, calls, usage };
}

/** For a round of calls that another copy of the run has made. */
export function giveUpCalls(state: RunState): RunState {
  return { ...state, calls: state.calls.map((call) => ({ ...call, result: OUTCOME_UNKNOWN })) };
}

/** Puts the results of a turn's calls, which must all have one, into the conversation. */
export function closeTurn(state: RunState): RunState {
  return {
    ...state,
    messages: [...state.messages, resultsOf(state.calls)],
    shown: state.shown.concat(state.calls.flatMap((call) => call.result?.shown ?? [])),
    calls: [],
  };
}

export const finish = (state: RunState): RunState => ({ ...state, done: true });
