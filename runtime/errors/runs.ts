/** What can go wrong in setting up a run, and in its loop. */

import { fault, type ToolwrightError } from "./classes.ts";
import type { ErrorCode } from "./codes.ts";

export const unknownOption = (owner: string, name: string, hint: string): ToolwrightError =>
  fault("invalid-option", `${owner} has no option "${name}".${hint}`);

export const wrongOption = (name: string, expected: string): ToolwrightError =>
  fault("invalid-option", `"${name}" must be ${expected}.`);

export function notAModel(choice: unknown): ToolwrightError {
  const subject = typeof choice === "string" ? JSON.stringify(choice) : "This";
  return fault(
    "invalid-model",
    `${subject} is not a model. Write "anthropic/<id>", such as "anthropic/claude-sonnet-5-6". For other providers, ` +
      'use fromAiSdkModel from "toolwright/ai-sdk".',
  );
}

export const duplicateTool = (name: string): ToolwrightError =>
  fault(
    "duplicate-tool",
    `Two different tools are named "${name}". Remove one, or rename one with tool(fn, { name }) or tool(instance, { prefix }).`,
  );

export const cannotRemove = (subject: string, hint: string): ToolwrightError =>
  fault("unknown-tool", `${subject} cannot be removed: it is not among these tools.${hint}`);

export const emptyTask = (): ToolwrightError =>
  fault("invalid-task", "A task needs a description: text that says what to do.");

export const unnamedAgent = (): ToolwrightError =>
  fault("invalid-option", 'asTool() needs a "name", as the Agent has none.');

export function callbackFailed(name: string, cause: unknown): ToolwrightError {
  const detail = cause instanceof Error ? `: ${cause.message}` : ".";
  return fault("callback-failed", `${name} threw${detail}`, { cause });
}

export const noReturn = (part: string): ToolwrightError =>
  fault("callback-failed", `A ${part} middleware gave no result. Return what next() gives.`);

const RESUME = "Resume the error's run.state to go on.";

export const stopped = (by: string): ToolwrightError => fault("stopped", `${by} stopped the run. ${RESUME}`);

export const maxStepsReached = (limit: number): ToolwrightError =>
  fault("max-steps", `The run has no answer after ${limit} steps. Raise "maxSteps", or resume the error's run.state.`);

export const tooManyContinuations = (limit: number): ToolwrightError =>
  fault("too-many-continuations", `The provider paused one turn more than ${limit} times. ${RESUME}`);

export const unanswered = (calls: string): ToolwrightError =>
  fault("paused", `The run waits for an answer to ${calls}. Pass "onPending", or use agent.run() and agent.resume().`);

export const invalidOutput = (corrections: number, faults: string): ToolwrightError =>
  fault(
    "invalid-output",
    `The model's answer does not match the task's "output" after ${corrections} corrections.\n${faults}`,
  );

const UNUSABLE_TURNS: Record<string, [ErrorCode, string]> = {
  retry: ["model-failed", "The model gave no usable reply in 3 tries."],
  truncated: ["truncated", "The model's reply was cut off."],
  refused: ["refused", "The model refused to go on."],
};

/** For a turn that ended with `stop`, and so is not whole. */
export function unusableTurn(stop: string, detail = "", cause?: unknown): ToolwrightError {
  const [code, message] = UNUSABLE_TURNS[stop] ?? [
    "unknown-stop",
    "The model stopped for a reason that toolwright does not know.",
  ];
  return fault(code, `${message} ${detail}`.trim(), { cause });
}

export const unreadableHistory = (problem: string): ToolwrightError =>
  fault(
    "invalid-history",
    `${problem} Pass the "messages" of a run, or a list of { role: "user" | "assistant", content: "text" }.`,
  );

export const newerMessage = (index: number, version: unknown): ToolwrightError =>
  fault("invalid-history", `Message ${index} of the history has format ${version}. Upgrade toolwright to read it.`);

export const unanswerableHistory = (): ToolwrightError =>
  fault(
    "invalid-history",
    "The messages that onStep returned must end with a user's message or tool results, for the model to answer.",
  );
