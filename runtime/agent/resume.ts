/** Sets up a run from its saved state. */
import { checkNames } from "../base/check-names.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import type { Answer } from "../tools/types.ts";
import { isDenial, takeAnswers } from "./answers.ts";
import { claimsOf } from "./claims.ts";
import type { Answers, ResumeOptions } from "./options.ts";
import type { Session } from "./session.ts";
import { type Base, COMMON_OPTIONS, openSession } from "./start.ts";
import { copyJson, type OpenCall, type RunState, STATE_VERSION } from "./state.ts";

function readState(given: RunState): RunState {
  const state: RunState = copyJson(Object(given));
  if (state.v > STATE_VERSION) {
    throw new ToolwrightError("invalid-state", `This state has format ${state.v}. Upgrade toolwright to resume it.`);
  }
  const lists = [state.messages, state.calls, state.shown, state.taskTools];
  const isWhole = state.runId && state.usage && state.rounds >= 0 && lists.every(Array.isArray);
  if (state.v !== STATE_VERSION || !isWhole) {
    const fix = typeof given === "string" ? "It is text: parse it with JSON.parse first." : "Pass run.state, whole.";
    throw new ToolwrightError("invalid-state", `This is not the state of a run. ${fix}`);
  }
  if (state.done) {
    throw new ToolwrightError(
      "run-finished",
      'This run has finished. To go on talking, pass its "messages" as "history".',
    );
  }
  return state;
}

function matchAnswers(calls: readonly OpenCall[], answers: Answers): Map<OpenCall, Answer> {
  const pending = calls.filter((call) => call.pause);
  if (Object.prototype.toString.call(answers) !== "[object Object]") {
    throw new ToolwrightError(
      "invalid-answer",
      "Give the answers as an object, such as { [call.id]: { approve: true } }.",
    );
  }
  const ids = new Set(pending.map(({ id }) => id));
  const stray = Object.keys(answers).find((id) => !ids.has(id));
  if (stray !== undefined) {
    const waiting = ids.size > 0 ? `Pending: ${[...ids].join(", ")}.` : "No call is pending.";
    throw new ToolwrightError(
      "invalid-answer",
      `There is no pending call with the id ${JSON.stringify(stray)}. ${waiting}`,
    );
  }
  const answered = pending.filter(({ id }) => Object.hasOwn(answers, id) && answers[id] !== undefined);
  return new Map(answered.map((call) => [call, answers[call.id] as Answer]));
}

/** Without this check, a call meant for the Task's tool could run the Agent's tool of the same name. */
function requireTaskTools(state: RunState, given: ToolSet, answers: ReadonlyMap<OpenCall, Answer>): void {
  const missing = state.taskTools.filter((name) => !(name in given.record));
  const onlyDenies = answers.size > 0 && [...answers.values()].every(isDenial);
  if (missing.length === 0 || onlyDenies) return;
  const message = `The task had tools of its own: ${missing.join(", ")}. Pass them in resume's "tools" option.`;
  throw new ToolwrightError("missing-tool", message);
}

export async function resume(
  base: Base,
  saved: RunState,
  given: Answers,
  options: ResumeOptions<unknown, unknown>,
): Promise<Session> {
  checkNames("resume()", options, [...COMMON_OPTIONS, "tools", "output"]);
  const state = readState(saved);
  const answers = matchAnswers(state.calls, given);
  const own = new ToolSet(options.tools);
  requireTaskTools(state, own, answers);
  if (state.typed !== !!options.output) {
    const fix = state.typed ? "an" : "no";
    throw new ToolwrightError(
      "invalid-option",
      `The task had ${fix} "output" schema, so resume() takes ${fix} "output" option.`,
    );
  }
  state.system = options.system ?? state.system;
  const tools = base.tools.filter(({ name }) => !state.taskTools.includes(name) || name in own.record);
  const agent = tools.length < base.tools.length ? { ...base, tools } : base;
  state.taskTools = [...new Set([...state.taskTools, ...Object.keys(own.record)])];
  const session = await openSession(agent, { tools: own.tools, output: options.output }, options, state);
  const claims = await claimsOf(session);
  if (state.calls.length > 0) {
    const turn = `${state.runId}:${state.step}`;
    session.claim = (call, purpose = "") => claims.claim(`${turn}:${call.id}${purpose}`);
  }
  try {
    await takeAnswers(session, answers);
  } catch (fault) {
    // An answer that is spent must be acted on, or it would be lost. The run then fails, with its state.
    if (session.answered.size === 0 && !options.signal?.aborted) throw fault;
    session.fault = fault;
  }
  return session;
}
