/**
 * Finds tools whose own code names a tool that pauses. The guard would refuse the call at run time, so this is the early
 * warning, and the only one on a host without `AsyncLocalStorage`.
 */
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { type Candidate, layersOverMark } from "../find/findings.ts";
import { pauseAt, pauseNamed } from "../find/pauses.ts";
import { trace } from "../find/trace.ts";
import { mayStatePause, optionsInCode } from "../find/written-options.ts";
import type { Diagnostic } from "../result.ts";
import { lastName, unwrap } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";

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

function checkNames(context: Context, tool: string, names: readonly Syntax[]): Diagnostic[] {
  for (const name of names) {
    const option = pauseNamed(context, name);
    const original = name.text ?? "";
    if (option) return [diagnose("lostPause", locationOf(name), { tool, relation: "wraps", original, option })];
  }
  return [];
}

/** `config` is the argument of `defineTool`, whose `run` may be a wrapper too. */
export function checkDefinedTool(context: Context, config: Syntax): Diagnostic[] {
  const { compiler } = context;
  const options = optionsInCode(compiler, config, "tool");
  const run = options.expressions.get("run");
  if (!run || mayStatePause(options)) return [];
  const named = lastName(compiler, run);
  const names = [...(named ? [named] : []), ...namesUsedIn(context, trace(compiler, run).end)];
  return checkNames(context, options.values.name ?? "defineTool", names);
}

export function checkLostPause(context: Context, candidate: Candidate, tool: string): Diagnostic[] {
  const { at, source, mark, isMarkBorrowed, own, defaults } = candidate;
  const restating = [defaults, ...layersOverMark(candidate), ...(isMarkBorrowed ? [] : [mark.options])];
  if (restating.some(mayStatePause)) return [];
  for (const holder of source.holders.slice(source.exact)) {
    const option = pauseAt(context, holder);
    const original = holder.name?.text ?? tool;
    if (option) return [diagnose("lostPause", locationOf(at), { tool, relation: "is a copy of", original, option })];
  }
  const hasCode = source.ending === "call" || (source.ending === "function" && !mayStatePause(own));
  return hasCode ? checkNames(context, tool, namesUsedIn(context, source.end)) : [];
}
