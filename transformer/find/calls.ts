/** The calls and properties through which a program hands tools and types to toolwright. */
import { SPEC_VERSION } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { readWritten, shapeOf, startReading } from "../schema/index.ts";
import { isOwn } from "../source/known-names.ts";
import { holderOf, isObjectType, presentMembers } from "../source/nodes.ts";
import { excerpt, locationOf, spanOf } from "../source/text.ts";
import { firstError, refusal } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { checkDeps, depsOfAgent } from "../check/deps.ts";
import { guardDefinedTool } from "../check/lost-pause.ts";
import { ownNameOf } from "./marks.ts";
import type { Diagnostic } from "../result.ts";
import { analyzeEntry, entriesOf } from "./tool-lists.ts";

function analyzeList(context: Context, list: Syntax | undefined, deps?: Type): void {
  for (const expression of list ? entriesOf(context, list) : []) {
    analyzeEntry(context, expression);
    if (deps) checkDeps(context, expression, deps);
  }
}

function analyzeSchemaOf(context: Context, call: Syntax): void {
  if (call.arguments?.length) return;
  const written = call.typeArguments?.[0];
  const faults: Diagnostic[] = written ? [] : [diagnose("noTypeArgument", locationOf(call), {})];
  const reading = startReading(context, excerpt(call), faults);
  const place = { path: "", at: written ?? call, level: 0, inferred: false };
  const shape = written && shapeOf(reading, readWritten(reading, context.compiler.typeAt(written), written, place));
  const error = firstError(faults);
  context.diagnostics.push(...faults);
  const json = JSON.stringify(error ? refusal(error) : { v: SPEC_VERSION, ...shape });
  context.edits.push({ kind: "argument", ...spanOf(call), json });
}

export function analyzeCall(context: Context, call: Syntax): void {
  const first = call.arguments?.[0];
  switch (ownNameOf(context, call.expression)) {
    case "tool":
      if (!first || context.compiler.kind(call.parent) === "Decorator") return;
      for (const expression of entriesOf(context, first)) analyzeEntry(context, expression, call);
      return;
    case "addTools": {
      const agent = call.expression?.expression;
      for (const list of listOf(call.arguments)) analyzeList(context, list, agent && depsOfAgent(context, agent));
      return;
    }
    case "toolsOf":
    case "serveMcp":
    case "toAiSdkTools":
      analyzeList(context, first);
      return;
    case "defineTool":
      if (first) guardDefinedTool(context, first);
      return;
    case "schemaOf":
      analyzeSchemaOf(context, call);
  }
}

/** A property named `tools`, which counts when its object stands where toolwright asks for one. */
export function analyzeToolsProperty(context: Context, property: Syntax): void {
  const { compiler } = context;
  const expected = compiler.expectedTypeAt(property.parent);
  const isOurs = (type: Type): boolean =>
    isObjectType(compiler, type) &&
    compiler.propertiesOf(type).some(({ entity }) => entity.name === "tools" && isOwn(context, entity));
  if (!expected || !presentMembers(compiler, expected).some(isOurs)) return;
  const holder = holderOf(compiler, property.parent);
  const deps =
    compiler.kind(holder) === "NewExpression" && holder.typeArguments ? depsOfAgent(context, holder) : undefined;
  analyzeList(context, property.initializer ?? property.name, deps);
}
