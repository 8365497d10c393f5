/** What becomes of a call that another copy of its run has already taken up. */
import { callSpent, outcomeUnknown } from "../errors/resume.ts";
import { type Failure, failure } from "../policies/policy.ts";
import { isClosing } from "./answer.ts";
import type { CallRequest, StepSettings } from "./step.ts";

/** Nothing if the call is ours to end. An answer that came second throws; any other call ends as outcome unknown. */
export async function spendOrFail(request: CallRequest, { spend }: StepSettings): Promise<Failure | undefined> {
  const closes = isClosing(request.answer);
  if (await spend?.(request, closes)) return undefined;
  const childAnswers = Object.values(request.answers ?? {});
  if (request.answer || !childAnswers.every(isClosing)) throw callSpent(request.id, request.tool, closes);
  return failure("aborted", outcomeUnknown(), 1);
}
