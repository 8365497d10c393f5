/** What a class or a value descends from. */
import type { Layer } from "../../runtime/spec/merge.ts";
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { isOwn, isOwnFile } from "../source/known-names.ts";
import { basesOf, constantValue, declarationsNamedBy, isCallable, isClass, isObjectType } from "../source/nodes.ts";
import { markOf } from "./marks.ts";
import { NO_OPTIONS, optionsInCode, storedOptions, type WrittenOptions } from "./written-options.ts";

/** Whether a value is what `tool`, `defineTool` or another part of toolwright made, or a `ToolKit`. */
export function isMadeByUs(context: Context, type: Type): boolean {
  const { compiler } = context;
  // What `tool(fn)` returns is an intersection, so a plain function needs no look at its properties.
  if (!isObjectType(compiler, type) || (compiler.typeKind(type) === "object" && isCallable(compiler, type)))
    return false;
  return compiler.propertiesOf(type).some(({ entity }) => isOwn(context, entity));
}

export const isToolKitClass = (context: Context, node: Syntax): boolean =>
  node.name?.text === "ToolKit" && isOwnFile(context, node.getSourceFile().fileName);

/** A class and the classes that it extends, nearest first. */
export function lineageOf({ compiler }: Context, node: Syntax): Syntax[] {
  const lineage = new Set([node]);
  for (const each of lineage) {
    const declarations = declarationsNamedBy(compiler, basesOf(each)[0]?.expression);
    const base = declarations.map((one) => constantValue(compiler, one) ?? one).find((one) => isClass(compiler, one));
    if (base) lineage.add(base);
  }
  return [...lineage];
}

/** The options that reach `ToolKit` through a class's constructors. `creation` is the `new`, where that is known. */
export function constructorOptions(context: Context, lineage: readonly Syntax[], creation?: Syntax): WrittenOptions {
  const { compiler } = context;
  const depth = lineage.findIndex((each) => isToolKitClass(context, each));
  if (depth < 0) return NO_OPTIONS;
  const passed = new Map<Syntax, Syntax | undefined>();
  let values = creation && listOf(creation.arguments);
  for (const { members } of lineage.slice(0, depth)) {
    const own = listOf(members).find((member) => compiler.kind(member) === "Constructor" && member.body);
    if (!own) continue;
    for (const [index, parameter] of values ? listOf(own.parameters).entries() : []) {
      passed.set(parameter, values?.[index] ?? parameter.initializer);
    }
    const calls = listOf(own.body?.statements).map(({ expression }) => expression);
    values = listOf(calls.find((call) => compiler.kind(call?.expression) === "SuperKeyword")?.arguments);
  }
  return optionsInCode(compiler, values?.[0], "kit", passed);
}

/** The tags of classes as their specs store them, the furthest first. Their faults are reported where they stand. */
export const storedTags = (context: Context, classes: readonly Syntax[]): WrittenOptions[] =>
  classes.toReversed().flatMap((each) => {
    const tag = markOf(context, each)?.tag;
    return tag ? { ...tag, values: (storedOptions(tag).options ?? {}) as Layer, faults: [] } : [];
  });
