/** The step "one call of a tool", with a run's tools and settings. */
import { callTool } from "../call/call-tool.ts";
import type { CallResult, StepSettings } from "../call/step.ts";
import type { RunState } from "../loop/state.ts";
import type { ScheduledCall } from "../loop/steps.ts";
import type { Setup } from "./setup.ts";

/** All that a call needs to know of its run's state. */
export type CallPlace = Pick<RunState, "runId" | "step" | "usage">;

export function callSettings({ settings, options, offer }: Setup, { runId, step, usage }: CallPlace): StepSettings {
  return { runId, step, usage, deps: options.deps, signal: options.signal, host: settings, offered: offer.tools };
}

export function callStep(
  setup: Setup,
  place: CallPlace,
  request: ScheduledCall,
  more: Partial<StepSettings>,
): Promise<CallResult> {
  const definition = request.unoffered ? undefined : setup.toolbox.find(request.tool);
  return callTool(definition, request, Object.assign(callSettings(setup, place), more));
}
