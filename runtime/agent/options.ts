/** What an Agent and its runs can be given. */

import type { Readline } from "../hosts/terminal/keyboard.ts";
import type { Middleware } from "../loop/middleware.ts";
import type { RunEvent, Step } from "../loop/run.ts";
import type { PendingCall } from "../loop/state.ts";
import type { HistoryMessage } from "../model/messages.ts";
import type { Claims } from "../policies/claims.ts";
import type { EncodeSettings } from "../policies/policy.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { Answer, HookOptions, ToolArguments, ToolList } from "../tools/types.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: a callback that only watches returns void
type Optionally<Value> = Value | undefined | void | Promise<Value | undefined | void>;

/** Set on an Agent or on one run. If a callback throws, the run fails with a `RunError`. */
interface SharedOptions<Deps> {
  /** Functions, instances, kits and `Tool`s. A run's tool shadows the Agent's tool of the same name. */
  tools?: ToolList | undefined;
  /** The system prompt. A run's follows the Agent's, so that what changes does not spoil the prompt cache. */
  system?: string | undefined;
  /** Middleware, the outermost first. A run's goes inside the Agent's. */
  use?: readonly Middleware<Deps>[] | undefined;
  /** Answers a paused call in place; with no answer it stays pending. Calls are asked one at a time. A run's replaces the Agent's. */
  onPending?: ((call: PendingCall) => Optionally<Answer>) | undefined;
  /** Awaited after each step that another follows. It may replace the conversation, or stop the run. */
  onStep?: ((step: Step) => Optionally<{ messages?: readonly HistoryMessage[]; stop?: boolean }>) | undefined;
  /** Gets each event at once, and is not awaited. */
  onEvent?: ((event: RunEvent<unknown>) => unknown) | undefined;
}

export const SHARED_OPTIONS = ["tools", "system", "use", "onPending", "onStep", "onEvent"];

/** The options of `new Agent(...)`. */
export interface AgentOptions<Deps = unknown>
  extends SharedOptions<Deps>,
    EncodeSettings,
    HookOptions<ToolArguments, Deps> {
  /** The default name for `asTool`, and the name in traces. */
  name?: string | undefined;
  /** The most turns of the model in one `run` or `resume`. 50 by default. */
  maxSteps?: number | undefined;
  /** Needed when one machine saves a run's state and another resumes it. */
  claims?: Claims | undefined;
}

type CommonOptions<Deps> = SharedOptions<Deps> & {
  signal?: AbortSignal | undefined;
} & (undefined extends Deps ? { deps?: Deps } : { deps: Deps });

/** The options of `do`, `run` and `stream`. */
export type RunOptions<Deps = unknown> = CommonOptions<Deps> & {
  /** The conversation so far, such as an earlier run's `messages`. */
  history?: readonly HistoryMessage[] | undefined;
};

/** The options of `printDo` and `printRun`. */
export type PrintOptions<Deps = unknown> = RunOptions<Deps> & {
  /** The program's own interface from `node:readline`, through which questions are then asked. */
  readline?: Readline | undefined;
};

/** The options of `resume` and `resumeStream`. A state holds no code, so what the Task had is given again. */
export type ResumeOptions<Deps = unknown, Output = string> = CommonOptions<Deps> & {
  output?: StandardSchema<Output> | undefined;
};

/** The last parameter of a method, which is required when `Deps` is. */
export type LastParameter<Deps, Options> = undefined extends Deps ? [options?: Options] : [options: Options];
