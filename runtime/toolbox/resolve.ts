/** Turns whatever stands in a tool list into tools. */
import type { KitSpec, ToolSpec } from "../spec/spec.ts";
import { accepted, notATool, parseSpec, unwrap } from "../tools/compiled.ts";
import { type AnyFunction, definitionFromSpec, type ToolDefinition } from "../tools/definition.ts";
import { kitDefinitions, ownDefinition } from "../tools/kit.ts";
import type { KitOptions } from "../tools/tool-options.ts";
import type { ToolSource } from "../tools/types.ts";
import { BoundTool } from "./bound-tool.ts";

/** On a `ToolGroup`: its tools. */
export const GROUP = Symbol.for("toolwright.group");

/** The sources in a list or a group, or `undefined` for a single source. */
export const membersOf = (source: unknown): readonly ToolSource[] | undefined =>
  Array.isArray(source) ? source : (source as { [GROUP]?: ToolSource[] } | undefined)?.[GROUP];

/** The definition of a function or a `Tool`, or the definitions of a kit, to which `kitOptions` then apply. */
export function definitionsOf(source: unknown, kitOptions?: KitOptions): ToolDefinition | ToolDefinition[] {
  const [target, siteJson] = unwrap(source) as [object, string?];
  if (Object(target) !== target || target instanceof Promise) throw notATool(target);
  const own = ownDefinition(target);
  if (own) return own;
  const site = siteJson ? parseSpec<ToolSpec | KitSpec>(siteJson) : undefined;
  if (typeof target === "function" && site && !("methods" in site)) {
    return definitionFromSpec(accepted(site), target as AnyFunction);
  }
  return kitDefinitions(target, site && "parameters" in site ? undefined : site, kitOptions);
}

/** Every tool of `source`, in order, repeats included. Throws on anything that is not a compiled, valid tool. */
export function resolveTools(source: ToolSource, tools: BoundTool[] = []): BoundTool[] {
  const [target] = unwrap(source);
  const members = membersOf(target);
  if (members) for (const member of members) resolveTools(member, tools);
  else if (target instanceof BoundTool) tools.push(target);
  else {
    const found = definitionsOf(source);
    if (Array.isArray(found)) for (const definition of found) tools.push(new BoundTool(definition));
    else tools.push(new BoundTool(found));
  }
  return tools;
}
