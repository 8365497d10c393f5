/** What an Agent and its runs can be given. */
import type { EncodeSettings } from "../call/outcome.ts";
import type { HistoryMessage } from "../model/messages.ts";
import type { Model } from "../model/port.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { Answer, HookOptions, ToolArguments, ToolSource } from "../tools/types.ts";
import type { PendingCall, RunEvent, Step } from "./run.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: a callback that only watches returns void
type Optionally<Value> = Value | undefined | void | Promise<Value | undefined | void>;

/** Remembers which answers and states are spent, for every process that may resume a run. */
export interface Claims {
  /** True for the first caller with this key and false ever after, atomically: Redis `SET NX`, or a unique row. */
  claim(key: string): Promise<boolean>;
}

/** Set on an Agent or on one run. If a callback throws, the run fails with a `RunError`. */
interface Callbacks {
  /** Answers a paused call in place; with no answer it stays pending. Calls are asked one at a time. A run's replaces the Agent's. */
  onPending?: ((call: PendingCall) => Optionally<Answer>) | undefined;
  /** Awaited after each step that another follows. It may replace the conversation, or stop the run. */
  onStep?: ((step: Step) => Optionally<{ messages?: readonly HistoryMessage[]; stop?: boolean }>) | undefined;
  /** Gets each event at once, and is not awaited. */
  onEvent?: ((event: RunEvent<unknown>) => unknown) | undefined;
}

/** The options of `new Agent(...)`. */
export interface AgentOptions<Deps = unknown> extends Callbacks, EncodeSettings, HookOptions<ToolArguments, Deps> {
  /** The default name for `asTool`. */
  name?: string | undefined;
  system?: string | undefined;
  tools?: readonly ToolSource[] | undefined;
  /** The most turns of the model in one `run` or `resume`. 50 by default. */
  maxSteps?: number | undefined;
  /** Needed when one machine saves a run's state and another resumes it. */
  claims?: Claims | undefined;
}

/** `"anthropic/<id>"`, or a model object. */
export type ModelChoice = `anthropic/${string}` | (string & {}) | Model;

interface CommonOptions extends Callbacks {
  signal?: AbortSignal | undefined;
  /** Follows the Agent's prompt, so that what changes from run to run does not spoil the prompt cache. */
  system?: string | undefined;
}

type WithDeps<Deps> = undefined extends Deps ? { deps?: Deps } : { deps: Deps };

/** The options of `do`, `printDo`, `run` and `stream`. */
export type RunOptions<Deps = unknown> = CommonOptions &
  WithDeps<Deps> & {
    /** The conversation so far, such as an earlier run's `messages`. */
    history?: readonly HistoryMessage[] | undefined;
  };

/** The options of `resume` and `resumeStream`. A state holds no code, so what the Task had is given again. */
export type ResumeOptions<Deps = unknown, Output = string> = CommonOptions &
  WithDeps<Deps> & {
    tools?: readonly ToolSource[] | undefined;
    output?: StandardSchema<Output> | undefined;
  };

/** The last parameter of a method, which is required when `Deps` is. */
export type LastParameter<Deps, Options> = undefined extends Deps ? [options?: Options] : [options: Options];

/** Answers by the `id` of a pending call. */
export type Answers = Readonly<Record<string, Answer>>;
