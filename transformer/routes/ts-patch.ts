/** The route through a compiler that ts-patch has patched. */
import type TS from "typescript";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Results } from "../project/analyses.ts";
import { locateInEntry, PLUGIN_NAME, type PluginEntry } from "../project/entry-options.ts";
import {
  compileToolsIn,
  configTextsOf,
  foldIntoVersions,
  toCompilerDiagnostic,
  type VersionedFile,
} from "../project/js-program.ts";
import { formatLine, inOrder, isError, shortPath, toReports } from "../project/report.ts";
import type { Diagnostic, FileAnalysis } from "../result.ts";
import { hostedAnalysis } from "./hosted.ts";
import { findToolMark } from "./tool-mark.ts";

/** What ts-patch gives a plugin that it runs as a source transformer. */
export interface SourceExtras {
  ts: typeof TS;
  addDiagnostic(diagnostic: TS.Diagnostic): void;
}

/** A language service has versions too, and reparses a file whose version is not the one it gave. */
const isForBuilder = (program: TS.Program): boolean =>
  program.getSourceFiles().some((file: VersionedFile) => file.version !== undefined && !("scriptSnapshot" in file));

const errorOnly = (error: Diagnostic): FileAnalysis => ({
  diagnostics: [error],
  edits: [],
  tools: [],
  dependencies: [],
});

/** `transpileModule` makes a program of one file, in which every imported or standard type is unknown. */
function refuseTranspiling(program: TS.Program): Results {
  return new Map(
    program.getSourceFiles().flatMap(({ fileName, text }) => {
      const mark = findToolMark(fileName, text);
      return mark ? [[fileName, errorOnly(diagnose("transpileOnly", mark, {}))]] : [];
    }),
  );
}

/** Under `tsc -b` a referenced project is seen through its declaration files, which must still have their comments. */
function refuseStrippedTypes(ts: typeof TS, program: TS.Program, results: Results): Results {
  const stripped = new Map<string, string>();
  const references = new Set(program.getResolvedProjectReferences());
  for (const reference of references) {
    for (const next of reference?.references ?? []) references.add(next);
    if (!reference?.commandLine.options.removeComments) continue;
    const { commandLine, sourceFile } = reference;
    for (const input of commandLine.fileNames) {
      for (const output of ts.getOutputFileNames(commandLine, input, false)) stripped.set(output, sourceFile.fileName);
    }
  }
  if (stripped.size === 0) return results;
  return new Map(
    [...results].map(([fileName, analysis]) => {
      const [edit] = analysis.edits;
      const config = edit && analysis.dependencies.map((name) => stripped.get(name)).find(Boolean);
      if (!config) return [fileName, analysis];
      const at = { fileName, start: edit.start, end: edit.start };
      return [fileName, errorOnly(diagnose("referenceDropsComments", at, { config: shortPath(config) }))];
    }),
  );
}

function printWarnings(program: TS.Program, results: Results): void {
  const warnings = [...results.values()].flatMap(({ diagnostics }) => diagnostics.filter((each) => !isError(each)));
  const reports = toReports(warnings, (fileName) => program.getSourceFile(fileName)?.text ?? "");
  for (const report of inOrder(reports)) console.warn(formatLine(report));
}

export function transformProgram(ts: typeof TS, program: TS.Program, entry: PluginEntry): TS.Program {
  const hosted = hostedAnalysis(ts, program, entry);
  const { noResolve, noLib, suppressOutputPathCheck } = program.getCompilerOptions();
  let known = noResolve && (noLib || suppressOutputPathCheck) ? refuseTranspiling(program) : undefined;
  const results = (): Results => {
    if (!known) {
      known = refuseStrippedTypes(ts, program, hosted.results());
      printWarnings(program, known);
    }
    return known;
  };

  const { getOptionsDiagnostics } = program;
  const faults = hosted.faults.map((fault) => toCompilerDiagnostic(ts, program, fault));
  program.getOptionsDiagnostics = (token) => [...getOptionsDiagnostics(token), ...faults];
  compileToolsIn(ts, program, results);
  if (isForBuilder(program)) foldIntoVersions(program, results());
  return program;
}

/** A source transformer cannot fail `--noEmit` or refresh an incremental build, so it only reports the entry. */
export function refuseSourceTransform(
  program: TS.Program,
  { ts, addDiagnostic }: SourceExtras,
): TS.TransformerFactory<TS.SourceFile> {
  const at = locateInEntry(configTextsOf(ts, program), PLUGIN_NAME);
  addDiagnostic(toCompilerDiagnostic(ts, program, diagnose("noTransformProgram", at, {})));
  return () => (file) => file;
}
