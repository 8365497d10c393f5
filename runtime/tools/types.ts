/** The public types of what a tool and its hooks are given. */

/** A number that the schema calls an integer. Any `number` is assignable to it. */
export type Int = number & { readonly __toolwrightInt?: never };

/** A parameter of this type is filled in by the runtime, and hidden from the model. */
export interface ToolContext<Deps = unknown> {
  /** Aborts when the attempt times out or the run is aborted. */
  readonly signal: AbortSignal;
  /** What the run was given as `deps`. The model never sees it. */
  readonly deps: Deps;
  readonly runId: string;
  /** Unique to this call, and the same across its retries and resumes, so it serves as an idempotency key. */
  readonly callId: string;
}

/** What is known of a run before any call. */
export type RunContext<Deps = unknown> = Omit<ToolContext<Deps>, "callId">;

/** A call's checked arguments, by the property names of the tool's schema. */
// biome-ignore lint/suspicious/noExplicitAny: types do not know parameter names, and `unknown` would force a cast in every callback
export type ToolArguments = Record<string, any>;

/** The `deps` of a callback that does not say what it expects. */
// biome-ignore lint/suspicious/noExplicitAny: lets a callback read `deps`, or declare its own `ToolContext<Deps>`
export type AnyDeps = any;

/** What a `before` hook is given. */
export interface HookCall<Args = ToolArguments, Deps = AnyDeps> {
  name: string;
  args: Args;
  context: ToolContext<Deps>;
}

/** What an `after` hook is given. */
export interface HookResult<Args = ToolArguments, Deps = AnyDeps> extends HookCall<Args, Deps> {
  result: unknown;
}

/** Hooks run once a call, whatever the number of attempts, and on cache hits too. They may be async. */
export interface ToolHooks<Args = ToolArguments, Deps = AnyDeps> {
  /** Vetoes the call by throwing, or by returning `false`. */
  before?(call: HookCall<Args, Deps>): unknown;
  /** Runs on success. Anything but `undefined` replaces the result. If it throws, the model never sees the result. */
  after?(call: HookResult<Args, Deps>): unknown;
}

/** The hook options of a tool, a kit or an Agent. */
export interface HookOptions<Args = ToolArguments, Deps = AnyDeps> {
  toolHooks?: ToolHooks<Args, Deps> | undefined;
  /** Short for `toolHooks.before`. */
  preHook?: ToolHooks<Args, Deps>["before"];
  /** Short for `toolHooks.after`. */
  postHook?: ToolHooks<Args, Deps>["after"];
}

/** The answer to a paused call. `args` replace all of the arguments that were shown. */
export type Answer =
  | { approve: true; args?: Record<string, unknown> | undefined }
  | { deny: string }
  | { input: Record<string, unknown> }
  | { result: unknown }
  | { error: string };

/** A function, an instance, a kit, a `Tool`, or a list of them. */
export type ToolSource = object;

/**
 * The tuple makes the compiler read a list that is written in place as a tuple. For an array it would compare each tool
 * with every other, which takes seconds when there are hundreds.
 */
export type ToolList = readonly ToolSource[] | readonly [ToolSource];
