/** Prepares a call that has its answer. What runs is what was shown, or nothing runs. */
import { canonicalJson } from "../base/plain-json.ts";
import { ToolError } from "../errors/classes.ts";
import { answerDoesNotFit, denied, expired } from "../errors/resume.ts";
import { needsConfirmation } from "../policies/guards.ts";
import { type Call, caught, failure, type Pause, type Success } from "../policies/policy.ts";
import { toJson } from "../results/json.ts";
import { viewOf } from "../results/view.ts";
import { pausesOf } from "../spec/options.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { Answer } from "../tools/types.ts";
import { isClosing, readAnswer } from "./answer.ts";
import { callOf, checkCall, type Prepared } from "./check.ts";
import { fingerprintOf, pauseIfNeeded, pauseOf } from "./pause.ts";
import type { CallRequest, StepSettings } from "./step.ts";

const shows = (pause: Pause, args: unknown): boolean => canonicalJson(toJson(args)) === canonicalJson(pause.args);

/** Whether the tool is still the one that the person was asked about. One that no longer pauses at all may be. */
function isSameTool(definition: ToolDefinition, pause: Pause): boolean {
  const [kind = "confirmation"] = pausesOf(definition.options);
  return kind === pause.kind && (!pause.fingerprint || pause.fingerprint === fingerprintOf(definition));
}

function hasExpired({ expiresAt, kind }: Pause, answer: Answer): boolean {
  // A call that is closed after a crash was approved in time.
  if (!expiresAt || (isClosing(answer) && kind !== "external")) return false;
  return Date.now() > Date.parse(expiresAt);
}

/** The pause for a call that has changed since it was shown. It is asked about even if it would not pause today. */
async function askAgain(call: Call): Promise<Prepared> {
  const [kind = "confirmation"] = pausesOf(call.definition.options);
  const now: Prepared =
    kind === "external" ? await pauseIfNeeded(call) : { status: "paused", args: call.args, pause: pauseOf(call, kind) };
  return now.status === "paused" ? { ...now, pause: { ...now.pause, changed: true } } : now;
}

/** The call with the arguments that `pause` showed, or the new pause or the failure that stands in its way. */
async function asShown(
  definition: ToolDefinition,
  request: CallRequest,
  pause: Pause,
  settings: StepSettings,
): Promise<Prepared> {
  const now = await checkCall(definition, request, settings);
  if (now.status === "failed") return now;
  if (!isSameTool(definition, pause)) return askAgain(now.call);
  if (shows(pause, now.args)) return now;
  // A library's default may be a new id or the time. Given the value that was shown, it keeps that one.
  const again = pause.fingerprint && (await checkCall(definition, { ...request, input: pause.args }, settings));
  return again && again.status === "ready" && shows(pause, again.args) ? again : askAgain(now.call);
}

async function approve(
  definition: ToolDefinition,
  request: CallRequest,
  answer: Answer,
  settings: StepSettings,
): Promise<Prepared> {
  const edited = "approve" in answer ? answer.args : undefined;
  const typed = "input" in answer ? answer.input : undefined;
  const { pause } = request;
  if (pause) {
    const shown = await asShown(definition, request, pause, settings);
    if (shown.status !== "ready" || !(edited || typed)) return shown;
  }
  const checked = await checkCall(definition, { ...request, input: edited ?? request.input }, settings, typed);
  if (checked.status === "ready") return { ...checked, isEdited: !!edited && !(pause && shows(pause, checked.args)) };
  const isPersonsFault = checked.byPerson || (edited && checked.reason === "arguments");
  if (isPersonsFault) throw answerDoesNotFit(definition.name, (checked.error as Error).message);
  return checked;
}

/** An external tool's body is a stub, often typed `void` or `string`. Only a type that shows properties cuts its result. */
function supplied({ spec }: ToolDefinition, result: unknown): Success {
  const view = spec?.returns && viewOf(spec.returns.schema);
  const success: Success = { status: "done", result, attempts: 0 };
  return view && !view.isScalar ? success : { ...success, isReplaced: true };
}

/** Never starts the tool. Throws only for an answer that does not fit, which is the caller's mistake. */
export async function prepareAnswered(
  definition: ToolDefinition,
  request: CallRequest,
  settings: StepSettings,
): Promise<Prepared> {
  const { pause, input } = request;
  const kind = pause?.kind ?? pausesOf(definition.options)[0] ?? "confirmation";
  const answer = readAnswer(definition.name, kind, request.answer as Answer);
  if ("deny" in answer) return { ...failure("denied", denied(answer.deny)), args: input };
  if (pause && hasExpired(pause, answer)) return { ...failure("denied", expired(kind === "external")), args: input };
  if ("error" in answer) {
    // Whoever passes an Error here has not chosen to share its message.
    const error = typeof answer.error === "string" ? new ToolError(answer.error) : answer.error;
    return { ...failure("error", error), args: input };
  }
  if ("result" in answer) {
    // A result that exists is kept, even if the tool has changed since.
    const { args } = await checkCall(definition, request, settings);
    return {
      status: "supplied",
      args,
      call: callOf(definition, request, args, settings),
      success: supplied(definition, answer.result),
    };
  }

  const approved = await approve(definition, request, answer, settings);
  if (approved.status !== "ready" || typeof definition.options.requiresConfirmation !== "function") return approved;
  try {
    // It may throw now, as for a limit that has been reached meanwhile.
    await needsConfirmation(approved.call);
    return approved;
  } catch (error) {
    return { ...caught(error, "vetoed", settings.signal), args: approved.args };
  }
}
