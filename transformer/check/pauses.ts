/** Whether the tool behind a declaration pauses, as far as the build can tell. */
import { readFileSync } from "node:fs";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { isOwnFile } from "../source/known-names.ts";
import { constantValue, isCallable, isClass, lastName, unwrap } from "../source/nodes.ts";
import type { Context } from "../context.ts";
import { isMadeByUs, isToolKitClass, lineageOf } from "../find/lineage.ts";
import { isToolCall, markOf, PAUSE_WORD } from "../find/marks.ts";
import { optionsInCode, pauseOption, statesPause, type WrittenOptions } from "../find/written-options.ts";

/** Stands for the option of a tool whose declaration file does not show its options. */
export const UNSEEN = "unseen";

const MOST_ALIASES = 16;

/** The options that a direct subclass of `ToolKit` passes to `super`. */
export function superOptions({ compiler }: Context, node: Syntax): WrittenOptions {
  const body = listOf(node.members).find((member) => compiler.kind(member) === "Constructor" && member.body)?.body;
  const call = listOf(body?.statements).find(
    ({ expression }) => compiler.kind(expression?.expression) === "SuperKeyword",
  );
  return optionsInCode(compiler, call?.expression?.arguments?.[0], "kit");
}

/** The option, written on the declaration or on its class, that makes the tool pause. */
export function statedPause(context: Context, declaration: Syntax, aliases = 0): string | undefined {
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
  ].find((options) => options && statesPause(options));
  if (stated) return pauseOption(stated);
  const original = lastName(compiler, isWrapped ? value?.arguments?.[0] : value);
  return original && aliases < MOST_ALIASES ? pauseNamed(context, original, aliases + 1) : undefined;
}

/** The pause that a kit's constructor gives to all its tools. */
function kitPause(context: Context, member: Syntax): string | undefined {
  if (!isClass(context.compiler, member.parent) || !markOf(context, member)) return undefined;
  const lineage = lineageOf(context, member.parent);
  const direct = lineage[lineage.findIndex((each) => isToolKitClass(context, each)) - 1];
  return direct && pauseOption(superOptions(context, direct));
}

/** Whether the JavaScript beside a declaration file holds a compiled tool that pauses. */
function hasPausingCode({ pausingFiles }: Context, fileName: string): boolean {
  if (!pausingFiles.has(fileName)) {
    let code = "";
    try {
      code = readFileSync(fileName.replace(/\.d\.([cm]?)ts$/, ".$1js"), "utf8");
    } catch {
      // Types that are published apart from their code are no compiled tools.
    }
    pausingFiles.set(fileName, code.includes('"toolwright.') && PAUSE_WORD.test(code));
  }
  return pausingFiles.get(fileName) as boolean;
}

/** A declaration file has no decorators and no arguments of `tool(...)`, and its comments may have been stripped. */
function hidesPause(context: Context, declaration: Syntax): boolean {
  const { compiler } = context;
  const { fileName, isDeclarationFile, text } = declaration.getSourceFile();
  if (!isDeclarationFile || isOwnFile(context, fileName)) return false;
  if (!context.packageOf(fileName).usesToolwright || !hasPausingCode(context, fileName)) return false;
  const type = compiler.typeAt(declaration);
  if (!isCallable(compiler, type)) return false;
  const isInKit =
    isClass(compiler, declaration.parent) &&
    lineageOf(context, declaration.parent).some((each) => isToolKitClass(context, each));
  return isInKit || isMadeByUs(context, type) || !text.includes("/**");
}

/** The option that makes the tool at `declaration` pause when it is used apart from its kit, or `UNSEEN`. */
export function pauseAt(context: Context, declaration: Syntax, aliases = 0): string | undefined {
  return (
    statedPause(context, declaration, aliases) ??
    kitPause(context, declaration) ??
    (hidesPause(context, declaration) ? UNSEEN : undefined)
  );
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
