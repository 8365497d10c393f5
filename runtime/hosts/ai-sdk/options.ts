/** The options of `toAiSdkTools`, and the types that it reads from its tools. */
import type { Tool as AiSdkTool } from "ai";
import type { Claims } from "../../policies/claims.ts";
import type { HostOptions } from "../../policies/policy.ts";
import type { ToolContext } from "../../tools/types.ts";

/** The options of `toAiSdkTools`. */
export interface AiSdkToolsOptions<Deps = unknown> extends HostOptions<Deps> {
  /** For tools that take a `ToolContext`. */
  deps?: Deps;
  /** Gets each result that `showResult` gives to the user, with the SDK's id of the call. */
  onShow?: ((text: string, call: { name: string; callId: string }) => unknown) | undefined;
  /** Where approvals are spent. By default, in a folder that the processes of one machine share. */
  claims?: Claims | undefined;
}

/** A function that takes the `deps` of a parameter, so that the needs of many join in an intersection. */
type NeedOf<Parameter> = 0 extends 1 & Parameter
  ? never
  : Parameter extends ToolContext<infer Deps>
    ? (deps: 0 extends 1 & Deps ? unknown : Deps) => void
    : never;

type NeedsOfFunction<Fn> = Fn extends (...args: infer Args) => unknown
  ? { [Index in keyof Args]-?: NeedOf<Args[Index]> }[number]
  : never;

type NeedsOfOne<Source> = Source extends (...args: never) => unknown
  ? NeedsOfFunction<Source>
  : NeedsOfFunction<Source[keyof Source]>;

type NeedsOf<Source> = Source extends readonly (infer Item)[] ? NeedsOfOne<Item> : NeedsOfOne<Source>;

/** What the functions and methods of `Source` declare in their `ToolContext`. */
export type DepsOf<Source> = [NeedsOf<Source>] extends [(deps: infer Deps) => void] ? Deps : unknown;

/** The options are required when the tools need `deps`. */
export type OptionsParameter<Needed, Deps> = undefined extends Needed
  ? [options?: AiSdkToolsOptions<Deps>]
  : [options: AiSdkToolsOptions<Deps> & { deps: Deps }];

/** A record keeps its keys. */
export type AiSdkTools<Source> =
  Source extends Record<string, object> ? { -readonly [Key in keyof Source]: AiSdkTool } : Record<string, AiSdkTool>;
