/** What can go wrong in code mode. A program's own failures are for the model to mend, so they are `ToolError`s. */
import { fault, ToolError, type ToolwrightError } from "./classes.ts";

export function sandboxMissing(cause: unknown): ToolwrightError {
  const message =
    "toolwright/code needs quickjs-wasi 3.11 or a later 3.x, and sucrase 3.33 or later. Install them: npm install " +
    "quickjs-wasi@3 sucrase@3. In a bundle for Node, mark toolwright as external.";
  return fault("missing-package", message, { cause });
}

export const stopsRun = (name: string): ToolwrightError =>
  fault(
    "unsupported-tool",
    `"${name}" has stopAfterToolCall, but a call in a program cannot end the run. Give it to the Agent beside codeMode(...).`,
  );

export const newerJournal = (version: unknown): ToolwrightError =>
  fault(
    "unknown-version",
    `This paused program has version ${version} of the journal. Upgrade toolwright to resume it.`,
  );

export const programTimedOut = (milliseconds: number): ToolwrightError =>
  fault("timeout", `The program that made this call timed out after ${milliseconds / 1000} seconds.`);

export const programEnded = (): ToolwrightError =>
  fault("aborted", "The program that made this call failed before the call was answered.");

export const tooManyLookups = (limit: number): string =>
  `A program may call findTools ${limit} times. Give it several names at once.`;

export const withheldFromProgram = (): string => "The call ran, but its result was withheld: it is not plain data.";

export const resultsTooLarge = (room: number): string =>
  `The call ran, but its result is longer than the ${room} characters that this program has room for. Ask for less.`;

/** `cause` is set where the fault was the host's. */
export const programFailed = (report: string, cause: unknown): ToolError =>
  new ToolError(report, cause === undefined ? undefined : { cause });
