/** Sets up a run. Whatever is wrong with its inputs throws here, before any request. */
import { checkNames } from "../base/check-names.ts";
import { checkMiddleware, requireDeps } from "../call/host-options.ts";
import type { Answers } from "../call/step.ts";
import { wrongOption } from "../errors/runs.ts";
import type { Middleware } from "../loop/middleware.ts";
import type { RunState } from "../loop/state.ts";
import { amend, newState } from "../loop/transitions.ts";
import { MESSAGES_VERSION, type Message } from "../model/messages.ts";
import type { Model } from "../model/port.ts";
import type { JsonSchema } from "../spec/spec.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import { jsonSchemaOf } from "../tools/foreign-schema.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import { type AgentOptions, type RunOptions, SHARED_OPTIONS } from "./options.ts";
import { Task } from "./task.ts";
import { type Offer, Toolbox } from "./toolbox.ts";

export const RUN_OPTIONS = ["deps", "signal", ...SHARED_OPTIONS];

/** An Agent as it is when a run begins. */
export interface AgentParts {
  model: Model;
  settings: AgentOptions;
  tools: readonly BoundTool[];
}

/** All of a run that is code rather than state. Nothing in it changes. */
export interface Setup {
  readonly model: Model;
  /** The Agent's options, with the run's middleware after its own. */
  readonly settings: AgentOptions & { use: readonly Middleware[] };
  readonly options: RunOptions;
  readonly toolbox: Toolbox;
  readonly offer: Offer;
  readonly output: { standard: StandardSchema; schema: JsonSchema } | undefined;
}

/** A run that is ready for its loop. */
export interface Launch {
  setup: Setup;
  state: RunState;
  /** Set for a resume, even if there are none. They have been found to fit. */
  answers?: Answers;
}

export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal && typeof signal.throwIfAborted !== "function") {
    throw wrongOption("signal", "an AbortSignal, such as controller.signal");
  }
}

export async function setUp(
  { model, settings, tools }: AgentParts,
  own: { tools: readonly BoundTool[]; output: StandardSchema | undefined },
  options: RunOptions,
  { runId, step, usage }: Pick<RunState, "runId" | "step" | "usage">,
): Promise<Setup> {
  const { deps, signal, system = "", use = [] } = options;
  if (typeof system !== "string") throw wrongOption("system", "text");
  checkSignal(signal);
  checkMiddleware(use);
  const toolbox = Toolbox.of(tools, own.tools);
  const offer = await toolbox.offerFor({ runId, step, usage, deps, signal });
  requireDeps(offer.definitions, deps);
  const output = own.output && { standard: own.output, schema: jsonSchemaOf(own.output) };
  return { model, settings: { ...settings, use: [...(settings.use ?? []), ...use] }, options, toolbox, offer, output };
}

/** Not `instanceof`, as the task may come from another copy of toolwright. */
export const taskOf = (given: string | Task<unknown>): Task<unknown> =>
  "registeredTaskTools" in Object(given) ? (given as Task<unknown>) : new Task(given as string);

export async function messageOf({ description, attachments }: Task<unknown>): Promise<Message> {
  const files = attachments.length > 0 ? await (await import("../files/attachments.ts")).readAll(attachments) : [];
  return { v: MESSAGES_VERSION, role: "user", content: [...files, { type: "text", text: description }] };
}

export async function start(agent: AgentParts, given: string | Task<unknown>, options: RunOptions): Promise<Launch> {
  checkNames("A run", options, [...RUN_OPTIONS, "history"]);
  const task = taskOf(given);
  const { tools } = new ToolSet([Object.values(task.registeredTaskTools), options.tools ?? []]);
  const state = newState({
    runId: crypto.randomUUID(),
    system: options.system ?? "",
    messages: [await messageOf(task)],
    taskTools: tools.map((tool) => tool.name),
    typed: !!task.output,
  });
  const setup = await setUp(agent, { tools, output: task.output }, options, state);
  if (!options.history) return { setup, state };
  // Last of all, as this spends the answers of a paused run.
  const { takeHistory } = await import("./history.ts");
  const history = await takeHistory(options.history, agent.settings.claims);
  return { setup, state: amend(state, { messages: [...history, ...state.messages] }) };
}
