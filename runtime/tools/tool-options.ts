/** The types of the options that `runtime/spec/options.ts` checks. */
import type { DocFormat } from "../spec/options.ts";
import type { AnyDeps, HookOptions, RunContext, ToolArguments, ToolContext } from "./types.ts";

/** Seconds, or text such as `"500ms"` or `"2h"`. */
export type Duration = number | `${number}${"ms" | "s" | "m" | "h" | "d"}`;

/** Where cached results are kept: a Keyv instance, or a Keyv storage adapter such as `@keyv/redis`. */
export interface CacheStore {
  get(key: string): unknown;
  set(key: string, value: string, ttlMilliseconds?: number): unknown;
}

/** Whose messages a model may read: every error's, or those of errors of the listed classes. */
export type ShareErrors = boolean | readonly (abstract new (...args: never[]) => unknown)[];

/** The options that a tool takes, and that a kit takes as defaults for its tools. */
interface SharedOptions<Args = ToolArguments, Deps = AnyDeps> extends HookOptions<Args, Deps> {
  /** The style of the doc comment. The default, `"auto"`, reads all four. */
  docstringFormat?: DocFormat | undefined;
  /** Fails the build when a property that the model sees has no description. */
  requireParameterDescriptions?: boolean | undefined;
  /** Asks the provider for strict decoding, and turns the repair of arguments off. */
  strict?: boolean | undefined;
  /** Added to the system prompt. They replace the automatic instructions of a tool that pauses. */
  instructions?: string | undefined;
  /** `false` keeps the instructions, automatic ones too, out of the system prompt. */
  addInstructions?: boolean | undefined;
  /** Pauses until a person approves. A function decides for each call; if it throws, the call does not run. */
  requiresConfirmation?: boolean | ((args: Args, context: ToolContext<Deps>) => boolean | Promise<boolean>) | undefined;
  /** Pauses until a person supplies `userInputFields`, or every field. */
  requiresUserInput?: boolean | undefined;
  /** The fields that a person supplies. They are hidden from the model. Implies `requiresUserInput`. */
  userInputFields?: readonly string[] | undefined;
  /** Pauses so that the caller can supply the result. The function never runs. */
  externalExecution?: boolean | undefined;
  /** Gives the result to the user and to no model; `"also"` gives it to both. */
  showResult?: boolean | "also" | undefined;
  /** On success, this result is the run's answer. */
  stopAfterToolCall?: boolean | undefined;
  /** The call waits for those before it in its turn, and holds back those after it. */
  sequential?: boolean | undefined;
  /** How long a cached result lasts. One hour by default. */
  cacheTtl?: Duration | undefined;
  /** Who may share cached results. A cached tool that takes `ToolContext` must give it. */
  cacheScope?: string | ((context: ToolContext<Deps>) => string | Promise<string>) | undefined;
  /** Keeps cached results in this folder. */
  cacheDir?: string | undefined;
  /** Keeps cached results in this Keyv store. */
  cacheStore?: CacheStore | undefined;
  /** How often a call is repeated after a `RetryableError`. 5 by default. */
  maxRetries?: number | undefined;
  /** The limit for each attempt: 30 seconds by default, `Infinity` for none. */
  timeout?: Duration | undefined;
  /** Hides the tool until the provider's tool search finds it. */
  deferLoading?: boolean | undefined;
  /** Unless this returns `true` for a run, the tool is hidden from it and its calls are refused, approved ones too. */
  enabled?: ((context: RunContext<Deps>) => boolean | Promise<boolean>) | undefined;
  /** An answer that comes later than this after the pause is a denial. */
  expiresIn?: Duration | undefined;
  /** Lets the model read the message of every error, or of errors of these classes. */
  shareErrors?: ShareErrors | undefined;
  /** Says that the tool changes nothing. MCP's `readOnlyHint`. */
  readOnly?: boolean | undefined;
  /** Says that the tool may delete or overwrite. MCP's `destructiveHint`. */
  destructive?: boolean | undefined;
}

/** A value of `fixed`. A function is called for each call, and may be async. To fix a function, return it from one. */
type FixedValue<Deps = AnyDeps> =
  ((context: ToolContext<Deps>) => unknown) | string | number | boolean | bigint | object | null;

/** The options of one tool. */
export interface ToolOptions<Args = ToolArguments, Deps = AnyDeps> extends SharedOptions<Args, Deps> {
  /** What the model calls the tool. The function's name by default. */
  name?: string | undefined;
  /** What the model reads about the tool. The doc comment by default. */
  description?: string | undefined;
  /** A name for people, which an MCP host may show. */
  title?: string | undefined;
  /** Answers a repeated call from the cache. Not with a pause. */
  cacheResults?: boolean | undefined;
  /** Says that a repeat is harmless, so that every error and timeout is retried. */
  idempotent?: boolean | undefined;
  /** Offers only these properties, by paths such as `"items[].price"`. */
  pick?: readonly string[] | undefined;
  /** Leaves these optional properties out. A call that has one is refused. */
  omit?: readonly string[] | undefined;
  /** Hides properties from the model and supplies them, by path. */
  fixed?: { readonly [path: string]: FixedValue<Deps> } | undefined;
  /** Gives properties a description, by path. */
  describe?: { readonly [path: string]: string } | undefined;
}

/** The names of the methods of `Instance`. */
export type MethodName<Instance> = {
  [Key in keyof Instance]-?: NonNullable<Instance[Key]> extends (...args: never[]) => unknown ? Key : never;
}[keyof Instance] &
  string;

/** The options of a kit or an instance: which methods are tools, and defaults for their options. */
export interface KitOptions<Method extends string = string> extends SharedOptions {
  /** Only these methods are tools. */
  include?: readonly Method[] | undefined;
  /** Only these methods are tools, each with its own options. */
  methods?: { readonly [Key in Method]?: ToolOptions } | undefined;
  /** These methods are not tools. */
  exclude?: readonly Method[] | undefined;
  /** Put before each tool's name, as typed. */
  prefix?: string | undefined;
}
