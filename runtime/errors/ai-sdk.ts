/** The errors of `toAiSdkTools`. A `ToolError` is what the model reads in place of a result. */
import { fault, ToolError, type ToolwrightError } from "./classes.ts";

export const aiSdkTooOld = (version: string): ToolwrightError =>
  fault("missing-package", `toAiSdkTools needs ai 6 or later, and found ${version}. Install it: npm install ai@6`);

const unsupported = (name: string, why: string): ToolwrightError =>
  fault("unsupported-tool", `"${name}" cannot go to the AI SDK: ${why}`);

export const asksForInput = (name: string): ToolwrightError =>
  unsupported(name, "it asks the user for input, and the AI SDK can only ask for approval. Leave it out.");

export const skipsHooks = (name: string): ToolwrightError =>
  unsupported(name, "your app supplies its result there, so its hooks and showResult would be skipped. Remove them.");

export const needsOnShow = (name: string): ToolwrightError =>
  unsupported(name, 'it has a result for the user alone. Pass "onShow" to receive it.');

export const childPauses = (name: string, child: string): ToolwrightError =>
  unsupported(
    name,
    `it can call "${child}", which pauses, and the AI SDK cannot pause a call that has begun. Give "${child}" to toAiSdkTools directly, or run "${name}" in an Agent.`,
  );

export const notOneTool = (key: string, count: number): ToolwrightError =>
  fault(
    "not-a-tool",
    `"${key}" holds ${count} tools, and a key of a record names one. Pass a kit or a group in a list.`,
  );

export const invalidInput = (faults: string): ToolError => new ToolError(`The call did not run:\n${faults}`);

export const notApproved = (name: string): ToolError =>
  new ToolError(`"${name}" needs the user's approval, so it did not run.`);

export const stoppedForChild = (name: string): ToolError =>
  new ToolError(`"${name}" stopped part way, as one of its calls needs an answer. Some of it may have taken effect.`);

export const approvalNotRecorded = (cause: unknown): ToolError =>
  new ToolError("The call was not run: its approval could not be recorded.", { cause });

/** A ledger that is gone cannot tell these cases apart. */
export const approvalRefused = (): ToolError =>
  new ToolError(
    "Nothing ran now: this approval was already used, was never asked for here, or the tool or its arguments have changed since. An earlier request may have run the call, so check before you ask again.",
  );

export const notShown = (cause: unknown): ToolError =>
  new ToolError("The call ran, but its result could not be shown to the user.", { cause });
