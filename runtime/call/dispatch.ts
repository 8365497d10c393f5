/** The one way to call a tool, for the Agent, `tool.call` and every host: check, pause, spend, run. */
import { invalidArguments, malformedArguments, noSuchTool } from "../errors/calls.ts";
import type { Usage } from "../model/port.ts";
import { failure, type Outcome, type Pause } from "../policies/policy.ts";
import { didYouMean } from "../spec/nearest.ts";
import { pausesOf } from "../spec/options.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { checkCall, type Prepared } from "./check.ts";
import { execute } from "./execute.ts";
import { nestingOf } from "./nesting.ts";
import type { CallRequest, StepSettings } from "./step.ts";

export type Dispatched = (Outcome | { status: "paused"; pause: Pause }) & {
  /** The checked arguments; what was sent, if they did not pass. */
  args: unknown;
  isEdited?: boolean | undefined;
  /** What child calls have spent, and have shown to the user. */
  usage?: Usage;
  shown?: string[];
};

/** Never starts the tool, and spends nothing. Throws only for an answer that does not fit. */
export async function prepareCall(
  definition: ToolDefinition | undefined,
  request: CallRequest,
  settings: StepSettings,
): Promise<Prepared> {
  const { tool, input, malformed, fault, answer, children } = request;
  if (!definition) {
    const names = settings.offered?.map(({ name }) => name).filter((name) => name !== tool) ?? [];
    return { ...failure("unknown-tool", noSuchTool(tool, didYouMean(tool, names))), args: input };
  }
  if (malformed || fault) {
    return { ...failure("arguments", fault ? invalidArguments(fault) : malformedArguments()), args: input };
  }
  if (answer !== undefined) return (await import("./answered.ts")).prepareAnswered(definition, request, settings);
  const checked = await checkCall(definition, request, settings);
  const mayPause = checked.status === "ready" && !children && pausesOf(definition.options).length > 0;
  return mayPause ? (await import("./pause.ts")).pauseIfNeeded(checked.call) : checked;
}

async function run(prepared: Exclude<Prepared, { status: "paused" }>, request: CallRequest): Promise<Dispatched> {
  if (prepared.status === "failed") return prepared;
  const { call, args, isEdited } = prepared;
  if (prepared.status === "supplied") {
    const { runAfterHooks } = await import("../policies/hooks.ts");
    return { ...(await runAfterHooks(call, prepared.success)), args };
  }
  const nesting = nestingOf(call.definition);
  // On Node 20, a spread that adds properties is slow enough to show in a quick call.
  if (!nesting) return Object.assign({ args, isEdited }, await execute(call));
  const children = new (await import("./children.ts")).ChildRunner(nesting, request);
  const outcome = await execute(call, children.run);
  return { ...outcome, args, isEdited, usage: children.usage, shown: children.shown };
}

/** Throws only if the answer does not fit or cannot be spent, and then nothing has run. */
export async function dispatch(
  definition: ToolDefinition | undefined,
  request: CallRequest,
  given: StepSettings,
): Promise<Dispatched> {
  const isAnswered = request.answer || request.children;
  const settings = isAnswered && given.approvedSignal ? { ...given, signal: given.approvedSignal } : given;
  const prepared = await prepareCall(definition, request, settings);
  if (prepared.status === "paused") return prepared;
  const spent = settings.spend && (await (await import("./spend.ts")).spendOrFail(request, settings));
  return spent ? { ...spent, args: prepared.args } : run(prepared, request);
}
