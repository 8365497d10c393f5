/** What can go wrong in one call. A `ToolError` here is text for the model. */
import { fault, ToolError, type ToolwrightError } from "./classes.ts";

export const invalidArguments = (message: string): ToolwrightError => fault("invalid-arguments", message);

export const malformedArguments = (): ToolwrightError =>
  invalidArguments("The arguments are not a valid JSON object, so the call did not run.");

export const noSuchTool = (name: string, hint: string): ToolwrightError =>
  fault("unknown-tool", `There is no tool ${JSON.stringify(name)}.${hint}`);

export const notEnabled = (name: string): ToolError => new ToolError(`"${name}" is not available in this run.`);

export const hookVetoed = (): ToolError => new ToolError("A check refused it.");

export const hookMisread = (tool: string, argument: string): ToolwrightError =>
  fault(
    "unknown-argument",
    `A before hook of "${tool}" read the argument ${JSON.stringify(argument)}, which the tool does not have, or which ` +
      "was left to a computed default. The call was vetoed. Correct the name, or make the default a literal.",
  );

export const timedOut = (tool: string, seconds: number): ToolwrightError =>
  fault("timeout", `"${tool}" did not finish within ${seconds} s.`);

export const stillRunning = (tool: string): ToolError =>
  new ToolError(`An earlier call of "${tool}" timed out and is still running, and the two must not overlap.`);

export const tooManyYields = (limit: number): ToolwrightError =>
  fault("too-many-yields", `A tool yielded more than ${limit} values.`);

export const liveResult = (tool: string, path: string, kind: string): ToolwrightError =>
  fault(
    "live-result",
    `"${tool}" returned a live object (${kind}) at ${path}, which may hold tokens or passwords, so the model was not ` +
      "sent the result. Return only data, such as response.data or await response.json(), or write a return type that " +
      "leaves the object out.",
  );

export const noFileSystem = (): ToolwrightError =>
  fault("invalid-option", '"cacheDir" needs a file system. Use "cacheStore" here.');

export const unscopedDeps = (tool: string): ToolwrightError =>
  fault("invalid-option", `"${tool}" is cached and reads deps. Set "cacheScope" to say who may share results.`);

export const missingDeps = (tool: string): ToolwrightError =>
  fault("missing-deps", `"${tool}" needs deps, and got none. Pass { deps } in the options.`);

export const needsAnswer = (tool: string, example: string): ToolwrightError =>
  fault("needs-answer", `"${tool}" pauses, so it did not run. Call it with { answer: { ${example} } }.`);

export const childNeedsAnswer = (tool: string, child: string): ToolwrightError =>
  fault("needs-answer", `"${tool}" stopped at a call of "${child}", which pauses. Give "${tool}" to an Agent.`);
