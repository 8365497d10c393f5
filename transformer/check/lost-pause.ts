/** Finds tools that would run a pausing tool's code without its pause. */
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { lastName, unwrap } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import { type Compiled, compileTool, type ToolRequest, withFault } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { pauseAt, pauseNamed, UNSEEN } from "./pauses.ts";
import type { Diagnostic } from "../result.ts";
import { trace } from "../find/trace.ts";
import { optionsInCode, statesPause, type WrittenOptions } from "../find/written-options.ts";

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
  diagnose(option === UNSEEN ? "unseenPause" : "lostPause", locationOf(at), { tool, relation, original, option });

function findWrapped(context: Context, tool: string, names: readonly Syntax[]): Diagnostic | undefined {
  for (const name of names) {
    const option = pauseNamed(context, name);
    if (option) return lostPause(name, tool, "wraps", name.text ?? "", option);
  }
  return undefined;
}

/** `config` is the argument of `defineTool`, whose `run` may be a wrapper too. */
export function guardDefinedTool(context: Context, config: Syntax): void {
  const { compiler } = context;
  const run = listOf(unwrap(compiler, config).properties).find(({ name }) => name?.text === "run");
  const options = optionsInCode(compiler, config, "tool");
  if (!run || statesPause(options)) return;
  const value = run.body ? run : (run.initializer ?? (run.name as Syntax));
  const named = lastName(compiler, value);
  const names = [...(named ? [named] : []), ...namesUsedIn(context, trace(compiler, value).end)];
  const fault = findWrapped(context, String(options.values.name ?? "defineTool"), names);
  if (fault) context.diagnostics.push(fault);
}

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
  return findWrapped(context, tool, namesUsedIn(context, source.end));
}

/** Compiles a tool, and refuses it if it loses a pause. */
export function compileGuarded(context: Context, request: ToolRequest, own: WrittenOptions): Compiled {
  const compiled = compileTool(context, request);
  return withFault(compiled, own.faults.length > 0 ? undefined : findLostPause(context, request, compiled.name, own));
}
