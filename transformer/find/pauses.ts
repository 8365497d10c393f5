/** Whether the tool behind a declaration pauses, where its source says so. */
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { constantValue, isClass, lastName, memberNamed, unwrap } from "../source/nodes.ts";
import { hasModifier, locationOf } from "../source/text.ts";
import { constructorOptions, lineageOf } from "./lineage.ts";
import { isToolCall, markOf } from "./marks.ts";
import { mayStatePause, NO_OPTIONS, optionsInCode, pauseOption } from "./written-options.ts";

const MAX_ALIASES = 16;

/** The option, written on the declaration or on its class, that makes the tool pause. */
function statedPause(context: Context, declaration: Syntax, aliases = 0): string | undefined {
  const { compiler } = context;
  const isMember = isClass(compiler, declaration.parent) && !isClass(compiler, declaration);
  if (!declaration.parameters && !declaration.initializer) return undefined;
  const constant = constantValue(compiler, declaration);
  const value = constant && unwrap(compiler, constant);
  const isWrapped = isToolCall(context, value);
  const stated = [
    markOf(context, declaration)?.options,
    isWrapped ? optionsInCode(compiler, value?.arguments?.[1], "tool") : undefined,
    isMember && !declaration.name?.text?.startsWith("_") ? markOf(context, declaration.parent)?.options : undefined,
  ].find((options) => options && mayStatePause(options));
  if (stated) return pauseOption(stated);
  const original = lastName(compiler, isWrapped ? value?.arguments?.[0] : value);
  return original && aliases < MAX_ALIASES ? pauseNamed(context, original, aliases + 1) : undefined;
}

/** The option that makes the tool at `declaration` pause, one from its kit's constructor included. */
export function pauseAt(context: Context, declaration: Syntax, aliases = 0): string | undefined {
  const stated = statedPause(context, declaration, aliases);
  if (stated || !isClass(context.compiler, declaration.parent) || !markOf(context, declaration)) return stated;
  return pauseOption(constructorOptions(context, lineageOf(context, declaration.parent)));
}

export function pauseNamed(context: Context, name: Syntax, aliases = 0): string | undefined {
  const { compiler } = context;
  const entity = compiler.entityAt(name);
  const isPlatform = (file: string): boolean =>
    file.includes("/node_modules/@types/") || compiler.isStandardLibrary(file);
  if (!entity || compiler.filesOf(entity).some(isPlatform)) return undefined;
  // A method that calls another of its own kit is under that kit's pause too.
  const isOwnMember = /^(This|Super)Keyword$/.test(compiler.kind(name.parent.expression));
  return compiler
    .declarationsOf(entity)
    .map((declaration) => (isOwnMember ? statedPause : pauseAt)(context, declaration, aliases))
    .find((option) => option);
}

/** The members of a class that override a pausing tool and do not restate its pause. No guard would run in those. */
export function lostOverrides(context: Context, [node, ...bases]: readonly Syntax[]): Map<string, Diagnostic> {
  const lost = new Map<string, Diagnostic>();
  const isRestated = (each: Syntax): boolean => mayStatePause(markOf(context, each)?.options ?? NO_OPTIONS);
  for (const member of bases.length > 0 ? listOf(node?.members) : []) {
    const tool = member.name?.text;
    if (tool === undefined || hasModifier(member, "static")) continue;
    const base = bases.find((each) => memberNamed(each, tool));
    const option = base && statedPause(context, memberNamed(base, tool) as Syntax);
    if (!option || isRestated(member) || isRestated(member.parent)) continue;
    const values = { tool, relation: "overrides", original: `${base.name?.text}.${tool}`, option };
    lost.set(tool, diagnose("lostPause", locationOf(member.name as Syntax), values));
  }
  return lost;
}
