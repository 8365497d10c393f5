/** The one analysis behind every build route. */

import { namesUsedIn } from "./check/lost-pause.ts";
import { reportMisplaced } from "./check/misplaced.ts";
import type { Compiler } from "./compiler/port.ts";
import { listOf, type SourceFile, type Syntax } from "./compiler/syntax.ts";
import type { Context } from "./context.ts";
import { diagnose } from "./diagnostics/catalogue.ts";
import { analyzeCall, analyzeToolsProperty } from "./find/calls.ts";
import { analyzeFunction, analyzeFunctionValue, analyzeVariable } from "./find/functions.ts";
import { analyzeClass, analyzeObject } from "./find/kits.ts";
import { markOf } from "./find/marks.ts";
import { findMentions, type Mentions, mayHoldTools } from "./find/mentions.ts";
import { entriesOf } from "./find/tool-lists.ts";
import type { Diagnostic, FileAnalysis, ProjectOptions } from "./result.ts";
import { dependenciesOf, watching } from "./source/dependencies.ts";
import { compare, isClass, isFunctionValue, unwrap } from "./source/nodes.ts";
import { createSession } from "./source/session.ts";
import { locationOf } from "./source/text.ts";

export { mayHoldTools };

const isToolsProperty = ({ compiler }: Context, node: Syntax): boolean =>
  compiler.kind(node).endsWith("PropertyAssignment") && node.name?.text === "tools";

function analyzeNode(context: Context, node: Syntax, { isCandidateCall }: Mentions): void {
  const { compiler } = context;
  const kind = compiler.kind(node);
  if (kind === "FunctionDeclaration") analyzeFunction(context, node);
  else if (isFunctionValue(compiler, node)) analyzeFunctionValue(context, node);
  else if (kind === "ExportAssignment") analyzeFunctionValue(context, unwrap(compiler, node.expression as Syntax));
  else if (isClass(compiler, node)) analyzeClass(context, node);
  else if (kind === "ObjectLiteralExpression") analyzeObject(context, node);
  else if (kind === "CallExpression" && isCandidateCall(node)) analyzeCall(context, node);
  else if (isToolsProperty(context, node)) analyzeToolsProperty(context, node);
  else if (kind === "VariableStatement") {
    for (const declaration of node.declarationList?.declarations ?? []) analyzeVariable(context, declaration);
  }
}

/** The marked functions and the entries of tool lists among a file's mentions. */
function likelyTools(context: Context, { nodes, isCandidateCall }: Mentions): Syntax[] {
  return nodes.flatMap((node) => {
    const kind = context.compiler.kind(node);
    const isList = kind === "CallExpression" ? isCandidateCall(node) : isToolsProperty(context, node);
    const list = isList && (node.arguments?.[0] ?? node.initializer);
    if (list) return entriesOf(context, list);
    const declarations = kind === "VariableStatement" ? listOf(node.declarationList?.declarations) : [node];
    return declarations.filter((each) => (each.parameters ?? each.initializer?.parameters) && markOf(context, each));
  });
}

/** Lets a compiler in another process answer for all of a program's tools at once. */
function announce(context: Context, all: readonly Mentions[]): void {
  context.compiler.expect(() => {
    const values = all.flatMap((mentions) => likelyTools(context, mentions));
    return { values, names: values.flatMap((node) => namesUsedIn(context, node.initializer ?? node)) };
  });
}

function inOrder(diagnostics: Diagnostic[]): Diagnostic[] {
  const reported = new Set<string>();
  const isNew = ({ fileName, start, message }: Diagnostic): boolean =>
    reported.size < reported.add(`${fileName} ${start} ${message}`).size;
  return diagnostics
    .filter(isNew)
    .sort(
      (a, b) =>
        compare(a.fileName, b.fileName) || a.start - b.start || a.code - b.code || compare(a.message, b.message),
    );
}

function analyzeFile(context: Context, mentions: Mentions): void {
  const { diagnostics } = context;
  const attempt = (node: Syntax, analyze: () => void): void => {
    try {
      analyze();
    } catch (error) {
      diagnostics.push(diagnose("internal", locationOf(node.name ?? node), { message: (error as Error).message }));
    }
  };
  for (const node of mentions.nodes) attempt(node, () => analyzeNode(context, node, mentions));
  attempt(mentions.nodes[0] as Syntax, () => reportMisplaced(context, mentions.nodes));
}

/** A result for each of `fileNames`. Never throws: what it cannot read becomes a diagnostic. */
export function analyzeFiles(
  compiler: Compiler,
  fileNames: readonly string[],
  options: ProjectOptions,
): Map<string, FileAnalysis> {
  const shared = {
    ...createSession(compiler, options),
    marks: new Map(),
    usedNames: new Map(),
    origins: new Map(),
    pausingFiles: new Map(),
  };
  const start = (read: Set<string>): Context => ({
    ...shared,
    compiler: watching(compiler, read),
    diagnostics: [],
    edits: [],
    tools: [],
    claimed: new Set(),
  });
  const isCandidate = (file: SourceFile | undefined): file is SourceFile =>
    !!file && !file.isDeclarationFile && mayHoldTools(file.text);
  const files = fileNames.map((fileName) => {
    const file = compiler.file(fileName);
    const read = new Set<string>();
    return {
      fileName,
      read,
      context: start(read),
      mentions: isCandidate(file) ? findMentions(compiler, file) : undefined,
    };
  });
  announce(
    start(new Set()),
    files.flatMap(({ mentions }) => mentions ?? []),
  );

  return new Map(
    files.map(({ fileName, read, context, mentions }) => {
      if (mentions) analyzeFile(context, mentions);
      const { diagnostics, edits, tools } = context;
      let dependencies: string[] | undefined;
      const analysis: FileAnalysis = {
        diagnostics: inOrder(diagnostics),
        edits,
        tools,
        get dependencies() {
          dependencies ??= mentions ? dependenciesOf(compiler, fileName, read) : [];
          return dependencies;
        },
      };
      return [fileName, analysis];
    }),
  );
}
