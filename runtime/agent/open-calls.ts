/** How the calls that have no result yet stand in a run's `messages`. */
import type { CallRequest } from "../call/step.ts";
import { type RunState, resultsOf } from "../loop/state.ts";
import type { Message } from "../model/messages.ts";

/** The text of an open call in `messages`. As `history`, it is replaced by what is known by then. */
export const STILL_OPEN = "This call had not run when the conversation was saved.";

/** The key that whoever ends the call claims. */
export const callKey = ({ runId, step }: RunState, { id, children }: Pick<CallRequest, "id" | "children">): string =>
  `${runId}:${step}:${id}${children ? `#${children.stops}` : ""}`;

/** The conversation of `state`. Each open call says how to cancel it, for when the messages are used as `history`. */
export function messagesOf(state: RunState): readonly Message[] {
  if (state.calls.length === 0) return state.messages;
  const results = resultsOf(state.calls);
  const content = results.content.map((part, index) => {
    const call = state.calls[index];
    if (!call || call.result || !state.claims) return part;
    // The caller of an external tool, and the children of a call, may have acted already.
    const hasBegun = call.pause?.kind === "external" || !!call.children;
    const open = { claims: state.claims, key: callKey(state, call), hasBegun };
    return { ...part, text: hasBegun ? part.text : STILL_OPEN, open };
  });
  return [...state.messages, { ...results, content }];
}
