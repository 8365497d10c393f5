/** What can go wrong on Temporal. The workflow imports this file, so it needs no platform. */
import { fault, type ToolwrightError } from "./classes.ts";
import type { ErrorCode } from "./codes.ts";

export const oldTemporal = (): ToolwrightError =>
  fault(
    "missing-package",
    "Temporal's SDK is too old for toolwright. Upgrade the @temporalio packages to 1.23 or later.",
  );

export const notAnAgent = (name: string): ToolwrightError =>
  fault("invalid-option", `"${name}" is not an Agent. Write agentActivities({ support: new Agent(...) }).`);

export const unknownAgent = (name: string, known: readonly string[]): ToolwrightError =>
  fault(
    "unknown-agent",
    `This worker has no agent named ${JSON.stringify(name)}. Add it to agentActivities(), which has: ${known.join(", ")}.`,
  );

export const runMiddleware = (agent: string): ToolwrightError =>
  fault(
    "not-durable",
    `The agent "${agent}" has a middleware with a "run" part, which cannot wrap a run that moves between workers. Move ` +
      'its checks to a "model" or "tool" part. If the run is safe without it, give the middleware runIsOptional: true.',
  );

export const taskTools = (names: readonly string[]): ToolwrightError =>
  fault(
    "not-durable",
    `A Task's tools cannot travel to a worker: ${names.join(", ")}. Give them to the Agent, and hide them from other ` +
      'runs with the tool option "enabled".',
  );

export const noState = (): ToolwrightError =>
  fault("not-durable", 'A run on Temporal has no "state" to save, as its workflow keeps it. Read "messages" instead.');

export const notAChild = (): ToolwrightError =>
  fault("not-durable", "agentWorkflow must be a workflow of its own. Start it with executeChild() or startChild().");

export const unknownOutput = (): ToolwrightError =>
  fault(
    "not-durable",
    "This worker does not have the task's output schema, which is code. List it in " +
      "agentActivities(agents, { outputs: { name: schema } }), or use schemaOf<T>(), which travels with the task.",
  );

export const twinOutputs = (one: string, other: string): ToolwrightError =>
  fault(
    "invalid-option",
    `The outputs "${one}" and "${other}" have the same JSON Schema, by which a task's schema is found. Give one a description.`,
  );

const TOO_LARGE = {
  input: ['The run\'s "input"', 'Pass ids, and load the rest in "deps".'],
  answer: ["The answer", "Store the data elsewhere, and answer with a reference to it."],
  turn: ["The model's reply", 'Lower the model\'s "maxTokens".'],
  call: ["A call with its answer", "Let the tool take a reference in place of the data."],
  result: ["The result of this call", 'The call did run. Lower "maxResultChars", or return a link in place of a file.'],
  children: [
    "The saved conversation of this call's sub-agent or program",
    'Its finished calls did run, and its waiting calls did not. Lower its "maxResultChars".',
  ],
  messages: ["The new messages that onStep returned", "Return the messages that it was given, and fewer new ones."],
  output: ['The run\'s answer, with all that "showResult" has added,', "Show links in place of large results."],
} as const;

export type Payload = keyof typeof TOO_LARGE;

export function payloadTooLarge(payload: Payload, bytes: number, limit: number): ToolwrightError {
  const [subject, fix] = TOO_LARGE[payload];
  return fault("payload-too-large", `${subject} has ${bytes} bytes, and the limit on Temporal is ${limit}. ${fix}`);
}

export const newerRun = (version: number): ToolwrightError =>
  fault("unknown-version", `This run has format ${version}. Upgrade toolwright on this worker.`);

export const unknownRun = (id: string, cause: unknown): ToolwrightError =>
  fault(
    "unknown-run",
    `There is no run with the id ${JSON.stringify(id)}. Check the id and the namespace, and the namespace's retention.`,
    { cause },
  );

export const runExists = (id: string, cause: unknown): ToolwrightError =>
  fault("run-exists", `The run ${JSON.stringify(id)} has already started. Use agentRun(client, id), or another id.`, {
    cause,
  });

export const answeredBefore = (id: string): ToolwrightError =>
  fault(
    "already-answered",
    `The call ${JSON.stringify(id)} has been answered, or has expired or changed, so this answer was not acted on. ` +
      "Read pending() again.",
  );

export const runEnded = (): ToolwrightError =>
  fault("already-answered", "This run has finished or was cancelled, so this answer was not acted on.");

export const runCancelled = (cause?: unknown): ToolwrightError =>
  fault("aborted", "The run was cancelled or terminated.", { cause });

/** In place of an error of the user's code, whose message may hold what a history must not. */
export const workerThrew = (code: ErrorCode): ToolwrightError =>
  fault(code, 'A callback, a middleware, a model or "deps" threw in the worker. The worker\'s log has the error.');

export const activityFailed = (detail: string, cause?: unknown): ToolwrightError =>
  fault("run-failed", `A step failed on Temporal: ${detail} Check that a worker has agentActivities().`, { cause });

export const toolChanged = (name: string): ToolwrightError =>
  fault("run-failed", `The tool "${name}" is no longer safe to repeat.`);

/** An error that has crossed from a worker as its code and message. */
export const fromWorker = (code: string, message: string, cause?: unknown): ToolwrightError =>
  fault(code as ErrorCode, message, cause === undefined ? undefined : { cause });

export function runFailed(code: string, message: string, cause: unknown): ToolwrightError {
  const hint = " On Temporal there is no state to resume: start a new run with this run's messages() as its history.";
  return fromWorker(code, message.includes("run.state") ? message + hint : message, cause);
}
