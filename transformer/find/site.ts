/** A site is a value that is written in `tool(...)` or in a tool list. */
import type { Type } from "../compiler/port.ts";
import type { SourceFile, Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import type { Diagnostic, Slot } from "../result.ts";
import { spanOf } from "../source/text.ts";
import { type Finding, refusal } from "./findings.ts";
import type { WrittenOptions } from "./written-options.ts";

export interface Site {
  expression: Syntax;
  type: Type;
  options: WrittenOptions;
  /** The `tool(...)` call, where there is one. */
  call: Syntax | undefined;
  /** Set when a layer around the site needs all its tools, also those that the site leaves as they are. */
  wantsAll: boolean;
}

export const slotAround = ({ compiler }: Context, expression: Syntax): Slot => ({
  kind: "site",
  ...spanOf(expression),
  shorthand: compiler.kind(expression.parent) === "ShorthandPropertyAssignment",
});

export const refuseSite = (context: Context, { expression }: Site, fault: Diagnostic): Finding => ({
  emit: { slot: slotAround(context, expression), subject: refusal(fault) },
  faults: [fault],
});

const mentioning = new WeakMap<SourceFile, boolean>();

/** A package in a workspace can use toolwright without naming it in its own manifest. */
export function mentionsToolwright(file: SourceFile): boolean {
  const mentions = mentioning.get(file) ?? /["']toolwright["'/]|[\s*]@tool\b/.test(file.text);
  mentioning.set(file, mentions);
  return mentions;
}

/** Whether what a declaration stands for may be a compiled tool, which shows only at run time. */
export function mayBeCompiled({ packageOf, fileName, compiler }: Context, declaration: Syntax): boolean {
  const file = declaration.getSourceFile();
  if (compiler.isStandardLibrary(file.fileName)) return false;
  const home = packageOf(file.fileName);
  return !!home.usesToolwright || home === packageOf(fileName) || mentionsToolwright(file);
}
