/** A tool as plain data. It is all that passes between two copies of toolwright, so fields may only be added. */
import { ToolwrightError } from "../errors/classes.ts";
import { checkOptions, type OptionPlace } from "../spec/options.ts";
import type { JsonSchema, Shape, ToolSpec } from "../spec/spec.ts";
import type { StandardSchema } from "./standard-schema.ts";
import type { ToolOptions } from "./tool-options.ts";
import type { HookOptions, ToolArguments, ToolContext } from "./types.ts";

/** On a `Tool` and on what `tool(fn)` returns: its definition. */
export const DEFINITION = Symbol.for("toolwright.definition");

export type AnyFunction = (...args: never[]) => unknown;

export interface ToolDefinition {
  name: string;
  description: string;
  /** Every field, those that a person supplies too. */
  schema: JsonSchema;
  /** What the decoder checks. */
  shape: Shape;
  /** A library's schema, which has the last word on arguments that the decoder has passed. */
  validator?: StandardSchema | undefined;
  options: ToolOptions;
  /** Hooks add up where other options replace each other. The outermost come first. */
  hooks: readonly HookOptions[];
  /** The user's function and its `this`, which together identify the tool. */
  target: AnyFunction;
  owner?: object | undefined;
  /** The key of `target` on `owner`. */
  method?: string | undefined;
  /** Absent from a tool made at run time, whose `target` takes `(args, context)`. */
  spec?: ToolSpec | undefined;
  takesContext?: boolean | undefined;
  /** The instructions of the kits that the tool belongs to. */
  kitInstructions?: readonly string[] | undefined;
  /** Set when `tool(...)` made this from another tool. */
  wrapped?: boolean | undefined;
}

/** Calls the user's function with `args` laid out as its parameters. */
export function invoke(definition: ToolDefinition, args: ToolArguments, makeContext: () => ToolContext): unknown {
  const { target, owner, spec } = definition;
  if (!spec) return Reflect.apply(target, owner, [args, makeContext()]);
  const has = (key: string): boolean => Object.hasOwn(args, key);
  const read = (key: string): unknown => (has(key) ? args[key] : undefined);
  const values = spec.parameters.map((source) => {
    if (typeof source === "string") return [read(source)];
    if ("rest" in source) return read(source.rest) ?? [];
    if ("pick" in source) return [Object.fromEntries(source.pick.filter(has).map((key) => [key, args[key]]))];
    return ["all" in source ? args : source.inject === "signal" ? makeContext().signal : makeContext()];
  });
  return Reflect.apply(target, owner, ([] as unknown[]).concat(...values));
}

export function definitionFromSpec(spec: ToolSpec, target: AnyFunction): ToolDefinition {
  const { name, description, schema, options = {} } = spec;
  return { name, description, schema, shape: spec, options: options as ToolOptions, hooks: [], target, spec };
}

/** Throws unless `options` are valid. Returns them without those set to `undefined`, which must not replace others. */
export function validOptions<Options extends object>(options: Options, place: OptionPlace, owner: string): Options {
  const faults = checkOptions(options, place);
  if (faults.length > 0) throw optionError(owner, faults.map((fault) => fault.message).join(" "));
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

export const optionError = (owner: string, message: string): ToolwrightError =>
  new ToolwrightError("invalid-option", `Invalid options for "${owner}": ${message}`);

/** The hook options among `options`, as a list of none or one. */
export function hooksIn({ toolHooks, preHook, postHook }: HookOptions): HookOptions[] {
  return toolHooks || preHook || postHook ? [{ toolHooks, preHook, postHook }] : [];
}

/** `over` laid on `under`. A cache location replaces the other kind, and "no input" drops the fields for it. */
export function mergeOptions(under: ToolOptions, over: ToolOptions): ToolOptions {
  const { cacheDir, cacheStore, ...elsewhere } = under;
  const merged: ToolOptions = { ...(over.cacheDir || over.cacheStore ? elsewhere : under), ...over };
  if (over.requiresUserInput === false) delete merged.userInputFields;
  return merged;
}

/** `base` with `overrides` laid over its options. */
export function withOptions(base: ToolDefinition, overrides: ToolOptions = {}): ToolDefinition {
  const options = validOptions(overrides, "tool", overrides.name ?? base.name);
  return {
    ...base,
    name: options.name ?? base.name,
    description: options.description ?? base.description,
    options: mergeOptions(base.options, options),
    hooks: [...hooksIn(options), ...base.hooks],
  };
}
