/** One function, its comment and its options become a `ToolSpec`. */
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { userFields, withoutFields } from "../../runtime/spec/model-view.ts";
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { type DocFormat, type LiteralOptions, TOOL_NAME } from "../../runtime/spec/options.ts";
import { type JsonSchema, type Refusal, SPEC_VERSION, type ToolSpec } from "../../runtime/spec/spec.ts";
import { fitStrict } from "../../runtime/spec/strict.ts";
import type { Signature, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { signatureHolders, type Trace } from "../find/trace.ts";
import { mayGive, type WrittenOptions } from "../find/written-options.ts";
import type { Diagnostic, ListedTool } from "../result.ts";
import { FIELD } from "../schema/draft.ts";
import { shapeOf, startReading } from "../schema/index.ts";
import type { Reading } from "../schema/reading.ts";
import { readReturns } from "../schema/returns/index.ts";
import { type Doc, docCommentOf, docOf } from "../source/comments.ts";
import { documentedAncestor } from "../source/inherited.ts";
import { allowsUndefined, isFunctionValue } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import { type Input, readInput } from "./input-schema.ts";
import { applyEntries, requireDescriptions } from "./parameter-docs.ts";
import { depsOf, parametersOf } from "./parameters.ts";

export interface ToolRequest {
  /** A method's name. A function takes that of the declaration whose comment describes it. */
  method?: string;
  at: Syntax;
  type: Type;
  source: Trace;
  /** Those of the doc tag, which the spec stores. */
  tag: WrittenOptions;
  /** All that apply to this tool alone, and those of its kit. */
  options: WrittenOptions;
  defaults: WrittenOptions;
}

export interface Compiled {
  name: string;
  /** Absent when any fault is an error. */
  listed: ListedTool | undefined;
  spec: ToolSpec | Refusal;
  faults: Diagnostic[];
}

export const firstError = (faults: readonly Diagnostic[]): Diagnostic | undefined =>
  faults.find(({ severity }) => severity === "error");

export const refusal = ({ message }: Diagnostic): Refusal => ({ v: SPEC_VERSION, error: message });

/** Options that the spec's other fields hold, or that only the build reads. */
const SPENT = /^(name|description|docstringFormat|requireParameterDescriptions)$/;

export function storedOptions(values: LiteralOptions): { options?: LiteralOptions } {
  const entries = Object.entries(values).filter(([name]) => !SPENT.test(name));
  return entries.length > 0 ? { options: Object.fromEntries(entries) } : {};
}

function originOf({ packageOf, origins }: Context, node: Syntax): string {
  const { fileName } = node.getSourceFile();
  if (!origins.has(fileName)) {
    const { name, folder } = packageOf(fileName);
    const path = folder ? fileName.slice(folder.length) : posix.basename(fileName);
    origins.set(fileName, createHash("sha256").update(`${name}:${path}`).digest("base64url").slice(0, 11));
  }
  return origins.get(fileName) as string;
}

const isInsideFunction = (node: Syntax | undefined): boolean =>
  !!node && (!!node.parameters || isInsideFunction(node.parent));

/** A function with a declared type is documented by its own parameter names, and typed by the declaration. */
function signatureFor({ compiler }: Context, { type, source }: ToolRequest): [Signature, Signature?] | undefined {
  const signatures = compiler.signaturesOf(type);
  const [signature] = signatures;
  const isImplemented =
    !source.isCopy && isFunctionValue(compiler, source.end) && signature?.declaration !== source.end;
  if (isImplemented) return [compiler.signaturesOf(compiler.typeAt(source.end))[0] as Signature, signature];
  return signature && signatures.length === 1 ? [signature] : undefined;
}

/** Faults that depend on which fields the model sees. */
function checkView(
  reading: Reading,
  { root }: Input,
  schema: JsonSchema,
  { options, defaults, at }: ToolRequest,
): void {
  const { tool, faults } = reading;
  const names = Object.keys(root.properties);
  for (const name of userFields(schema, options.values).filter((each) => !names.includes(each))) {
    const place = options.places.get("userInputFields") ?? locationOf(at);
    faults.push(diagnose("unknownField", place, { tool, name, suggestion: didYouMean(name, names) }));
  }
  const values = { ...defaults.values, ...options.values };
  if (!values.strict || firstError(faults)) return;
  for (const { path, what } of fitStrict(withoutFields(schema, userFields(schema, values))).obstacles) {
    const field = root.properties[path.split(/[.[]/)[0] as string]?.[FIELD];
    faults.push(diagnose("notStrict", locationOf(field?.at ?? at), { tool, path, what }));
  }
}

function describe(doc: Doc | undefined): string {
  if (!doc?.description) return "";
  return doc.returns ? `${doc.description}\nReturns: ${doc.returns}` : doc.description;
}

export function compileTool(context: Context, request: ToolRequest): Compiled {
  const { compiler } = context;
  const { at, source, options, defaults } = request;
  const faults = [...options.faults];
  const isBroken = !!firstError([...faults, ...defaults.faults]);
  const values = isBroken ? {} : { ...defaults.values, ...options.values };
  const format = (values.docstringFormat ?? context.options.docstringFormat) as DocFormat;
  const holders = [...source.holders, ...signatureHolders(compiler, request.type)];
  const documented = holders.find((holder) => docCommentOf(context, holder)) ?? documentedAncestor(context, source.end);
  const doc = documented && docOf(context, documented, format);
  const named = [documented, ...holders].find((holder) => holder?.name?.text);
  const written = request.method ?? named?.name?.text;
  const name = (values.name as string | undefined) ?? written ?? "tool";
  const done = (spec?: ToolSpec): Compiled => {
    const error = firstError([...faults, ...defaults.faults]);
    if (error || !spec) return { name, listed: undefined, spec: refusal(error as Diagnostic), faults };
    const { instructions, include, exclude, prefix = "", ...inherited } = defaults.values;
    const applied = { ...spec, name: prefix + name, ...storedOptions({ ...inherited, ...options.values }) };
    return { name, listed: { ...locationOf(at), spec: applied }, spec, faults };
  };

  if (!mayGive(options, "name") && !isBroken) {
    if (written === undefined) faults.push(diagnose("unnamedTool", locationOf(at), {}));
    else if (!TOOL_NAME.test(name)) faults.push(diagnose("badName", locationOf(at), { name }));
  }
  const description = (values.description as string | undefined) ?? describe(doc);
  if (!description && !mayGive(options, "description") && !isBroken) {
    faults.push(diagnose("noDescription", locationOf(at), { tool: name }));
  }
  const signatures = signatureFor(context, request);
  if (!signatures) {
    faults.push(diagnose("overloads", locationOf(at), { tool: name }));
    return done();
  }

  const reading = startReading(context, name, faults);
  const parameters = parametersOf(context, ...signatures);
  const input = readInput(reading, parameters, at);
  const isRequired = !!(values.requireParameterDescriptions ?? context.options.requireParameterDescriptions);
  if (doc) applyEntries(reading, input, parameters, doc, isRequired);
  if (isRequired && !isBroken) {
    const visible = withoutFields(input.root, userFields(input.root, values));
    requireDescriptions(reading, visible, (documented && docCommentOf(context, documented)?.text) ?? "", format);
  }
  const shape = shapeOf(reading, input.root);
  if (!isBroken) checkView(reading, input, shape.schema, request);
  const isClosure = source.isCopy || source.ending === "unknown" || isInsideFunction(source.end.parent);
  return done({
    v: SPEC_VERSION,
    name,
    description,
    ...shape,
    ...readReturns(context, ...signatures),
    parameters: input.sources,
    origin: originOf(context, source.end),
    ...storedOptions(request.tag.values),
    ...(depsOf(context, parameters).some((deps) => !allowsUndefined(compiler, deps)) && { deps: true }),
    ...(isClosure && { closure: true }),
  });
}

/** `compiled`, refused for one more fault. */
export function withFault(compiled: Compiled, fault: Diagnostic | undefined): Compiled {
  if (!fault) return compiled;
  return { ...compiled, listed: undefined, spec: refusal(fault), faults: [...compiled.faults, fault] };
}

/** Reports a tool's faults, lists it, and gives what to emit. */
export function accept({ diagnostics, tools }: Context, { faults, listed, spec }: Compiled): ToolSpec | Refusal {
  for (const fault of faults) diagnostics.push(fault);
  if (listed) tools.push(listed);
  return spec;
}
