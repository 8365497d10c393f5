/** `tool(...)`, in all its forms. */

import { notCompiled } from "../errors/tools.ts";
import { pausesOf } from "../spec/options.ts";
import { unwrap } from "../tools/compiled.ts";
import { type AnyFunction, DEFINITION, type ToolDefinition, validOptions, withOptions } from "../tools/definition.ts";
import { refuseDuringCall } from "../tools/guard.ts";
import { applyKitOptions } from "../tools/kit-options.ts";
import type { Tool } from "../tools/tool.ts";
import type { KitOptions, MethodName, ToolOptions } from "../tools/tool-options.ts";
import type { ToolList } from "../tools/types.ts";
import { ToolGroup } from "./group.ts";
import { definitionsOf, membersOf, toolFrom } from "./resolve.ts";
import { ToolSet } from "./tool-set.ts";

/** Tells the build that a function is already a tool. */
export interface ToolMark {
  readonly "~toolwright": true;
}

/** What `tool(fn)` returns: a tool that can still be called as `fn` is, with no option applied. */
export type ToolFunction<Fn extends AnyFunction = AnyFunction> = Fn & ToolMark;

/** What `tool({...})` returns: a decorator for a method of a `ToolKit`, in either decorator mode. */
export type ToolDecorator = (
  target: unknown,
  context: DecoratorContext | string,
  descriptor?: PropertyDescriptor,
) => void;

function isDecoratorCall(args: unknown[]): boolean {
  return args.length === 0 || typeof args[1] === "string" || "addInitializer" in Object(args[1]);
}

/** The tools of a list or a group, chosen by the names that they have now. */
function regroup(source: object, options: KitOptions): ToolDefinition[] {
  validOptions(options, "kit", "the group");
  const byName = new Map(new ToolSet(source).tools.map((each) => [each.name, each[DEFINITION]]));
  const define = (name: string): ToolDefinition => byName.get(name) as ToolDefinition;
  return applyKitOptions([options], { name: "the group", keys: [...byName.keys()], define });
}

/** Makes a tool of a function. `fn` is left alone, and its own options stand unless `options` replace them. */
export function tool<Fn extends AnyFunction>(fn: Fn, options?: ToolOptions): ToolFunction<Fn>;
/** Makes a copy of a `Tool` with other options. */
export function tool<Result>(source: Tool<Result>, options?: ToolOptions): Tool<Result>;
/** Chooses among the tools of a group or a list, and gives them a prefix or defaults. */
export function tool(group: ToolGroup | ToolList, options?: KitOptions): ToolGroup;
/** As a decorator, marks a method of a `ToolKit`. */
export function tool(target: unknown, context: DecoratorContext | string, descriptor?: PropertyDescriptor): void;
/** As a decorator with options, marks a method of a `ToolKit`. */
export function tool(options?: ToolOptions): ToolDecorator;
/** The same for options that are held in a variable, which the compiler would otherwise take for an instance. */
export function tool<Key extends keyof ToolOptions>(
  options: Pick<ToolOptions, Key> & ([Key] extends [never] ? never : unknown),
): ToolDecorator;
/** Makes tools of the public methods of an instance, or of the marked methods of a `ToolKit`. */
export function tool<Instance extends object>(
  instance: Instance,
  options?: KitOptions<MethodName<Instance>>,
): ToolGroup;
export function tool(...args: unknown[]): unknown {
  const [source, options] = args as [object, ToolOptions | undefined];
  if (isDecoratorCall(args)) {
    throw notCompiled(`The @tool decorator on "${options?.name ?? options ?? "a method"}"`);
  }
  const [target] = unwrap(source);
  const found = membersOf(target) ? regroup(source, options ?? {}) : definitionsOf(source, options);
  if (Array.isArray(found)) return new ToolGroup(found.map((each) => toolFrom({ ...each, wrapped: true })));

  const made = toolFrom({ ...withOptions(found, options), wrapped: true });
  if (typeof target !== "function") return made;
  const { name, owner, options: applied } = made[DEFINITION];
  const pauses = pausesOf(applied).length > 0;
  function callable(this: unknown, ...values: unknown[]): unknown {
    if (pauses) refuseDuringCall(name);
    return Reflect.apply(target as AnyFunction, owner ?? this, values);
  }
  return Object.defineProperties(callable, {
    name: { value: target.name },
    length: { value: target.length },
    [DEFINITION]: { value: made[DEFINITION] },
  });
}
