/** Matches answers to the calls that wait for them. It needs no tool, so it checks only their form. */
import { readAnswer } from "../call/answer.ts";
import type { Answers } from "../call/step.ts";
import { answersNotAnObject, notPending } from "../errors/resume.ts";
import type { Waiting } from "../policies/policy.ts";
import type { Answer } from "../tools/types.ts";
import { type RunState, waitingIn } from "./state.ts";

export type Answered = Waiting & { answer: Answer };

/** The answered calls, in the model's order. Throws `invalid-answer` for an answer that fits none. */
export function matchAnswers(state: RunState, answers: Answers): Answered[] {
  if (Object.prototype.toString.call(answers) !== "[object Object]") throw answersNotAnObject();
  const waiting = waitingIn(state.calls);
  const ids = new Set(waiting.map(({ id }) => id));
  const stray = Object.keys(answers).find((id) => !ids.has(id));
  if (stray !== undefined) throw notPending(stray, [...ids]);
  return waiting.flatMap((call) => {
    const answer = Object.hasOwn(answers, call.id) ? answers[call.id] : undefined;
    return answer === undefined ? [] : { ...call, answer: readAnswer(call.tool, call.pause.kind, answer) };
  });
}

export const answersOf = (answered: readonly Answered[]): Answers =>
  Object.fromEntries(answered.map(({ id, answer }) => [id, answer]));
