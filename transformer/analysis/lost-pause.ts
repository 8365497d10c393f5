/** Finds tools that would run a pausing tool's code without its pause. */
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { constantValue, isClass, lastName, unwrap } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import { type Compiled, compileTool, type ToolRequest, withFault } from "./compile-tool.ts";
import type { Context } from "./context.ts";
import { isToolCall, markOf } from "./marks.ts";
import type { Diagnostic } from "./result.ts";
import { optionsInCode, pauseOption, statesPause, type WrittenOptions } from "./written-options.ts";

const MOST_ALIASES = 16;

/** The option that makes the tool at `declaration` pause. */
export function pauseAt(context: Context, declaration: Syntax, aliases = 0): string | undefined {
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

function pauseNamed(context: Context, name: Syntax, aliases = 0): string | undefined {
  const { compiler } = context;
  const entity = compiler.entityAt(name);
  const isPlatform = (file: string): boolean =>
    file.includes("/node_modules/@types/") || compiler.isStandardLibrary(file);
  if (!entity || compiler.filesOf(entity).some(isPlatform)) return undefined;
  return compiler
    .declarationsOf(entity)
    .map((declaration) => pauseAt(context, declaration, aliases))
    .find((option) => option);
}

/** The names that `code` calls, binds or passes to a call. */
export function namesUsedIn({ compiler, usedNames }: Context, code: Syntax): Syntax[] {
  const known = usedNames.get(code);
  if (known) return known;
  const names: Syntax[] = [];
  // A long chain of operators is a tree too deep to recurse over.
  const pending = [code];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (compiler.kind(node) === "CallExpression") {
      const callee = unwrap(compiler, node.expression as Syntax);
      const called = lastName(compiler, callee)?.text ?? "";
      const passed = /^(tool|toolsOf|addTools|removeTools)$/.test(called) ? [] : listOf(node.arguments);
      for (const used of [/^(call|apply|bind)$/.test(called) ? callee.expression : callee, ...passed]) {
        const name = used && lastName(compiler, unwrap(compiler, used));
        if (name) names.push(name);
      }
    }
    node.forEachChild((child) => void pending.push(child));
  }
  usedNames.set(code, names.reverse());
  return names;
}

export const lostPause = (at: Syntax, tool: string, relation: string, original: string, option: string): Diagnostic =>
  diagnose("lostPause", locationOf(at), { tool, relation, original, option });

/** `own` are the options written for this tool itself, as opposed to those of a function that it was made from. */
function findLostPause(
  context: Context,
  request: ToolRequest,
  tool: string,
  own: WrittenOptions,
): Diagnostic | undefined {
  const { at, source, defaults } = request;
  if (statesPause(own) || statesPause(defaults)) return undefined;
  for (const original of source.holders.slice(source.exact)) {
    const option = pauseAt(context, original);
    if (option) return lostPause(at, tool, "is a copy of", original.name?.text ?? tool, option);
  }
  if (source.ending !== "call" && (source.ending !== "function" || statesPause(request.options))) return undefined;
  for (const name of namesUsedIn(context, source.end)) {
    const option = pauseNamed(context, name);
    if (option) return lostPause(name, tool, "wraps", name.text ?? "", option);
  }
  return undefined;
}

/** Compiles a tool, and refuses it if it loses a pause. */
export function compileGuarded(context: Context, request: ToolRequest, own: WrittenOptions): Compiled {
  const compiled = compileTool(context, request);
  return withFault(compiled, own.faults.length > 0 ? undefined : findLostPause(context, request, compiled.name, own));
}
