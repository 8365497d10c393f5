/** Functions with `@tool` in their doc comment. */
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { constantValue, holderOf, isCallable, isFunctionValue, unwrap } from "../source/nodes.ts";
import { hasModifier, locationOf, spanOf } from "../source/text.ts";
import { accept } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { compileGuarded } from "../check/lost-pause.ts";
import { isToolCall, type Mark, markOf } from "./marks.ts";
import { trace } from "./trace.ts";
import { NO_OPTIONS } from "./written-options.ts";

function specOf(context: Context, declaration: Syntax, { tag, options }: Mark): string {
  const { compiler } = context;
  const at = declaration.name ?? declaration;
  const type = compiler.typeAt(
    compiler.kind(declaration) === "ExportAssignment" ? (declaration.expression as Syntax) : declaration,
  );
  const request = { at, type, source: trace(compiler, declaration), tag, options, defaults: NO_OPTIONS };
  context.claimed.add(declaration);
  return JSON.stringify(accept(context, compileGuarded(context, request, options)));
}

/** Where a block's statements begin, after its directives. */
function blockStartOf({ compiler }: Context, block: Syntax): number {
  for (const statement of block.statements ?? []) {
    const isDirective =
      compiler.kind(statement) === "ExpressionStatement" && compiler.kind(statement.expression) === "StringLiteral";
    if (!isDirective) return statement.pos;
  }
  return block.end;
}

export function analyzeFunction(context: Context, node: Syntax): void {
  const mark = markOf(context, node);
  if (!mark || hasModifier(node, "declare") || !node.parent.statements) return;
  const name = node.name?.text;
  if (name === undefined) {
    context.claimed.add(node);
    context.diagnostics.push(diagnose("unnamedTool", locationOf(node), {}));
    return;
  }
  const json = specOf(context, node, mark);
  const blockStart = blockStartOf(context, node.parent);
  // Each of a function's overloads can have the tag.
  const isRepeat =
    json.startsWith('{"v":1,"error"') &&
    context.edits.some((edit) => edit.kind === "function" && edit.name === name && edit.blockStart === blockStart);
  if (!isRepeat) context.edits.push({ kind: "function", ...spanOf(node), name, json, blockStart });
}

export function analyzeVariable(context: Context, node: Syntax): void {
  const { compiler } = context;
  const constant = constantValue(compiler, node);
  const name = compiler.kind(node.name) === "Identifier" ? node.name?.text : undefined;
  const statement = node.parent.parent;
  const mark = constant && name && compiler.kind(statement) === "VariableStatement" && markOf(context, node);
  if (!mark) return;
  const value = unwrap(compiler, constant);
  const isWrapped = isToolCall(context, value);
  if (!isWrapped && !isCallable(compiler, compiler.typeAt(node))) return;
  if (!isWrapped && (isFunctionValue(compiler, value) || compiler.kind(value) === "CallExpression")) {
    context.claimed.add(value);
    context.edits.push({ kind: "variable", ...spanOf(statement), name, json: specOf(context, node, mark) });
    return;
  }
  context.claimed.add(node);
  if (isWrapped && mark.options === NO_OPTIONS) return;
  context.diagnostics.push(diagnose("tagOnAlias", locationOf(node.name as Syntax), { name }));
}

/** A function expression that no variable or member holds, such as one that is returned or is a default export. */
export function analyzeFunctionValue(context: Context, node: Syntax): void {
  const { compiler } = context;
  const holder = holderOf(compiler, node);
  const kind = compiler.kind(holder);
  if (!isFunctionValue(compiler, node) || context.claimed.has(node)) return;
  if (/^(Variable|Property)(Declaration|Assignment)$/.test(kind)) return;
  const marked = [node, ...(kind === "ExportAssignment" ? [holder] : [])].find((each) => markOf(context, each));
  if (!marked) return;
  context.claimed.add(node);
  context.edits.push({
    kind: "define",
    ...spanOf(node),
    key: "tool",
    json: specOf(context, marked, markOf(context, marked) as Mark),
  });
}
