/** Where a function that may pause gets the check that runtime/tools/guard.ts answers. */
import { PAUSE_OPTIONS } from "../../runtime/spec/options.ts";
import type { ToolSpec } from "../../runtime/spec/spec.ts";
import type { Compiler } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import type { Candidate } from "../find/findings.ts";
import { markOf, NO_MARK } from "../find/marks.ts";
import { trace } from "../find/trace.ts";
import { COMPUTED, mayStatePause, NO_OPTIONS, pauseOption, type WrittenOptions } from "../find/written-options.ts";
import type { Edit } from "../result.ts";
import { allowsUndefined, blockStartOf, isClass, isFunctionValue, unwrap } from "../source/nodes.ts";
import { hasModifier, spanOf } from "../source/text.ts";

/** Whether `options` pause whatever their expressions come to. */
function surelyPauses(compiler: Compiler, { values, expressions }: WrittenOptions): boolean {
  const isFunction = (name: string): boolean => trace(compiler, expressions.get(name) as Syntax).ending === "function";
  return PAUSE_OPTIONS.some((name) => values[name] && (values[name] !== COMPUTED || isFunction(name)));
}

const isInstanceMember = (compiler: Compiler, declaration: Syntax | undefined): declaration is Syntax =>
  !!declaration && isClass(compiler, declaration.parent) && !hasModifier(declaration, "static");

/** The check for the function that `declaration` is or holds. `values` are its arguments. */
function checkIn({ compiler }: Context, declaration: Syntax, isMethod: boolean, values: string[]): Edit[] {
  const check = { kind: "check", isMethod, json: JSON.stringify(values) } as const;
  const written = declaration.body ? undefined : (declaration.initializer ?? declaration.expression);
  const value = written && unwrap(compiler, written);
  const body = (value && isFunctionValue(compiler, value) ? value : declaration).body;
  if (body?.statements) return [{ ...check, ...spanOf(body), form: "block", blockStart: blockStartOf(compiler, body) }];
  if (body) return [{ ...check, ...spanOf(body), form: "expression" }];
  if (!written || allowsUndefined(compiler, compiler.typeAt(written))) return [];
  return [{ ...check, ...spanOf(written), form: "value" }];
}

function checksOf(context: Context, candidate: Candidate, spec: ToolSpec): Edit[] {
  const { compiler, fileName } = context;
  const { declaration, isDeclaredHere, mark, source, own, defaults, method } = candidate;
  const isMethod = isInstanceMember(compiler, declaration);
  const name = method ?? (isMethod ? declaration.name?.text : undefined) ?? spec.name;
  if (declaration && isDeclaredHere) {
    const classTag = (isMethod && markOf(context, declaration.parent)?.tag) || NO_OPTIONS;
    const stated = mayStatePause(mark.options) ? mark.options : classTag;
    if (surelyPauses(compiler, stated)) return checkIn(context, declaration, false, [name]);
    // A constructor, a subclass or `tool(instance, options)` can give any method a pause, from any file.
    return isMethod ? checkIn(context, declaration, true, [name]) : [];
  }

  // The function has no mark, so it is guarded only where this file both declares it and makes it pause.
  const pausing = mayStatePause(own) ? own : defaults;
  const isHere = (node: Syntax): boolean => node.getSourceFile().fileName === fileName;
  if (isMethod) return isHere(declaration) && pauseOption(pausing) ? checkIn(context, declaration, true, [name]) : [];
  const isFree =
    source.ending === "function" && !source.isCopy && !source.holders.some((each) => isClass(compiler, each.parent));
  if (!isFree || mark !== NO_MARK || !isHere(source.end) || !surelyPauses(compiler, pausing)) return [];
  return checkIn(context, source.end, false, [spec.name, spec.origin]);
}

/** The edits that guard one tool. A function that several tools are made of gets the same edits from each. */
export function guardEdits(context: Context, candidate: Candidate, spec: ToolSpec): Edit[] {
  const { compiler, fileName } = context;
  const { own, defaults } = candidate;
  const checks = checksOf(context, candidate, spec);
  // A subclass's tag gives a pause to methods whose checks are in another file.
  const mayPause = pauseOption(defaults) || (checks.length > 0 && (own.open || pauseOption(own)));
  if (!mayPause) return checks;
  const blockStart = blockStartOf(compiler, compiler.file(fileName) as Syntax);
  return [...checks, { kind: "pauses", start: blockStart, end: blockStart, blockStart, json: "true" }];
}

/** Whether a method may have no check in its code. A module's function is left alone, as a whole program shares it. */
export function isGuardedAtRunTime({ compiler }: Context, { declaration, isDeclaredHere }: Candidate): boolean {
  if (!declaration || /^(Function|Variable)Declaration$|^Other$/.test(compiler.kind(declaration))) return false;
  const isOnObject = compiler.kind(declaration.parent) === "ObjectLiteralExpression";
  return !isDeclaredHere || isOnObject;
}
