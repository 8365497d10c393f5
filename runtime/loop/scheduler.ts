/** Decides which of a turn's calls start, and in what order. */
import { Lane } from "../base/lane.ts";
import type { Answers, CallResult } from "../call/step.ts";
import type { OpenCall, RunState } from "./state.ts";
import type { ScheduledCall, Steps } from "./steps.ts";

const answerTo = (id: string, answers: Answers): Answers[string] | undefined =>
  Object.hasOwn(answers, id) ? answers[id] : undefined;

const isAnswered = (request: ScheduledCall | undefined): boolean => !!(request?.answer || request?.answers);

/** The request for a call's next step. Nothing for one that waits, and has no answer yet. */
export function requestFor(call: OpenCall, callId: string, answers: Answers): ScheduledCall | undefined {
  if (call.pause) {
    const answer = answerTo(call.id, answers);
    return answer && { ...call, callId, answer };
  }
  if (!call.children) return { ...call, callId };
  const answered = call.children.waiting.flatMap(({ id }) => {
    const answer = answerTo(`${call.id}/${id}`, answers);
    return answer ? [[id, answer] as const] : [];
  });
  return answered.length > 0 ? { ...call, callId, answers: Object.fromEntries(answered) } : undefined;
}

/**
 * Takes each call that is free to go one step further, and waits for them all. Calls run together, but answered and
 * `sequential` ones run alone, in the model's order. `sequential` orders a call against paused calls too, so what it
 * holds back stays open until they are answered. `results` has the index of each call that took a step.
 */
export async function runCalls(
  state: RunState,
  answers: Answers,
  steps: Steps,
): Promise<{ results: (CallResult | undefined)[]; failure: { error: unknown } | undefined }> {
  const results: (CallResult | undefined)[] = [];
  let failure: { error: unknown } | undefined;
  let isAnyOpen = false;
  let isHeld = false;

  async function advance(index: number, request: ScheduledCall | undefined, isSequential: boolean): Promise<void> {
    const mustWait = isHeld || (isSequential && isAnyOpen);
    try {
      // An answer that has not been acted on stays unspent, so a run that must stop leaves its call pending.
      if (isAnswered(request)) steps.check();
      if (request && !failure && (isAnswered(request) || !mustWait)) {
        results[index] = await steps.callTool(request, state);
      }
    } catch (error) {
      failure ??= { error };
    }
    if (results[index]?.change.result) return;
    isAnyOpen = true;
    isHeld ||= isSequential;
  }

  const lane = new Lane();
  const running = state.calls.map((call, index) => {
    if (call.result) return undefined;
    const request = requestFor(call, `${state.runId}-${state.rounds}-${index + 1}`, answers);
    const isSequential = steps.isSequential(call.tool);
    return lane.run(isSequential || isAnswered(request), () => advance(index, request, isSequential));
  });
  await Promise.all(running);
  return { results, failure };
}
