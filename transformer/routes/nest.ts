/** The route through the Nest CLI's `tsc` builder, which calls each plugin's `before` just before it emits. */
import type TS from "typescript";
import { diagnose } from "../diagnostics/catalogue.ts";
import { editTransformer } from "../emit/ast.ts";
import type { Results } from "../project/analyses.ts";
import { findEntry } from "../project/entry-options.ts";
import { requireIn } from "../project/find-compiler.ts";
import { toCompilerDiagnostic } from "../project/js-program.ts";
import { formatLine, inOrder, isError, NOWHERE, toReports } from "../project/report.ts";
import { hostedAnalysis } from "./hosted.ts";

/** The edits that this process has written out. They last as long as their analysis does. */
const written = new WeakSet<object>();

/**
 * An incremental build emits the files that it finds changed, and knows nothing of the comments that a schema reads in
 * other files. So its first emit also writes each file whose specs are new, with the same transformers.
 */
function emitNewSpecsToo(program: TS.Program, results: Results): void {
  const { emit } = program;
  program.emit = (file, write, token, onlyDeclarations, transformers, ...rest) => {
    for (const [fileName, { edits }] of onlyDeclarations ? [] : results) {
      if (edits.length === 0 || written.has(edits)) continue;
      written.add(edits);
      if (file && file.fileName !== fileName) emit(program.getSourceFile(fileName), write, token, false, transformers);
    }
    return emit(file, write, token, onlyDeclarations, transformers, ...rest);
  };
}

export function beforeNestEmits(program: TS.Program): TS.TransformerFactory<TS.SourceFile> {
  const ts: typeof TS = requireIn(process.cwd())("typescript");
  const hosted = hostedAnalysis(ts, program, findEntry(program.getCompilerOptions().plugins) ?? {});
  const results = hosted.results();
  const diagnostics = [...hosted.faults, ...[...results.values()].flatMap((analysis) => analysis.diagnostics)];
  const textOf = (fileName: string): string => program.getSourceFile(fileName)?.text ?? ts.sys.readFile(fileName) ?? "";
  // Under `--watch`, Nest has asked for the program's errors by now. Otherwise it asks next, and one fails the build.
  for (const report of inOrder(toReports(diagnostics, textOf))) console.error(formatLine(report));
  if (diagnostics.some(isError)) {
    const { getOptionsDiagnostics } = program;
    const failure = toCompilerDiagnostic(ts, program, diagnose("faultyTools", NOWHERE, {}));
    program.getOptionsDiagnostics = (token) => [...getOptionsDiagnostics(token), failure];
  }
  emitNewSpecsToo(program, results);
  return editTransformer(ts, (file) => results.get(file.fileName)?.edits ?? []);
}
