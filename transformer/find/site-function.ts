/** A function written in `tool(...)` or in a tool list. */
import type { Refusal, ToolSpec } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { TOOL_FAULTS } from "../diagnostics/tool-faults.ts";
import { holderOf, isClass } from "../source/nodes.ts";
import { excerpt, hasModifier, locationOf } from "../source/text.ts";
import { accept, compileTool, refusal, type ToolRequest } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { compileGuarded } from "../check/lost-pause.ts";
import { firstMark, markOf } from "./marks.ts";
import type { Diagnostic } from "../result.ts";
import { signatureHolders, type Trace, trace } from "./trace.ts";
import { mergeOptions, NO_OPTIONS, type WrittenOptions } from "./written-options.ts";

export interface Site {
  expression: Syntax;
  type: Type;
  options: WrittenOptions;
  /** The `tool(...)` call, where there is one. */
  call: Syntax | undefined;
}

export function refuseSite({ diagnostics }: Context, fault: Diagnostic): Refusal {
  diagnostics.push(fault);
  return refusal(fault);
}

/** Whether the function behind a type is in the project's source, and has no `@tool`. */
export function isUnmarkedSource(context: Context, type: Type): boolean {
  const holders = signatureHolders(context.compiler, type);
  return !!holders.at(-1)?.body && !firstMark(context, holders);
}

const isMember = ({ compiler }: Context, node: Syntax): boolean =>
  /^(Method|Property)(Declaration|Assignment)$/.test(compiler.kind(node));

function losesThis({ compiler }: Context, { end, isCopy }: Trace): boolean {
  if (isCopy || compiler.kind(end) !== "MethodDeclaration") return false;
  return (isClass(compiler, end.parent) && !hasModifier(end, "static")) || /\bthis\b/.test(end.body?.getText() ?? "");
}

/** The options of `tool(marked, options)` can ask more of a function than its own tag did. */
function checkAddedOptions(context: Context, request: ToolRequest, marked: WrittenOptions): void {
  const key = ({ code, fileName, start }: Diagnostic): string => `${code} ${start} ${fileName}`;
  const known = new Set(compileTool(context, { ...request, options: marked }).faults.map(key));
  const compiled = compileTool(context, request);
  accept(context, { ...compiled, faults: compiled.faults.filter((fault) => !known.has(key(fault))) });
}

/** The spec to wrap the function with, or nothing when it carries its own. */
export function compileFunctionSite(context: Context, site: Site): ToolSpec | Refusal | undefined {
  const { compiler } = context;
  const { expression, type, call } = site;
  const source = trace(compiler, expression);
  const name = source.end.name?.text ?? excerpt(expression);
  if (losesThis(context, source))
    return refuseSite(context, diagnose("unboundMethod", locationOf(expression), { name }));
  if (source.ending === "unknown" && isUnmarkedSource(context, type)) {
    return refuseSite(context, diagnose("indirectValue", locationOf(expression), { name: excerpt(expression) }));
  }
  // A member's spec is on its object, so the function alone is a copy.
  const member = source.holders.findIndex(
    (holder) => isMember(context, holder) && (isClass(compiler, holder.parent) || markOf(context, holder)),
  );
  if (member >= 0) source.exact = Math.min(source.exact, member);
  const own = firstMark(context, source.holders.slice(0, source.exact));
  const mark = firstMark(context, [...source.holders, ...signatureHolders(compiler, type)]);
  const isVisible = !!compiler.signaturesOf(type)[0]?.declaration?.body || source.ending === "function";
  const hasOwnSpec = isVisible && (source.ending === "unknown" ? mark : own);

  const variable = call && holderOf(compiler, call);
  if (variable && /^(Variable|Property)/.test(compiler.kind(variable)) && !hasOwnSpec) {
    // `/** Doc. */ const name = tool(() => {})`: the variable speaks for a function that has no name or comment.
    const isInline = source.holders.length <= 1 && source.end.pos >= expression.pos && source.end.end <= expression.end;
    source.holders.splice(isInline ? source.exact++ : source.holders.length, 0, variable);
  }
  const { tag = NO_OPTIONS, options: marked = NO_OPTIONS } = mark ?? {};
  const options = mergeOptions(marked, site.options);
  const at = source.end === expression ? (expression.name ?? expression) : expression;
  const request = { at, type, source, tag, options, defaults: NO_OPTIONS };
  if (hasOwnSpec) {
    if (site.options !== NO_OPTIONS) checkAddedOptions(context, request, marked);
    return undefined;
  }
  const compiled = compileGuarded(context, request, mergeOptions(own?.options ?? NO_OPTIONS, site.options));
  // Code that the build cannot see may carry a spec of its own, so its faults wait for the runtime.
  const isCertain = (fault: Diagnostic): boolean =>
    isVisible ||
    site.options.faults.includes(fault) ||
    fault.code === TOOL_FAULTS.lostPause.code ||
    fault.code === TOOL_FAULTS.unseenPause.code;
  return accept(context, { ...compiled, faults: compiled.faults.filter(isCertain) });
}
