/** The checks before any call: whether its tool is enabled, and whether its arguments fit. */
import { untilAborted } from "../base/abort.ts";
import { invalidArguments, notEnabled } from "../errors/calls.ts";
import {
  type Call,
  caught,
  type Failure,
  failure,
  type Pause,
  type RunInfo,
  type Success,
} from "../policies/policy.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments } from "../tools/types.ts";
import { checkArguments } from "./arguments.ts";
import type { CallRequest, StepSettings } from "./step.ts";

/** A call before anything has run: ready for the policies, paused, or already failed. */
export type Prepared = { args: unknown; isEdited?: boolean } & (
  | { status: "ready"; call: Call }
  | { status: "supplied"; call: Call; success: Success }
  | { status: "paused"; pause: Pause }
  | Failure
);

/** Only `true` enables a tool, so that a forgotten `return` hides it. */
export async function isEnabled({ options }: ToolDefinition, { runId, deps, signal }: RunInfo): Promise<boolean> {
  if (!options.enabled) return true;
  const context = { runId, deps, signal: signal ?? new AbortController().signal };
  return (await untilAborted(options.enabled(context), signal)) === true;
}

export function callOf(definition: ToolDefinition, request: CallRequest, args: unknown, settings: StepSettings): Call {
  const { id, callId, answer, children } = request;
  const { runId, step } = settings;
  return {
    id,
    callId,
    definition,
    args: args as ToolArguments,
    settings,
    isApproved: !!answer,
    isContinued: !!children,
    getSignal: () => settings.signal ?? new AbortController().signal,
    onProgress:
      settings.onProgress ??
      ((value) => settings.emit?.({ type: "tool-progress", runId, step, id, tool: definition.name, value })),
  };
}

/** `supplied` is a person's input. A fault in it, rather than in the model's part, has `byPerson`. */
export async function checkCall(
  definition: ToolDefinition,
  request: CallRequest,
  settings: StepSettings,
  supplied?: object,
): Promise<Extract<Prepared, { status: "ready" }> | (Failure & { args: unknown; byPerson?: boolean })> {
  const { input } = request;
  try {
    if (definition.options.enabled && !(await isEnabled(definition, settings))) throw notEnabled(definition.name);
    const checking = checkArguments(definition, input, supplied);
    const checked = checking instanceof Promise ? await untilAborted(checking, settings.signal) : checking;
    if (checked.ok) {
      return { status: "ready", args: checked.value, call: callOf(definition, request, checked.value, settings) };
    }
    return { ...failure("arguments", invalidArguments(checked.message)), args: input, byPerson: !!checked.byPerson };
  } catch (error) {
    return { ...caught(error, "vetoed", settings.signal), args: input };
  }
}
