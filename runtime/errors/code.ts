/** What can go wrong in code mode. A program's own failures are for the model to mend, so they are `ToolError`s. */
import type { Limits } from "../hosts/code/limits.ts";
import type { Stop } from "../hosts/code/sandbox/port.ts";
import { sendable } from "../results/result.ts";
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

export interface ProgramStop extends Omit<Stop, "reason"> {
  reason: Stop["reason"] | "timeout" | "stuck" | "diverged" | "fault";
  /** For a `fault`: what the host threw. */
  cause?: unknown;
}

const MAX_LOG_CHARS = 4000;
const MAX_LINE_CHARS = 200;

function causeOf({ reason, message }: ProgramStop, limits: Limits): string {
  const megabytes = limits.memoryBytes / 2 ** 20;
  const causes: Record<ProgramStop["reason"], string> = {
    syntax: `SyntaxError: ${message}. Write the body of an async function, with no import or export.`,
    thrown: String(message),
    compute: `It computed for more than ${limits.computeMs / 1000} seconds. Look for an endless loop, or do less.`,
    memory: `It needed more than ${megabytes} MB of memory. Keep less data at once.`,
    calls: `It made more than ${limits.calls} calls. Split the work over several programs.`,
    arguments: `The arguments of its calls came to more than ${limits.argumentChars} characters. Send less.`,
    output: `It logged or returned more than ${limits.outputChars} characters. Give back only what is needed.`,
    timeout: `It took more than ${limits.timeoutMs / 1000} seconds. Split the work over several programs.`,
    stuck: "It waits for a promise that nothing will settle. There are no timers, and no call is under way.",
    diverged: "After a pause it did not make the calls that it had made before, so no answer was acted on.",
    fault: "The sandbox broke down. This is no fault of the program.",
  };
  return causes[reason];
}

/** `calls` says what has taken effect. */
export function programFailed(
  stop: ProgramStop,
  limits: Limits,
  code: string,
  calls: string,
  logs: string[],
): ToolError {
  const lines = code.split("\n");
  // An unclosed bracket is noticed past the last line.
  const line = stop.line && Math.min(stop.line, lines.length);
  const parts = [`The program failed${line ? ` at line ${line}` : ""}. ${causeOf(stop, limits)}`];
  if (line) parts.push(`${line} | ${lines[line - 1]?.trim().slice(0, MAX_LINE_CHARS)}`);
  parts.push(calls);
  if (logs.length > 0) parts.push("Its output:", sendable(logs.join("\n"), MAX_LOG_CHARS));
  return new ToolError(parts.join("\n"), stop.cause === undefined ? undefined : { cause: stop.cause });
}
