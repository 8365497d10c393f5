/** What a class or a value descends from. */
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { isOwn, isOwnFile } from "../source/known-names.ts";
import { basesOf, constantValue, declarationsNamedBy, isCallable, isClass, isObjectType } from "../source/nodes.ts";
import type { Context } from "../context.ts";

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
