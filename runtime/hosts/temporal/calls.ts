/** One call of a tool on a worker. */
import { log } from "@temporalio/activity";
import { callStep } from "../../agent/call-step.ts";
import type { Callbacks } from "../../agent/callbacks.ts";
import type { Setup } from "../../agent/setup.ts";
import { raceTimer } from "../../base/abort.ts";
import { withChildTools } from "../../call/nesting.ts";
import type { CallChange, CallResult } from "../../call/step.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import { payloadTooLarge } from "../../errors/temporal.ts";
import type { RunState } from "../../loop/state.ts";
import type { ScheduledCall } from "../../loop/steps.ts";
import type { Straggler } from "../../policies/policy.ts";
import { pausesOf } from "../../spec/options.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { bytesIn, type ToolFacts } from "./protocol.ts";

/** A run as the core's steps take it. */
export interface OpenedRun {
  setup: Setup;
  state: RunState;
  callbacks: Callbacks;
}

export function factsOf(definition: ToolDefinition | undefined): ToolFacts {
  const options = definition?.options ?? {};
  const { sequential, idempotent, readOnly, requiresConfirmation } = options;
  const alwaysAsks = pausesOf(options).length > 0 && typeof requiresConfirmation !== "function";
  // `maxRetries: 0` forbids a second attempt. An MCP tool has it when only its server says that repeating is safe.
  const forbidsRetries = withChildTools(definition ? [definition] : []).some((each) => each.options.maxRetries === 0);
  return {
    ...(sequential && { sequential }),
    ...((idempotent || readOnly) && !forbidsRetries && { isRepeatable: true }),
    ...(alwaysAsks && { alwaysAsks }),
  };
}

export async function runCall(
  { setup, state, callbacks }: OpenedRun,
  request: ScheduledCall,
  stragglers: Set<Straggler>,
): Promise<CallResult> {
  const emit = callbacks.isWatched ? callbacks.emit : undefined;
  let ended: CallResult;
  try {
    ended = await callStep(setup, state, request, { emit, stragglers });
  } catch (error) {
    // The answer fitted when it was accepted, so a deploy has come between. The call is asked about again.
    const noLongerFits = error instanceof ToolwrightError && error.code === "invalid-answer";
    if (!noLongerFits || !request.pause) throw error;
    return { change: { pause: { ...request.pause, changed: true } } };
  }
  if (ended.record?.reason !== "timeout") return ended;
  // The next call may go to a worker that cannot see this one, so a call that must run alone is waited for here.
  for (const { name, isExclusive, ended: returned, timeoutMs } of stragglers) {
    if (isExclusive && name === request.tool)
      await raceTimer(returned, timeoutMs, setup.options.signal).catch(() => {});
  }
  return ended;
}

/** `change`, or an error for the model in its place if it has more than `room` bytes. */
export function limitSize(change: CallChange, room: number): CallChange {
  const bytes = bytesIn(change);
  if (bytes <= room) return change;
  const waiting = change.children ? "children" : "call";
  const { message } = payloadTooLarge(change.result ? "result" : waiting, bytes, room);
  log.warn(message);
  return { result: { isError: true, text: message } };
}
