/**
 * The one analysis behind every build route, in the order of its phases:
 *
 * 1. find/       which functions, kits and types to compile, with the options written around them
 * 2. comments/   what each one's doc comment says
 * 3. signature/  its parameters as a schema, for which schema/ reads each type
 * 4. check/      the faults that need all of these
 * 5. emit/       its spec, and the edits that put spec and guard into the code
 */
import type { Refusal, ToolSpec } from "../runtime/spec/spec.ts";
import { checkFinding, checkPauses, checkTypes } from "./check/index.ts";
import { namesUsedIn } from "./check/lost-pause.ts";
import { checkMarks } from "./check/misplaced.ts";
import { readComment } from "./comments/tool-comment.ts";
import type { Compiler } from "./compiler/port.ts";
import type { Syntax } from "./compiler/syntax.ts";
import type { Context } from "./context.ts";
import { diagnose } from "./diagnostics/catalogue.ts";
import { guardEdits } from "./emit/guards.ts";
import { listedSpec } from "./emit/listing.ts";
import { kitSpec, toolSpec } from "./emit/spec.ts";
import { candidateOf, type Finding, firstError, isRequest, refusal, type ToolRequest } from "./find/findings.ts";
import { findTools, likelyTools } from "./find/index.ts";
import { byStatement, findMentions, type Mentions, mayHoldTools } from "./find/mentions.ts";
import { distinctEdits, faultsToReport, inOrder } from "./reporting.ts";
import type { Diagnostic, Edit, FileAnalysis, Known, ListedTool, Part, ProjectOptions } from "./result.ts";
import { readTypeArgument, readTypes } from "./signature/index.ts";
import { bestOverload } from "./signature/overloads.ts";
import { dependenciesOf, watching } from "./source/dependencies.ts";
import { createSession } from "./source/session.ts";
import { locationOf } from "./source/text.ts";

export { mayHoldTools };

interface Output extends Part {
  diagnostics: Diagnostic[];
}

interface Compiled {
  /** Absent when the function has no one signature. */
  spec: ToolSpec | undefined;
  leftOut: ListedTool["leftOut"];
  guards: Edit[];
  faults: Diagnostic[];
}

/** Phases 2 to 5 for one function. */
function compileTool(context: Context, request: ToolRequest): Compiled {
  const candidate = candidateOf(request);
  const { comment, types, faults } = bestOverload(context, candidate, (overload) => {
    const comment = readComment(context, candidate, overload?.signature);
    const types = overload && readTypes(context, candidate, overload, comment);
    const faults = [...(types?.faults ?? []), ...checkTypes(context, candidate, comment.name, types)];
    return { comment, types, faults };
  });
  const pauseFaults = checkPauses(context, candidate, comment.name);
  const spec = types && toolSpec(context, candidate, comment, types);
  return {
    spec,
    leftOut: types?.leftOut ?? [],
    guards: spec ? guardEdits(context, candidate, spec) : [],
    faults: [...candidate.own.faults, ...comment.faults, ...faults, ...pauseFaults],
  };
}

/** Adds a tool's faults, guards and listing to `output`. A tool with an error gets a refusal in place of its spec. */
function addTool(context: Context, output: Output, request: ToolRequest): ToolSpec | Refusal {
  const { spec, leftOut, guards, faults } = compileTool(context, request);
  const { listedAt, kitLayers, groups } = request;
  output.diagnostics.push(...faultsToReport(request, faults, (other) => compileTool(context, other).faults));
  output.edits.push(...guards);
  output.sources.add(request.source.end.getSourceFile().fileName);
  const error = firstError([...faults, ...[...kitLayers, ...groups].flatMap((layer) => layer.faults)]);
  if (error || !spec) return refusal(error as Diagnostic);
  const listed = listedAt && listedSpec(request, spec);
  if (listed) output.tools.push({ ...locationOf(listedAt), spec: listed, leftOut });
  return spec;
}

function addType(context: Context, output: Output, call: Syntax): object {
  const { spec, faults } = readTypeArgument(context, call);
  output.diagnostics.push(...faults);
  const error = firstError(faults);
  return error ? refusal(error) : spec;
}

function addFinding(context: Context, output: Output, finding: Finding): void {
  const add = (request: ToolRequest): ToolSpec | Refusal => addTool(context, output, request);
  output.diagnostics.push(...checkFinding(context, finding));
  if (finding.emit) {
    const { slot, subject } = finding.emit;
    let spec: object = subject;
    if (isRequest(subject)) spec = add(subject);
    else if ("methods" in subject) spec = kitSpec(subject, add);
    else if ("call" in subject) spec = addType(context, output, subject.call);
    output.edits.push({ ...slot, json: JSON.stringify(spec) });
  }
  for (const request of finding.others ?? []) add(request);
}

/** Runs `work`, and turns a fault of our own into a diagnostic at `node`. */
function attempt(diagnostics: Diagnostic[], node: Syntax, work: () => void): void {
  try {
    work();
  } catch (error) {
    const { message } = error as Error;
    diagnostics.push(diagnose("internal", locationOf(node.name ?? node), { message }));
  }
}

/** A file under analysis. */
interface Job {
  context: Context;
  /** Those outside the statements that `known` has. */
  mentions: Mentions;
  /** It starts as what an earlier analysis has left, and ends as what this one leaves. */
  known: Known;
}

function analyzeStatement({ context, mentions }: Job, nodes: readonly Syntax[]): Output {
  const output: Output = { diagnostics: [], edits: [], tools: [], sources: new Set() };
  for (const node of nodes) {
    attempt(output.diagnostics, node, () => {
      for (const finding of findTools(context, node, mentions)) addFinding(context, output, finding);
    });
  }
  return output;
}

function analyzeFile(job: Job): FileAnalysis {
  const { context, mentions, known } = job;
  const { compiler, fileName } = context;
  const fresh = [...byStatement(mentions.nodes)].map(([{ pos }, nodes]): [number, Output] => [
    pos,
    analyzeStatement(job, nodes),
  ]);
  const parts = [...known.parts, ...fresh].sort(([a], [b]) => a - b).map(([, part]) => part);
  const diagnostics = fresh.flatMap(([, output]) => output.diagnostics);
  const [first] = mentions.nodes;
  if (first) attempt(diagnostics, first, () => diagnostics.push(...checkMarks(context, mentions.nodes, diagnostics)));

  for (const [pos, output] of fresh) if (output.diagnostics.length === 0) known.parts.set(pos, output);
  // Whether a mark is misplaced depends on all the statements of its file, and on their errors.
  if (firstError(diagnostics)) known.parts.clear();
  let dependencies: string[] | undefined;
  return {
    diagnostics: inOrder(diagnostics),
    edits: distinctEdits(parts.flatMap(({ edits }) => edits)),
    tools: parts.flatMap(({ tools }) => tools),
    known,
    get dependencies() {
      dependencies ??= dependenciesOf(compiler, fileName, known.read);
      return dependencies;
    },
  };
}

/**
 * A result for each of `fileNames`. Never throws: what it cannot read becomes a diagnostic. `earlier` has, by file, what
 * need not be read again.
 */
export function analyzeFiles(
  compiler: Compiler,
  fileNames: readonly string[],
  options: ProjectOptions,
  earlier?: ReadonlyMap<string, Known>,
): Map<string, FileAnalysis> {
  const shared = { ...createSession(compiler, options), marks: new Map(), usedNames: new Map(), hashes: new Map() };
  const jobs = new Map<string, Job>();
  for (const fileName of fileNames) {
    const file = compiler.file(fileName);
    if (!file || file.isDeclarationFile || !mayHoldTools(file.text)) continue;
    const known = earlier?.get(fileName) ?? { parts: new Map(), plainEntries: new Map(), read: new Set() };
    const { parts, plainEntries, read } = known;
    const context = {
      ...shared,
      compiler: watching(compiler, read),
      fileName,
      claimed: new Set<Syntax>(),
      plainEntries,
    };
    jobs.set(fileName, { context, mentions: findMentions(compiler, file, parts), known });
  }

  // A compiler in another process can then answer for all of the program's tools at once.
  compiler.expect(() => {
    const found = [...jobs.values()].map(({ context, mentions }) => {
      const values = likelyTools(context, mentions);
      return { values, names: values.flatMap((node) => namesUsedIn(context, node.initializer ?? node)) };
    });
    return { values: found.flatMap(({ values }) => values), names: found.flatMap(({ names }) => names) };
  });

  return new Map(
    fileNames.map((fileName) => {
      const job = jobs.get(fileName);
      return [fileName, job ? analyzeFile(job) : { diagnostics: [], edits: [], tools: [], dependencies: [] }];
    }),
  );
}
