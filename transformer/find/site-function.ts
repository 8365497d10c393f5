/** A function written in `tool(...)` or in a tool list. */
import { narrowingOf } from "../../runtime/spec/merge.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Slot } from "../result.ts";
import { holderOf, isClass, isInside, isMember, unwrap } from "../source/nodes.ts";
import { excerpt, hasModifier, locationOf, spanOf } from "../source/text.ts";
import type { Finding, ToolRequest } from "./findings.ts";
import { firstMark, markOf, NO_MARK } from "./marks.ts";
import { mayBeCompiled, refuseSite, type Site, slotAround } from "./site.ts";
import { signatureHolders, type Trace, trace } from "./trace.ts";
import { NO_OPTIONS } from "./written-options.ts";

/** Whether the function behind a type has no spec: it is the project's and has no `@tool`, or is another package's. */
export function isUnmarkedSource(context: Context, type: Type): boolean {
  const holders = signatureHolders(context.compiler, type);
  const declaration = holders.at(-1);
  if (declaration?.body) return !firstMark(context, holders);
  // A function type may stand for a marked function of the user's, and a declared function only for itself.
  return context.compiler.kind(declaration) === "FunctionDeclaration" && !mayBeCompiled(context, declaration as Syntax);
}

/** Whether a function is a method that is known to need its object. */
function needsOwner({ compiler }: Context, { end, isCopy }: Trace): boolean {
  if (isCopy || compiler.kind(end) !== "MethodDeclaration") return false;
  return (isClass(compiler, end.parent) && !hasModifier(end, "static")) || /\bthis\b/.test(end.body?.getText() ?? "");
}

/** For `object.method`, the slot that binds it. A module's function needs none, nor does one that ignores `this`. */
function ownerSlot(context: Context, expression: Syntax, source: Trace): Slot | undefined {
  const { compiler } = context;
  const access = unwrap(compiler, expression);
  const key = compiler.kind(access) === "PropertyAccessExpression" ? access.name : access.argumentExpression;
  const isPlainKey = compiler.kind(key) === (access.name ? "Identifier" : "StringLiteral");
  if (!isPlainKey || compiler.kind(access.expression) === "SuperKeyword") return undefined;
  const isOfModule = /^(Function|Variable)Declaration$/.test(compiler.kind(source.end));
  const isUnseen = source.ending !== "function" && !source.isCopy && !isOfModule;
  if (!isUnseen && !needsOwner(context, source)) return undefined;
  return { kind: "owner", ...spanOf(access.expression as Syntax), method: key?.text as string };
}

/** Whether a method's class may have options for it, which the method alone would lose. */
function belongsToKit(context: Context, { end }: Trace): boolean {
  if (end.getSourceFile().isDeclarationFile) return mayBeCompiled(context, end);
  return !!(markOf(context, end) ?? markOf(context, end.parent));
}

/** `request` with the options of the `tool(fn, options)` at a site. Its function has a spec already. */
export function withSiteOptions(context: Context, request: ToolRequest, { expression, options }: Site): Finding {
  const changed = { ...request, added: [...request.added, options], listedAt: expression, reports: request };
  if (!narrowingOf(options.values)) return { others: [changed] };
  return { emit: { slot: slotAround(context, expression), subject: changed } };
}

/** `/** Doc. *\/ const name = tool(() => {})`: the variable speaks for a function that has no name or comment. */
function addVariable({ compiler }: Context, source: Trace, { call, expression }: Site): void {
  const variable = call && holderOf(compiler, call);
  if (!variable || !/^(Variable|Property)/.test(compiler.kind(variable))) return;
  if (source.holders.length <= 1 && isInside(source.end, expression))
    source.holders.splice(source.exact++, 0, variable);
  else source.holders.push(variable);
}

export function findFunctionSite(context: Context, site: Site): Finding {
  const { compiler } = context;
  const { expression, type, options } = site;
  const source = trace(compiler, expression);
  const at = source.end === expression ? (expression.name ?? expression) : expression;
  const declaration = compiler.signaturesOf(type)[0]?.declaration;
  const bound = ownerSlot(context, expression, source);
  const refuse = (fault: "unboundMethod" | "indirectValue", name: string): Finding =>
    refuseSite(context, site, diagnose(fault, locationOf(expression), { name }));
  if (needsOwner(context, source) && (!bound || belongsToKit(context, source))) {
    return refuse("unboundMethod", source.end.name?.text ?? excerpt(expression));
  }
  if (source.ending === "unknown" && declaration?.body && isUnmarkedSource(context, type)) {
    return refuse("indirectValue", excerpt(expression));
  }

  // A member's spec is on its object, so the function alone is a copy.
  const member = source.holders.findIndex(
    (holder) => isMember(compiler, holder) && (isClass(compiler, holder.parent) || markOf(context, holder)),
  );
  if (member >= 0) source.exact = Math.min(source.exact, member);
  const own = firstMark(context, source.holders.slice(0, source.exact));
  const mark = firstMark(context, [...source.holders, ...signatureHolders(compiler, type)]);
  const isVisible = !!declaration?.body || source.ending === "function";
  const request: ToolRequest = {
    at,
    type,
    source,
    mark: mark ?? NO_MARK,
    added: [],
    kitLayers: [],
    groups: [],
    reports: "none",
  };
  if (isVisible && (source.ending === "unknown" ? mark : own)) {
    if (options !== NO_OPTIONS) return withSiteOptions(context, request, site);
    return site.wantsAll ? { others: [request] } : {};
  }

  addVariable(context, source, site);
  // A parameter or a `let` can hold any function, a marked one too.
  const isReplaceable =
    source.ending === "unknown" && /^(Parameter|VariableDeclaration)$/.test(compiler.kind(source.end));
  const isCertain =
    isVisible ||
    (!!declaration && !mayBeCompiled(context, declaration) && !isReplaceable) ||
    isUnmarkedSource(context, type);
  const subject: ToolRequest = {
    ...request,
    declaration: bound && source.end,
    isMarkBorrowed: !own,
    added: [options],
    listedAt: at,
    reports: isCertain ? "all" : "options",
  };
  return { emit: { slot: bound ?? slotAround(context, expression), subject } };
}
