/** The step "one call of a tool": dispatch it, encode what came of it, and report both as events. */
import { copyJson } from "../base/plain-json.ts";
import type { Failure, Success } from "../policies/policy.ts";
import { jsonToText, toJson } from "../results/json.ts";
import { DEFAULT_RESULT_CHARS, type ModelResult, sendable } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { type Dispatched, dispatch } from "./dispatch.ts";
import { encodeSuccess } from "./encode.ts";
import type { CallChange, CallRequest, CallResult, Children, StepSettings, ToolCall } from "./step.ts";

/** A `CallResult`, and for a host that needs the value itself, the outcome that it was made from. */
export type CallEnding = CallResult & { outcome?: Success | Failure };

async function encode(
  definition: ToolDefinition | undefined,
  request: CallRequest,
  ended: Dispatched & (Success | Failure),
  settings: StepSettings,
): Promise<{ outcome: Success | Failure; change: CallChange & { result: ModelResult } }> {
  const limit = settings.host.maxResultChars ?? DEFAULT_RESULT_CHARS;
  const encoded = ended.status === "done" ? await encodeSuccess(definition as ToolDefinition, ended, limit) : ended;
  if (encoded.status === "done") {
    const { status: _, ...change } = encoded;
    return { outcome: ended, change };
  }
  const { failureText } = await import("./failures.ts");
  const text = await failureText(definition, request, { ...encoded, args: ended.args }, settings);
  return { outcome: encoded, change: { result: { isError: true, text: sendable(text, limit) } } };
}

function recordOf(request: CallRequest, ended: Dispatched, outcome: Success | Failure, durationMs: number): ToolCall {
  const { id, tool } = request;
  const record: ToolCall = {
    id,
    tool,
    args: ended.args,
    status: outcome.status,
    attempts: outcome.attempts,
    durationMs,
  };
  if (ended.status === "done") record.result = ended.result;
  if (outcome.status === "failed") {
    record.reason = outcome.reason;
    record.error = outcome.error;
  }
  return record;
}

/** `definition` is absent for a tool that the model was not offered. Throws only as `dispatch` does. */
export async function callTool(
  definition: ToolDefinition | undefined,
  request: CallRequest,
  settings: StepSettings,
): Promise<CallEnding> {
  const { id, tool, input, children } = request;
  const { runId, step, emit } = settings;
  emit?.({ type: "tool-call", runId, step, id, tool, args: copyJson(input) as Record<string, Json> });
  const began = performance.now();
  const ended = await dispatch(definition, request, settings);
  const durationMs = performance.now() - began;
  const { usage, shown = [] } = ended;
  const edited = ended.isEdited ? toJson(ended.args) : children?.edited;
  if (ended.status === "paused") return { change: { pause: ended.pause } };
  if (ended.status === "suspended") {
    const stopped: Children = { waiting: ended.waiting, saved: ended.saved, stops: (children?.stops ?? 0) + 1 };
    if (edited !== undefined) stopped.edited = edited;
    return { change: { children: stopped }, usage };
  }

  const { outcome, change } = await encode(definition, request, ended, settings);
  const { result } = change;
  if (edited !== undefined) result.text = `The user edited the arguments to ${jsonToText(edited)}.\n${result.text}`;
  if (shown.length > 0) result.shown = shown.concat(result.shown ?? []).join("\n\n");
  const record = recordOf(request, ended, outcome, durationMs);
  if (result.shown !== undefined) record.shown = result.shown;
  emit?.({ type: "tool-result", runId, step, ...record, encoded: { ...result } });
  return { change, usage, record, outcome };
}
