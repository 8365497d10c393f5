/** Sets up a run. Whatever is wrong with its inputs throws here, before any request. */
import { checkNames } from "../base/check-names.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { MESSAGES_VERSION } from "../model/messages.ts";
import type { Model } from "../model/port.ts";
import { type BoundTool, requireDeps } from "../toolbox/bound-tool.ts";
import { resolveTools } from "../toolbox/resolve.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { AgentOptions, RunOptions } from "./options.ts";
import { Session } from "./session.ts";
import { type RunState, STATE_VERSION } from "./state.ts";
import { Task } from "./task.ts";
import { toolboxOf } from "./toolbox.ts";

export const CALLBACKS = ["onPending", "onStep", "onEvent"];
export const COMMON_OPTIONS = ["deps", "signal", "system", ...CALLBACKS];

/** An Agent as it is when a run begins. */
export interface Base {
  model: Model;
  agent: AgentOptions;
  tools: readonly BoundTool[];
}

export function checkSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (!signal || typeof signal.throwIfAborted === "function") return signal;
  throw new ToolwrightError("invalid-option", '"signal" must be an AbortSignal, such as controller.signal.');
}

export async function openSession(
  { model, agent, tools }: Base,
  task: { tools: readonly BoundTool[]; output: StandardSchema | undefined },
  options: RunOptions,
  state: RunState,
): Promise<Session> {
  if (typeof state.system !== "string") throw new ToolwrightError("invalid-option", '"system" must be text.');
  checkSignal(options.signal);
  const toolbox = toolboxOf(tools, task.tools);
  requireDeps(toolbox.reached, options.deps);
  const output = task.output && new (await import("./typed-output.ts")).TypedOutput(task.output);
  return new Session({ model, agent, options, toolbox, output, state });
}

export async function start(base: Base, given: string | Task<unknown>, options: RunOptions): Promise<Session> {
  checkNames("A run", options, [...COMMON_OPTIONS, "history"]);
  // Not `instanceof`, as the task may come from another copy of toolwright.
  const task = "registeredTaskTools" in Object(given) ? (given as Task<unknown>) : new Task(given as string);
  const tools = Object.values(task.registeredTaskTools).flatMap((tool) => resolveTools(tool));
  const messages = options.history ? (await import("./history.ts")).readHistory(options.history) : [];
  const files = task.attachments.length > 0 ? await (await import("../files/attachments.ts")).readAll(task.attachments) : [];
  messages.push({ v: MESSAGES_VERSION, role: "user", content: [...files, { type: "text", text: task.description }] });
  return openSession(base, { tools, output: task.output }, options, {
    v: STATE_VERSION,
    runId: crypto.randomUUID(),
    step: 0,
    rounds: 0,
    usage: { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 },
    system: options.system ?? "",
    messages,
    calls: [],
    shown: [],
    taskTools: tools.map((tool) => tool.name),
    typed: !!task.output,
    done: false,
  });
}
