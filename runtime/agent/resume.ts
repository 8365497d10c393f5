/** Sets up a run from its saved state. Everything is checked here, and nothing is spent. */
import { checkNames } from "../base/check-names.ts";
import { checksum } from "../base/checksum.ts";
import { copyJson } from "../base/plain-json.ts";
import { prepareCall } from "../call/dispatch.ts";
import { toolBelow } from "../call/nesting.ts";
import type { Answers } from "../call/step.ts";
import { missingTaskTools, missingTool, newerState, notAState, outputDiffers, runFinished } from "../errors/resume.ts";
import { answersOf, matchAnswers } from "../loop/answers.ts";
import { type RunState, STATE_VERSION } from "../loop/state.ts";
import { amend } from "../loop/transitions.ts";
import type { Waiting } from "../policies/policy.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { callSettings } from "./call-step.ts";
import type { ResumeOptions } from "./options.ts";
import { type AgentParts, type Launch, RUN_OPTIONS, type Setup, setUp } from "./setup.ts";

/** Version 1 had no key for the state as a whole. Copies of one state agree on this one. */
function fromVersion1(state: RunState): RunState {
  const open = state.calls.filter((call) => !call.result).map((call) => call.id);
  const key = `${state.runId}:state-${state.step}-${checksum("", open.join())}`;
  return { ...state, v: STATE_VERSION, ...(state.claims && { claims: { ...state.claims, key } }) };
}

/** A copy of `given` in today's format. */
export function readState(given: RunState): RunState {
  const state: RunState = copyJson(Object(given));
  const version: number = state.v;
  if (version > STATE_VERSION) throw newerState(version);
  const lists = [state.messages, state.calls, state.shown, state.taskTools];
  const isWhole = version >= 1 && state.runId && state.usage && state.rounds >= 0 && lists.every(Array.isArray);
  if (!isWhole) throw notAState(given);
  if (state.done) throw runFinished();
  return version === 1 ? fromVersion1(state) : state;
}

/** The tool of a waiting call, through the sub-agents and programs that it is a child of. */
export function toolOf({ toolbox }: Setup, { via, tool }: Waiting): ToolDefinition | undefined {
  const [first, ...rest] = [...via, tool];
  return toolBelow(toolbox.find(first as string), rest);
}

/** `given`, if each answer fits its call. What a person typed or edited is checked against the tool's schema. */
export async function checkAnswers(setup: Setup, state: RunState, given: Answers): Promise<Answers> {
  const answered = matchAnswers(state, given);
  for (const call of answered) {
    const { answer } = call;
    if ("deny" in answer) continue;
    const definition = toolOf(setup, call);
    if (!definition) throw missingTool(call.tool);
    const hasValues = "input" in answer || "args" in answer;
    if (hasValues) await prepareCall(definition, { ...call, callId: call.id }, callSettings(setup, state));
  }
  return answersOf(answered);
}

export async function resume(
  agent: AgentParts,
  saved: RunState,
  given: Answers,
  options: ResumeOptions<unknown, unknown>,
): Promise<Launch> {
  checkNames("resume()", options, [...RUN_OPTIONS, "output"]);
  const old = readState(saved);
  const answered = matchAnswers(old, given);
  const own = new ToolSet(options.tools);
  const missing = old.taskTools.filter((name) => !(name in own.record));
  const onlyDenies = answered.length > 0 && answered.every(({ answer }) => "deny" in answer);
  if (missing.length > 0 && !onlyDenies) throw missingTaskTools(missing);
  if (old.typed !== !!options.output) throw outputDiffers(old.typed);

  // A call that was meant for the Task's tool must never run the Agent's tool of the same name.
  const tools = missing.length > 0 ? agent.tools.filter(({ name }) => !missing.includes(name)) : agent.tools;
  const taskTools = [...new Set([...old.taskTools, ...Object.keys(own.record)])];
  const state = amend(old, { system: options.system ?? old.system, taskTools });
  const setup = await setUp({ ...agent, tools }, { tools: own.tools, output: options.output }, options, state);
  return { setup, state, answers: await checkAnswers(setup, state, given) };
}
