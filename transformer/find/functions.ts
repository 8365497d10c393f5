/** Functions with `@tool` in their doc comment. */
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Slot } from "../result.ts";
import { blockStartOf, constantValue, holderOf, isCallable, isFunctionValue, unwrap } from "../source/nodes.ts";
import { hasModifier, locationOf, spanOf } from "../source/text.ts";
import type { Finding, ToolRequest } from "./findings.ts";
import { isToolCall, markOf } from "./marks.ts";
import { trace } from "./trace.ts";
import { type Mark, NO_OPTIONS } from "./written-options.ts";

function found(context: Context, declaration: Syntax, slot: Slot): Finding {
  const { compiler } = context;
  const at = declaration.name ?? declaration;
  const isExport = compiler.kind(declaration) === "ExportAssignment";
  context.claimed.add(declaration);
  const subject: ToolRequest = {
    at,
    type: compiler.typeAt(isExport ? (declaration.expression as Syntax) : declaration),
    source: trace(compiler, declaration),
    declaration,
    isDeclaredHere: true,
    mark: markOf(context, declaration) as Mark,
    added: [],
    kitLayers: [],
    groups: [],
    listedAt: at,
    reports: "all",
  };
  return { emit: { slot, subject } };
}

export function findFunction(context: Context, node: Syntax): Finding | undefined {
  if (!markOf(context, node) || hasModifier(node, "declare") || !node.parent.statements) return undefined;
  const name = node.name?.text;
  if (name === undefined) {
    context.claimed.add(node);
    return { faults: [diagnose("unnamedTool", locationOf(node), {})] };
  }
  const blockStart = blockStartOf(context.compiler, node.parent);
  return found(context, node, { kind: "function", ...spanOf(node), name, blockStart });
}

export function findVariable(context: Context, node: Syntax): Finding | undefined {
  const { compiler } = context;
  const constant = constantValue(compiler, node);
  const name = compiler.kind(node.name) === "Identifier" ? node.name?.text : undefined;
  const statement = node.parent.parent;
  const mark = constant && name && compiler.kind(statement) === "VariableStatement" && markOf(context, node);
  if (!mark) return undefined;
  const value = unwrap(compiler, constant);
  const isWrapped = isToolCall(context, value);
  if (!isWrapped && !isCallable(compiler, compiler.typeAt(node))) return undefined;
  if (!isWrapped && (isFunctionValue(compiler, value) || compiler.kind(value) === "CallExpression")) {
    context.claimed.add(value);
    return found(context, node, { kind: "variable", ...spanOf(statement), name });
  }
  context.claimed.add(node);
  if (isWrapped && mark.options === NO_OPTIONS) return undefined;
  return { faults: [diagnose("tagOnAlias", locationOf(node.name as Syntax), { name })] };
}

/** A function expression that no variable or member holds, such as one that is returned or is a default export. */
export function findFunctionValue(context: Context, node: Syntax): Finding | undefined {
  const { compiler } = context;
  const holder = holderOf(compiler, node);
  const kind = compiler.kind(holder);
  if (!isFunctionValue(compiler, node) || context.claimed.has(node)) return undefined;
  if (/^(Variable|Property)(Declaration|Assignment)$/.test(kind)) return undefined;
  const marked = [node, ...(kind === "ExportAssignment" ? [holder] : [])].find((each) => markOf(context, each));
  if (!marked) return undefined;
  context.claimed.add(node);
  return found(context, marked, { kind: "define", ...spanOf(node), key: "tool" });
}
