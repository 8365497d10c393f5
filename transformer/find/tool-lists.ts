/** The values that are written where toolwright takes tools. */
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { platformName } from "../source/known-names.ts";
import { isCallable, isObjectType, presentMembers, unwrap } from "../source/nodes.ts";
import { excerpt, locationOf, spanOf } from "../source/text.ts";
import type { Context } from "../context.ts";
import { isMadeByUs } from "./lineage.ts";
import { compileFunctionSite, isUnmarkedSource } from "./site-function.ts";
import { compileObjectSite, isUnmarkedObject, originOf } from "./site-object.ts";
import { signatureHolders } from "./trace.ts";
import { optionsInCode } from "./written-options.ts";

/** The expressions whose values a list may hold: its elements, and each side of a choice. */
export function entriesOf(context: Context, written: Syntax): Syntax[] {
  const { compiler } = context;
  const node = unwrap(compiler, written);
  const all = (...nodes: (Syntax | undefined)[]): Syntax[] =>
    nodes.flatMap((each) => (each ? entriesOf(context, each) : []));
  switch (compiler.kind(node)) {
    case "ArrayLiteralExpression":
      return listOf(node.elements).flatMap((element) => all(element));
    case "SpreadElement":
      return all(node.expression);
    case "ConditionalExpression":
      return all(node.whenTrue, node.whenFalse);
    case "BinaryExpression":
      return /^(\|\||\?\?)$/.test(node.operatorToken?.getText() ?? "") ? all(node.left, node.right) : all(node.right);
    default:
      return [written];
  }
}

/** The types that a value may be, or may hold as a list. */
export function typesIn(context: Context, type: Type, levels = 3): { type: Type; isListed: boolean }[] {
  const { compiler } = context;
  return presentMembers(compiler, type).flatMap((member): ReturnType<typeof typesIn> => {
    const isList = compiler.typeKind(member) === "tuple" || /^(Array|Set)$/.test(platformName(context, member) ?? "");
    if (!isList) return isObjectType(compiler, member) ? [{ type: member, isListed: false }] : [];
    const items = levels > 0 ? compiler.typeArgumentsOf(member) : [];
    return items.flatMap((item) => typesIn(context, item, levels - 1)).map((each) => ({ ...each, isListed: true }));
  });
}

/** An assertion can narrow what is exposed, but one to `any` hides nothing from the build. */
export function typeOfEntry({ compiler }: Context, expression: Syntax): Type {
  const type = compiler.typeAt(expression);
  return /^(any|never|unknown)$/.test(compiler.typeKind(type)) ? compiler.typeAt(unwrap(compiler, expression)) : type;
}

function reportIndirect(context: Context, expression: Syntax, types: readonly Type[]): void {
  const { compiler } = context;
  const names = types.flatMap((type) => {
    if (isMadeByUs(context, type)) return [];
    if (!isCallable(compiler, type)) {
      return isUnmarkedObject(context, type, expression) ? (originOf(context, type).name ?? excerpt(expression)) : [];
    }
    return isUnmarkedSource(context, type)
      ? (signatureHolders(compiler, type)[0]?.name?.text ?? excerpt(expression))
      : [];
  });
  for (const name of names.sort())
    context.diagnostics.push(diagnose("indirectValue", locationOf(expression), { name }));
}

/** `call` is the `tool(...)` that the value is the first argument of. */
export function analyzeEntry(context: Context, expression: Syntax, call?: Syntax): void {
  const { compiler } = context;
  const found = typesIn(context, typeOfEntry(context, expression));
  const [only] = found;
  if (!only) return;
  if (found.length > 1 || only.isListed) {
    reportIndirect(
      context,
      expression,
      found.map(({ type }) => type),
    );
    return;
  }
  const { type } = only;
  const isFunction = isCallable(compiler, type);
  if (isMadeByUs(context, type) || platformName(context, type)) return;
  if (!isFunction && compiler.isConstructor(type)) {
    context.diagnostics.push(diagnose("classAsTool", locationOf(expression), { name: excerpt(expression) }));
    return;
  }
  const options = optionsInCode(compiler, call?.arguments?.[1], isFunction ? "tool" : "kit");
  const spec = (isFunction ? compileFunctionSite : compileObjectSite)(context, { expression, type, options, call });
  const shorthand = compiler.kind(expression.parent) === "ShorthandPropertyAssignment";
  if (spec) context.edits.push({ kind: "site", ...spanOf(expression), json: JSON.stringify(spec), shorthand });
}
