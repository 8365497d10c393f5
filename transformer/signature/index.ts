/** The third phase: a function's types, with what its comment says of them, become schemas. */
import type { Layer } from "../../runtime/spec/merge.ts";
import { userFields, withoutFields } from "../../runtime/spec/model-view.ts";
import { type Shape, SPEC_VERSION, type ToolSpec, type TypeSpec } from "../../runtime/spec/spec.ts";
import type { ToolComment } from "../comments/tool-comment.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { type Context, isForeignFile } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Candidate } from "../find/findings.ts";
import { NO_OPTIONS } from "../find/written-options.ts";
import type { Diagnostic, ListedTool } from "../result.ts";
import { examplesOf } from "../schema/examples.ts";
import { leftOutOf, readWritten, shapeOf, startReading } from "../schema/index.ts";
import { pathFilter } from "../schema/paths.ts";
import type { Reading } from "../schema/reading.ts";
import { readReturns } from "../schema/returns/index.ts";
import { tagHidingParameter } from "../schema/tags.ts";
import { warnIfLarge } from "../schema/warnings.ts";
import { allowsUndefined } from "../source/nodes.ts";
import { excerpt, locationOf } from "../source/text.ts";
import { computedDefaults } from "./computed-defaults.ts";
import { unpickedHolder } from "./fixed.ts";
import { type Input, readInput } from "./input-schema.ts";
import { spreadable } from "./layout.ts";
import type { Overload } from "./overloads.ts";
import { applyEntries, requireDescriptions } from "./parameter-docs.ts";
import { depsOf, type Parameter, parametersOf } from "./parameters.ts";
import { applyPaths } from "./paths.ts";
import type { InputReading } from "./read-parameter.ts";

export interface ToolTypes {
  /** The fields of the spec that come from types. */
  fields: Shape &
    Pick<
      ToolSpec,
      "parameters" | "fixed" | "deps" | "returns" | "yields" | "void" | "examples" | "computed" | "defaults"
    >;
  /** The input with the places of its properties, for the checks. */
  root: Input["root"];
  leftOut: ListedTool["leftOut"];
  faults: Diagnostic[];
}

function newReading(context: Context, tool: string): Reading {
  const reading = startReading(context, tool, []);
  reading.isForeignFile = (fileName) => isForeignFile(context, fileName);
  return reading;
}

function readParameters(
  context: Context,
  { at, own, isBroken }: Candidate,
  tool: string,
  parameters: readonly Parameter[],
): Input & InputReading {
  const { pick, omit, fixed = {} }: Layer = isBroken ? {} : own.values;
  const paths = Object.keys(fixed);
  const pickAndFixed = pick && [...pick, ...paths.filter((path) => unpickedHolder(path, pick))];
  const spread = spreadable(context.compiler, parameters);
  for (;;) {
    const filter = pathFilter({ pick: pickAndFixed, omit, fixed: paths });
    const state = { reading: newReading(context, tool), filter, at };
    const input = readInput(state, parameters, spread);
    if ("root" in input) return { ...input, ...state };
    spread.delete(input.notPlain);
  }
}

export function readTypes(
  context: Context,
  candidate: Candidate,
  { signature, implemented }: Overload,
  comment: ToolComment,
): ToolTypes {
  const { values, own, isBroken, source } = candidate;
  const parameters = parametersOf(context, signature, implemented);
  for (const parameter of parameters.filter(({ optional }) => optional)) {
    parameter.hiddenBy = tagHidingParameter(context, parameter, comment.doc);
  }
  const input = readParameters(context, candidate, comment.name, parameters);
  const { reading, root } = input;
  const isRequired = !!(values.requireParameterDescriptions ?? context.options.requireParameterDescriptions);
  if (comment.doc) applyEntries(reading, input, parameters, comment.doc, isRequired);
  const fixed = applyPaths(input, root, isBroken ? NO_OPTIONS : own);
  if (isRequired && !isBroken) {
    requireDescriptions(reading, withoutFields(root, userFields(root, values)), comment.text, comment.format);
  }
  const needsDeps = depsOf(context, parameters).some((deps) => !allowsUndefined(context.compiler, deps));
  const shape = shapeOf(reading, root);
  warnIfLarge(reading, shape.schema, candidate.at);
  const fields: ToolTypes["fields"] = {
    ...shape,
    ...examplesOf(shape, comment.doc?.tags),
    ...readReturns(context, signature, implemented, source.ending === "call" ? source.end : undefined),
    parameters: input.sources,
    ...computedDefaults(root, parameters),
    ...(fixed.size > 0 && { fixed: Object.fromEntries(fixed) }),
    ...(needsDeps && { deps: true }),
  };
  return { fields, root, leftOut: leftOutOf(reading), faults: reading.faults };
}

/** `call` is that of `schemaOf<T>()`. */
export function readTypeArgument(context: Context, call: Syntax): { spec: TypeSpec; faults: Diagnostic[] } {
  const written = call.typeArguments?.[0];
  if (!written)
    return { spec: { v: SPEC_VERSION, schema: {} }, faults: [diagnose("noTypeArgument", locationOf(call), {})] };
  const reading = newReading(context, excerpt(call));
  const place = { path: "", at: written, level: 0, inferred: false };
  const shape = shapeOf(reading, readWritten(reading, context.compiler.typeAt(written), written, place));
  return { spec: { v: SPEC_VERSION, ...shape }, faults: reading.faults };
}
