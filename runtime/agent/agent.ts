import { checkNames } from "../base/check-names.ts";
import { ToolwrightError } from "../errors/classes.ts";
import type { Model } from "../model/port.ts";
import { anthropic } from "../providers/anthropic/index.ts";
import { checkOptions } from "../spec/options.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import type { Tool, ToolSource } from "../tools/types.ts";
import { type AsToolOptions, agentAsTool } from "./as-tool.ts";
import { execute } from "./execute.ts";
import type { AgentOptions, Answers, LastParameter, ModelChoice, ResumeOptions, RunOptions } from "./options.ts";
import type { Run, RunEvent } from "./run.ts";
import type { Session } from "./session.ts";
import { type Base, CALLBACKS, start } from "./start.ts";
import type { RunState } from "./state.ts";
import { streamOf } from "./stream.ts";
import type { Task } from "./task.ts";

const NAMES = "name system tools maxSteps maxResultChars claims onToolError toolHooks preHook postHook".split(" ");

function modelOf(choice: ModelChoice): Model {
  if (typeof choice === "string" && /^anthropic\/./.test(choice)) return anthropic(choice.slice("anthropic/".length));
  if (typeof (choice as Model)?.generate === "function") return choice as Model;
  throw new ToolwrightError(
    "invalid-model",
    `${typeof choice === "string" ? JSON.stringify(choice) : "This"} is not a model. Write "anthropic/<id>", such as ` +
      '"anthropic/claude-sonnet-5-6". For other providers, use fromAiSdkModel from "toolwright/ai-sdk".',
  );
}

function checkSettings(settings: AgentOptions): void {
  checkNames("An Agent", settings, [...NAMES, ...CALLBACKS]);
  const { toolHooks, preHook, postHook, system = "", maxSteps = 1, maxResultChars = 1, claims } = settings;
  const fault =
    checkOptions({ toolHooks, preHook, postHook }, "tool")[0]?.message ||
    (typeof system !== "string" && '"system" must be text.') ||
    (!(maxSteps >= 1 && maxResultChars >= 1) && '"maxSteps" and "maxResultChars" must be 1 or more.') ||
    (claims && typeof claims.claim !== "function" && '"claims" must be { claim(key): Promise<boolean> }.');
  if (fault) throw new ToolwrightError("invalid-option", fault);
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
  }

  /** The Agent's tools by name: read-only, and always current. */
  get registeredAgentTools(): Readonly<Record<string, Tool>> {
    return this.#tools.record;
  }

  /** Adds one tool source or a list. Adding the same thing twice does nothing. */
  addTools(tools: ToolSource | readonly ToolSource[]): void {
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
    return (await execute(await this.#start(task, options), true)).output as Output;
  }

  /** Like `do`, showing calls, results, streamed text and usage. On a terminal it asks for approvals and input. */
  async printDo<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): Promise<NoInfer<Output>> {
    const [session, { print }] = await Promise.all([this.#start(task, options), import("../hosts/terminal/print.ts")]);
    return (await print(session)).output as Output;
  }

  /** The whole run, which is done or paused. */
  async run<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): Promise<Run<NoInfer<Output>>> {
    return execute(await this.#start(task, options)) as Promise<Run<Output>>;
  }

  /** The run's events, of which the last is `end`. It begins when first read, and leaving the loop aborts it. */
  stream<Output = string>(
    task: string | Task<Output>,
    ...[options]: LastParameter<Deps, RunOptions<Deps>>
  ): AsyncGenerator<RunEvent<NoInfer<Output>>, void, undefined> {
    return streamOf((signal) => this.#start(task, { ...options, signal }), options?.signal) as never;
  }

  /** Goes on from a paused or failed run's `state`, in any process. Each answer is spent once. */
  async resume<Output = string>(
    state: RunState,
    answers: Answers = {},
    ...[options]: LastParameter<Deps, ResumeOptions<Deps, Output>>
  ): Promise<Run<NoInfer<Output>>> {
    return execute(await this.#resume(state, answers, options)) as Promise<Run<Output>>;
  }

  /** `resume`, with the events of `stream`. */
  resumeStream<Output = string>(
    state: RunState,
    answers: Answers = {},
    ...[options]: LastParameter<Deps, ResumeOptions<Deps, Output>>
  ): AsyncGenerator<RunEvent<NoInfer<Output>>, void, undefined> {
    return streamOf((signal) => this.#resume(state, answers, { ...options, signal }), options?.signal) as never;
  }

  /** This Agent as a tool that takes a `task`. It has no default timeout, and passes on `signal` and `deps`. */
  asTool(options: AsToolOptions): Tool<string> {
    return agentAsTool(
      { name: this.name, ...options },
      this.#tools.tools,
      (task, { deps, signal }) => this.#start(task, { deps, signal }),
      execute,
    );
  }

  get #base(): Base {
    return { model: this.#model, agent: this.#settings, tools: this.#tools.tools };
  }

  #start(task: string | Task<unknown>, options: RunOptions | undefined): Promise<Session> {
    return start(this.#base, task, { ...options });
  }

  async #resume(state: RunState, answers: Answers, options?: ResumeOptions<unknown, unknown>): Promise<Session> {
    const base = this.#base;
    return (await import("./resume.ts")).resume(base, state, answers, { ...options });
  }
}
