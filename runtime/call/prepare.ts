/** The first half of a call: check its arguments and its answer, and decide whether it pauses. */

import { untilAborted } from "../base/abort.ts";
import { ToolError, ToolwrightError } from "../errors/classes.ts";
import type { Json } from "../spec/spec.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { DEFINITION } from "../tools/definition.ts";
import type { Answer, ToolArguments } from "../tools/types.ts";
import { type CheckedArguments, checkArguments, fieldsOf } from "./arguments.ts";
import { contextOf } from "./call.ts";
import { execute } from "./execute.ts";
import { runBeforeHooks } from "./hooks.ts";
import { toJson } from "./json.ts";
import type { CallSettings, Failure, FailureReason, PreparedCall } from "./outcome.ts";

const invalidAnswer = (tool: string, message: string): ToolwrightError =>
  new ToolwrightError("invalid-answer", `The answer for "${tool}" does not fit:\n${message}`);

/** `answer` with only the one key that it sets. */
function checkAnswer(tool: BoundTool, answer: Answer): Answer {
  const entries = Object.entries(answer ?? {});
  const [[kind, value] = [], ...others] = entries.length > 1 ? entries.filter(([, it]) => it !== undefined) : entries;
  const [goAhead, fits] =
    tool.pause === "input"
      ? ["{ input: {...} }", kind === "input" && Object(value) === value]
      : tool.pause === "external"
        ? ["{ result }, { error }", false]
        : ["{ approve: true }", kind === "approve" && value === true];
  if (others.length > 0 || !(fits || kind === "deny" || kind === "result" || kind === "error")) {
    throw invalidAnswer(tool.name, `Give ${goAhead} or { deny: "reason" }.`);
  }
  return { [kind as string]: value } as Answer;
}

/**
 * Never starts the tool, so an answer can be claimed between this and `run()`.
 * Throws only when the answer does not fit, which is the caller's mistake and not the model's.
 */
export async function prepareCall(tool: BoundTool, input: unknown, settings: CallSettings): Promise<PreparedCall> {
  const definition = tool[DEFINITION];
  const answer = settings.answer === undefined ? undefined : checkAnswer(tool, settings.answer);
  let args = input as ToolArguments;
  const failure = (reason: FailureReason, error: unknown): Failure => ({
    status: "failed",
    args,
    attempts: 0,
    reason,
    error,
  });
  if (answer && "deny" in answer) {
    const why = typeof answer.deny === "string" && answer.deny ? ` Reason: ${answer.deny}` : "";
    return failure("denied", new ToolwrightError("denied", `The user denied this call, so it did not run.${why}`));
  }
  if (answer && "error" in answer) {
    // Whoever passes an Error here has not chosen to share its message.
    return failure("error", typeof answer.error === "string" ? new ToolError(answer.error) : answer.error);
  }

  let checked: CheckedArguments;
  const supplied = answer && "result" in answer ? answer : undefined;
  const { requiresConfirmation } = tool.options;
  let kind = answer ? undefined : tool.pause;
  try {
    const checking = checkArguments(definition, input, answer && "input" in answer ? answer.input : undefined);
    checked = checking instanceof Promise ? await untilAborted(checking, settings.signal) : checking;
    if (checked.ok) args = checked.value;
    if (checked.ok && !supplied && typeof requiresConfirmation === "function") {
      // Only `false` lets a call through, so a forgotten `return` asks too often instead of too seldom.
      if ((await untilAborted(requiresConfirmation(args, contextOf(settings)), settings.signal)) === false)
        kind = undefined;
    }
    // The caller runs an external tool as soon as it is pending, so this is the last moment for a veto.
    if (checked.ok && kind === "external") await runBeforeHooks({ definition, args, settings });
  } catch (error) {
    if (!supplied) return failure(settings.signal?.aborted ? "aborted" : "vetoed", error);
    checked = { ok: true, value: args };
  }

  // A result that exists is kept, even if the tool's arguments have changed since.
  if (!checked.ok && !supplied) {
    if (checked.byPerson) throw invalidAnswer(tool.name, checked.message);
    return failure("arguments", new ToolwrightError("invalid-arguments", checked.message));
  }
  if (!kind) return { status: "ready", args, run: () => execute(definition, args, settings, supplied) };
  const pause = { status: "paused", kind, args: toJson(args) as Record<string, Json> } as const;
  return kind === "input" ? { ...pause, fields: structuredClone(fieldsOf(definition)) } : pause;
}
