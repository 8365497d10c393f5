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
 * Calls run together, but answered and `sequential` ones run alone, in the order given. `sequential` orders a call
 * against paused calls too, so what it holds back stays open until they are answered.
 */
export class CallOrder {
  readonly #lane = new Lane();
  #isAnyOpen = false;
  #isHeld = false;

  /** What `step` gave, or nothing if the call must wait. `request` is absent for a call that has no answer yet. */
  run<Result extends CallResult>(
    request: ScheduledCall | undefined,
    isSequential: boolean,
    step: (request: ScheduledCall) => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    return this.#lane.run(isSequential || isAnswered(request), async () => {
      const mustWait = this.#isHeld || (isSequential && this.#isAnyOpen);
      const result = request && (isAnswered(request) || !mustWait) ? await step(request) : undefined;
      if (!result?.change.result) {
        this.#isAnyOpen = true;
        this.#isHeld ||= isSequential;
      }
      return result;
    });
  }
}

/** Takes each call that is free to go one step further, and waits for them all. `results` is by the call's index. */
export async function runCalls(
  state: RunState,
  answers: Answers,
  steps: Steps,
): Promise<{ results: (CallResult | undefined)[]; failure: { error: unknown } | undefined }> {
  let failure: { error: unknown } | undefined;

  async function step(request: ScheduledCall): Promise<CallResult | undefined> {
    try {
      // An answer that has not been acted on stays unspent, so a run that must stop leaves its call pending.
      if (isAnswered(request)) steps.check();
      return failure ? undefined : await steps.callTool(request, state);
    } catch (error) {
      failure ??= { error };
      return undefined;
    }
  }

  const order = new CallOrder();
  const running = state.calls.map((call, index) => {
    if (call.result) return undefined;
    const request = requestFor(call, `${state.runId}-${state.rounds}-${index + 1}`, answers);
    return order.run(request, steps.isSequential(call.tool), step);
  });
  const results = await Promise.all(running);
  return { results, failure };
}
