/** Turns whatever stands in a tool list into tools. */

import { notATool } from "../errors/tools.ts";
import type { KitSpec, ToolSpec } from "../spec/spec.ts";
import { accepted, parseSpec, unwrap } from "../tools/compiled.ts";
import { type AnyFunction, definitionFromSpec, narrowedAt, type ToolDefinition } from "../tools/definition.ts";
import { guardMethod } from "../tools/guard.ts";
import { kitDefinitions, ownDefinition } from "../tools/kit.ts";
import type { KitOptions } from "../tools/tool-options.ts";
import type { ToolSource } from "../tools/types.ts";
import { BoundTool } from "./bound-tool.ts";

/** On a `ToolGroup`: its tools. */
export const GROUP = Symbol.for("toolwright.group");

/** On a group whose tools change: given a `ToolSet` that holds them, it makes a function that brings that up to date. */
export const FOLLOW = Symbol.for("toolwright.follow");

/** The sources in a list or a group, or `undefined` for a single source. */
export const membersOf = (source: unknown): readonly ToolSource[] | undefined =>
  Array.isArray(source) ? source : (source as { [GROUP]?: ToolSource[] } | undefined)?.[GROUP];

/** The definition of a function or a `Tool`, or the definitions of a kit, to which `kitOptions` then apply. */
export function definitionsOf(source: unknown, kitOptions?: KitOptions): ToolDefinition | ToolDefinition[] {
  const [target, siteJson, binding] = unwrap(source);
  if (Object(target) !== target || target instanceof Promise) throw notATool(target);
  const site = siteJson ? parseSpec<ToolSpec | KitSpec>(siteJson) : undefined;
  const toolSite = site && "methods" in site ? undefined : site;
  const own = ownDefinition(target as object);
  if (own) return narrowedAt(own, toolSite);
  if (typeof target === "function" && toolSite) {
    return { ...definitionFromSpec(accepted(toolSite), target as AnyFunction), ...binding };
  }
  return kitDefinitions(target as object, site && "parameters" in site ? undefined : site, kitOptions);
}

/** Checks a definition, and has its method guard itself if it pauses. */
export function toolFrom(definition: ToolDefinition): BoundTool {
  const tool = new BoundTool(definition);
  guardMethod(definition);
  return tool;
}

/** Every tool of `source`, in order, repeats included. Throws on anything that is not a compiled, valid tool. */
export function resolveTools(source: ToolSource, tools: BoundTool[] = [], changing?: object[]): BoundTool[] {
  const [target] = unwrap(source);
  const members = membersOf(target);
  if (members && FOLLOW in (target as object)) changing?.push(target as object);
  if (members) for (const member of members) resolveTools(member, tools, changing);
  else if (target instanceof BoundTool) tools.push(target);
  else {
    const found = definitionsOf(source);
    for (const definition of Array.isArray(found) ? found : [found]) tools.push(toolFrom(definition));
  }
  return tools;
}
