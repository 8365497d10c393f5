/** A tool as plain data. It is all that passes between two copies of toolwright, so fields may only be added. */
import { optionError } from "../errors/tools.ts";
import { withOwnOptions } from "../spec/merge.ts";
import { checkOptions, type OptionPlace } from "../spec/options.ts";
import type { JsonSchema, Refusal, Shape, ToolSpec } from "../spec/spec.ts";
import type { StandardSchema } from "./standard-schema.ts";
import type { ToolOptions } from "./tool-options.ts";
import type { HookOptions, ToolArguments, ToolContext } from "./types.ts";

/** On a `Tool` and on what `tool(fn)` returns: its definition. */
export const DEFINITION = Symbol.for("toolwright.definition");

export type AnyFunction = (...args: never[]) => unknown;

/** One layer's hooks. Those of a kit or a group are `shared`: they serve many tools, and may read any argument. */
export type HookLayer = HookOptions & { shared?: true };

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
  /** Set when `options.requiresConfirmation` is a default of a kit or a group, and so may read any argument. */
  sharedConfirmation?: true;
  /** Hooks add up where other options replace each other. The outermost come first. */
  hooks: readonly HookLayer[];
  /** The user's function and its `this`, which together identify the tool. */
  target: AnyFunction;
  owner?: object | undefined;
  /** The key of `target` on `owner`. */
  method?: string | undefined;
  /** Absent from a tool made at run time, whose `target` takes `(args, context)`. */
  spec?: ToolSpec | undefined;
  /** For an MCP tool with an output schema: a `target` that gives the data, where its own gives the text. */
  structured?: { schema: JsonSchema; target: AnyFunction } | undefined;
  takesContext?: boolean | undefined;
  /** The instructions of the kits that the tool belongs to. */
  kitInstructions?: readonly string[] | undefined;
  /** Set when `tool(...)` made this from another tool. */
  wrapped?: boolean | undefined;
}

/** Calls the user's function with `args` and its `fixed` values. With `fixed`, the result is a promise. */
export function invoke(definition: ToolDefinition, args: ToolArguments, makeContext: () => ToolContext): unknown {
  if (!definition.options.fixed) return apply(definition, args, makeContext);
  return import("./fixed.ts")
    .then(({ withFixed }) => withFixed(definition, args, makeContext()))
    .then((complete) => apply(definition, complete.args, makeContext));
}

/** Lays `args` out as the function's parameters. */
function apply(definition: ToolDefinition, args: ToolArguments, makeContext: () => ToolContext): unknown {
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

/** Throws unless `options` are valid. Returns them without those set to `undefined`. */
export function validOptions<Options extends object>(options: Options, place: OptionPlace, owner: string): Options {
  const faults = checkOptions(options, place);
  if (faults.length > 0) throw optionError(owner, faults.map((fault) => fault.message).join(" "));
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

/** The hook options among `options`, as a list of none or one. */
export function hooksIn({ toolHooks, preHook, postHook }: HookOptions): HookOptions[] {
  return toolHooks || preHook || postHook ? [{ toolHooks, preHook, postHook }] : [];
}

/** `base` with options that are written for it alone. */
export function withOptions(base: ToolDefinition, options: ToolOptions = {}): ToolDefinition {
  validOptions(options, "tool", options.name ?? base.name);
  const definition = withOwnOptions(base, options);
  definition.hooks = [...hooksIn(options), ...base.hooks];
  if (options.requiresConfirmation !== undefined) delete definition.sharedConfirmation;
  return definition;
}

/**
 * `own` with the schema that the build made where `pick`, `omit`, `fixed` or `describe` were given. That schema serves
 * only if it was read from the same source: a declaration file may have lost the bounds and the defaults.
 */
export function narrowedAt(own: ToolDefinition, site: ToolSpec | Refusal | undefined): ToolDefinition {
  if (!site || "error" in site || !site.narrowed || site.origin !== own.spec?.origin) return own;
  return { ...own, schema: site.schema, shape: site, spec: site };
}
