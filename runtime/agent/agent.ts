import { checkNames } from "../base/check-names.ts";
import { checkHostOptions, HOST_OPTIONS } from "../call/host-options.ts";
import type { Answers } from "../call/step.ts";
import { wrongOption } from "../errors/runs.ts";
import type { ModelChoice } from "../loop/middleware.ts";
import type { Run } from "../loop/run.ts";
import type { RunState } from "../loop/state.ts";
import type { Message } from "../model/messages.ts";
import type { Model } from "../model/port.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolList, ToolSource } from "../tools/types.ts";
import { type AsToolOptions, agentAsTool } from "./as-tool.ts";
import { modelOf } from "./model-choice.ts";
import {
  type AgentOptions,
  type LastParameter,
  type PrintOptions,
  type ResumeOptions,
  type RunOptions,
  SHARED_OPTIONS,
} from "./options.ts";
import { Runner } from "./runner.ts";
import { type AgentParts, type Launch, start } from "./setup.ts";
import { type RunStream, streamOf } from "./stream.ts";
import type { Task } from "./task.ts";

/** On an Agent: its `AgentParts` as they are now, for the hosts that run it, also from another copy of toolwright. */
export const PARTS = Symbol.for("toolwright.agent");

function checkSettings(settings: AgentOptions): void {
  checkNames("An Agent", settings, ["name", "maxSteps", "claims", ...SHARED_OPTIONS, ...HOST_OPTIONS]);
  checkHostOptions("the Agent", settings);
  const { system = "", maxSteps = 1, claims } = settings;
  if (typeof system !== "string") throw wrongOption("system", "text");
  if (!(maxSteps >= 1)) throw wrongOption("maxSteps", "1 or more");
  if (claims && typeof claims.claim !== "function") throw wrongOption("claims", "{ claim(key): Promise<boolean> }");
}

/** A model with tools. It holds nothing of a run, so one Agent serves many at once. `Deps` is what each run must supply. */
export class Agent<Deps = unknown> {
  readonly name: string | undefined;
  readonly #model: Model;
  readonly #settings: AgentOptions;
  readonly #tools: ToolSet;

  constructor(model: ModelChoice, options?: AgentOptions<Deps>);
  constructor(options: AgentOptions<Deps> & { model: ModelChoice });
  constructor(first: ModelChoice | (AgentOptions<Deps> & { model: ModelChoice }), second?: AgentOptions<Deps>) {
    const isOptions = "model" in Object(first) && !("generate" in Object(first));
    const { model, ...settings } = (isOptions ? first : { ...second, model: first }) as { model: ModelChoice };
    this.#model = modelOf(model);
    this.#settings = settings;
    checkSettings(settings);
    this.name = this.#settings.name;
    this.#tools = new ToolSet(this.#settings.tools);
    Object.defineProperty(this, PARTS, { get: () => this.#parts });
  }

  /** The Agent's tools by name: read-only, and always current. */
  get registeredAgentTools(): Readonly<Record<string, Tool>> {
    return this.#tools.record;
  }

  /** Adds one tool source or a list. Adding the same thing twice does nothing. */
  addTools(tools: ToolSource | ToolList): void {
    this.#tools.add(tools);
  }

  /** Removes tools by name, function, instance or kit. Runs that have begun keep them. */
  removeTools(tools: string | ToolSource | readonly (string | ToolSource)[]): void {
    this.#tools.remove(tools);
  }

  /** The answer. A pause that `onPending` does not answer throws a `RunError`. */
  async do<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): Promise<NoInfer<Output>> {
    const run = await new Runner(await this.#start(task, options), { mustFinish: true }).run();
    return run.output as Output;
  }

  /** The whole run, which is done or paused. */
  async run<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): Promise<Run<NoInfer<Output>>> {
    return new Runner(await this.#start(task, options)).run() as Promise<Run<Output>>;
  }

  /** Like `do`, showing calls, results, streamed text and usage. On a terminal it asks for approvals and input. */
  async printDo<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, PrintOptions<Deps>>
  ): Promise<NoInfer<Output>> {
    return (await this.#print(task, options, true)).output as Output;
  }

  /** Like `run`, showing and asking as `printDo` does. */
  async printRun<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, PrintOptions<Deps>>
  ): Promise<Run<NoInfer<Output>>> {
    return this.#print(task, options, false) as Promise<Run<Output>>;
  }

  /** The run's events. Leaving the loop aborts the run, and the stream's `result` still has all that it did. */
  stream<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): RunStream<NoInfer<Output>> {
    return streamOf((signal) => this.#start(task, { ...options, signal }), options?.signal) as RunStream<Output>;
  }

  /** Goes on from a paused or failed run's `state`, in any process. Each state goes on once. */
  async resume<Output = string>(
    state: RunState,
    answers: Answers = {},
    ...[options]: LastParameter<Deps, ResumeOptions<Deps, Output>>
  ): Promise<Run<NoInfer<Output>>> {
    return new Runner(await this.#resume(state, answers, options)).run() as Promise<Run<Output>>;
  }

  /** `resume`, with the events of `stream`. */
  resumeStream<Output = string>(
    state: RunState,
    answers: Answers = {},
    ...[options]: LastParameter<Deps, ResumeOptions<Deps, Output>>
  ): RunStream<NoInfer<Output>> {
    const open = (signal: AbortSignal): Promise<Launch> => this.#resume(state, answers, { ...options, signal });
    return streamOf(open, options?.signal) as RunStream<Output>;
  }

  /** Ends a paused or failed run, so that none of its calls can be approved. Gives its messages, for `history`. */
  async cancel(state: RunState): Promise<Message[]> {
    const [{ readState }, { cancelRun }] = await Promise.all([import("./resume.ts"), import("./cancel.ts")]);
    return cancelRun(readState(state), this.#settings.claims);
  }

  /** This Agent as a tool that takes a `task`. It has no default timeout, and passes on `signal` and `deps`. */
  asTool(options: AsToolOptions): Tool<string> {
    return agentAsTool({ name: this.name, ...options }, () => this.#parts);
  }

  get #parts(): AgentParts {
    return { model: this.#model, settings: this.#settings, tools: this.#tools.tools };
  }

  #start(task: string | Task<unknown>, options: object | undefined): Promise<Launch> {
    return start(this.#parts, task, { ...options });
  }

  async #resume(state: RunState, answers: Answers, options: object | undefined): Promise<Launch> {
    const parts = this.#parts;
    return (await import("./resume.ts")).resume(parts, state, answers, { ...options });
  }

  async #print(task: string | Task<unknown>, given: object | undefined, mustFinish: boolean): Promise<Run<unknown>> {
    const { readline, ...options } = { ...given } as PrintOptions;
    const [launch, { print }] = await Promise.all([this.#start(task, options), import("./print.ts")]);
    return print(launch, readline, mustFinish);
  }
}
