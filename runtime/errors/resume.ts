/** What can go wrong with answers, states and claims. */
import { fault, type ToolwrightError } from "./classes.ts";

export const denied = (reason: unknown): ToolwrightError => {
  const why = typeof reason === "string" && reason ? ` Reason: ${reason}` : "";
  return fault("denied", `The user denied this call, so it did not run.${why}`);
};

export const expired = (mayHaveRun: boolean): ToolwrightError =>
  fault("denied", `The answer came after the call had expired. It ${mayHaveRun ? "may have run" : "did not run"}.`);

export const outcomeUnknown = (): ToolwrightError =>
  fault("already-resumed", "Another copy of this run took this call up, so its outcome is unknown here.");

export const answerDoesNotFit = (tool: string, problem: string): ToolwrightError =>
  fault("invalid-answer", `The answer for "${tool}" does not fit:\n${problem}`);

export const answersNotAnObject = (): ToolwrightError =>
  fault("invalid-answer", "Give the answers as an object, such as { [call.id]: { approve: true } }.");

export function notPending(id: string, pending: readonly string[]): ToolwrightError {
  const waiting = pending.length > 0 ? `Pending: ${pending.join(", ")}.` : "No call is pending.";
  return fault("invalid-answer", `There is no pending call with the id ${JSON.stringify(id)}. ${waiting}`);
}

export const missingTool = (name: string): ToolwrightError =>
  fault("missing-tool", `The paused call needs the tool "${name}". Give it to the Agent, or in resume's "tools".`);

export const missingTaskTools = (names: readonly string[]): ToolwrightError =>
  fault("missing-tool", `The run had tools of its own: ${names.join(", ")}. Pass them in resume's "tools" option.`);

export function outputDiffers(wasTyped: boolean): ToolwrightError {
  const article = wasTyped ? "an" : "no";
  const message = `The task had ${article} "output" schema, so resume() takes ${article} "output" option.`;
  return fault("invalid-option", message);
}

export const newerState = (version: number): ToolwrightError =>
  fault("invalid-state", `This state has format ${version}. Upgrade toolwright to resume it.`);

export function notAState(given: unknown): ToolwrightError {
  const fix = typeof given === "string" ? "It is text: parse it with JSON.parse first." : "Pass run.state, whole.";
  return fault("invalid-state", `This is not the state of a run. ${fix}`);
}

export const runFinished = (): ToolwrightError =>
  fault("run-finished", 'This run has finished. To go on talking, pass its "messages" as "history".');

const AFTER_A_CRASH = "If the process that took it crashed, close the call with { result } or { error }.";

export const stateSpent = (): ToolwrightError =>
  fault(
    "already-answered",
    "This state has already been answered or cancelled, so nothing ran. Use the newer state that resume() returned. " +
      AFTER_A_CRASH,
  );

export const runOver = (): ToolwrightError =>
  fault(
    "already-answered",
    "This state has already been answered, so nothing ran. There is no newer state: the run has finished or was " +
      "cancelled, or its claims were deleted.",
  );

export const callSpent = (id: string, tool: string, isClosing: boolean): ToolwrightError =>
  fault(
    "already-answered",
    `The call ${id} to "${tool}" has already been answered, so this answer was not acted on. ` +
      (isClosing ? "Use the newer state." : AFTER_A_CRASH),
  );

export const stateResumed = (): ToolwrightError =>
  fault(
    "already-resumed",
    "This state has already been resumed, so nothing ran. Use the newer state of that run. If it crashed, resume this " +
      "error's run.state.",
  );

export const roundTaken = (): ToolwrightError =>
  fault(
    "already-resumed",
    "Another copy of this run has made calls since this state was saved, so these calls did not run. If that copy " +
      "crashed, resume the error's run.state: the model is then told that their outcome is unknown.",
  );

export const closedElsewhere = (): ToolwrightError =>
  fault(
    "already-resumed",
    "A call of this state was closed with { result } or { error } while a resume of it was still running. The other " +
      "copy ended first, and carries the run on. What this copy did is in the error's run.",
  );

export function claimsUnavailable(wasCustom: boolean): ToolwrightError {
  const where = wasCustom ? 'under "claims" that this Agent lacks' : "on another machine, or its claims are gone";
  return fault(
    "claims-unavailable",
    `This state was saved ${where}, so a call could run twice. Give every Agent that starts or resumes the run ` +
      'the same "claims" option: { claim(key): Promise<boolean> }, on Redis SET NX or a unique row.',
  );
}

export const claimsFailed = (cause: unknown): ToolwrightError =>
  fault("claims-failed", `The claims store failed, so the call did not run: ${cause}`, { cause });

export const claimsNotBoolean = (): ToolwrightError =>
  fault("claims-failed", 'claims.claim(key) must give true or false, as in (await ...) === "OK".');
