/** What the routes that hold a program of TypeScript 5.9 or 6 have in common. */
import type TS from "typescript";
import { createJsCompiler } from "../compiler/ts6.ts";
import { editTransformer } from "../emit/ast.ts";
import type { Diagnostic } from "../result.ts";
import type { ProgramState, Results } from "./analyses.ts";
import type { ConfigText } from "./entry-options.ts";
import { hashOf } from "./inputs.ts";
import { isError } from "./report.ts";

/** The members that the compiler's incremental builder uses and its declarations leave out. */
interface BuilderFacing extends TS.Program {
  getBindAndCheckDiagnostics(file: TS.SourceFile, token?: TS.CancellationToken): readonly TS.Diagnostic[];
  isSourceOfProjectReferenceRedirect(fileName: string): boolean;
}

export type VersionedFile = TS.SourceFile & { version?: string };

/** The compiler's own way to make a checker, which its declarations leave out. */
interface CheckerFactory {
  createTypeChecker(host: TS.Program): TS.TypeChecker;
}

/** Without `strictNullChecks` no type holds null or undefined. Then a second checker reads the same files with it on. */
function withNullChecks(ts: typeof TS, program: TS.Program): TS.Program {
  const options = program.getCompilerOptions();
  if (options.strictNullChecks ?? options.strict ?? Number.parseInt(ts.version, 10) >= 6) return program;
  const strictOptions = { ...options, strictNullChecks: true };
  let checker: TS.TypeChecker | undefined;
  const strict: TS.Program = {
    ...program,
    getCompilerOptions: () => strictOptions,
    getTypeChecker() {
      checker ??= (ts as unknown as CheckerFactory).createTypeChecker(strict);
      return checker;
    },
  };
  return strict;
}

export function stateOf(ts: typeof TS, program: TS.Program): ProgramState {
  const files = program.getSourceFiles();
  const isOwn = (file: TS.SourceFile): boolean =>
    !file.isDeclarationFile &&
    !file.fileName.endsWith(".json") &&
    !program.isSourceFileFromExternalLibrary(file) &&
    !(program as BuilderFacing).isSourceOfProjectReferenceRedirect(file.fileName);
  return {
    compiler: createJsCompiler(ts, withNullChecks(ts, program)),
    versions: new Map(files.map((file) => [file.fileName, file.text || "empty"])),
    ownFiles: files.filter(isOwn).map((file) => file.fileName),
    settings: JSON.stringify({ ...program.getCompilerOptions(), configFile: undefined }),
    textOf: (fileName) => program.getSourceFile(fileName)?.text ?? "",
  };
}

/** A tsconfig and the files that it extends. */
function configNamesOf(options: TS.CompilerOptions): string[] {
  const config = options.configFile as TS.TsConfigSourceFile | undefined;
  return config ? [config.fileName, ...(config.extendedSourceFiles ?? [])] : [];
}

export const configTextsOf = (ts: typeof TS, program: TS.Program): ConfigText[] =>
  configNamesOf(program.getCompilerOptions()).map((fileName) => ({ fileName, text: ts.sys.readFile(fileName) ?? "" }));

export function toCompilerDiagnostic(ts: typeof TS, program: TS.Program, diagnostic: Diagnostic): TS.Diagnostic {
  const { fileName, start, end, code, message } = diagnostic;
  const file = fileName
    ? (program.getSourceFile(fileName) ?? ts.readJsonConfigFile(fileName, ts.sys.readFile))
    : undefined;
  const category = isError(diagnostic) ? ts.DiagnosticCategory.Error : ts.DiagnosticCategory.Warning;
  return { file, start: file && start, length: file && end - start, code, category, messageText: message };
}

/**
 * Makes `program` emit the specs, and count a tool's errors as type errors of its file. Warnings are left to the
 * caller, as the compiler fails on a diagnostic of any category.
 */
export function compileToolsIn(ts: typeof TS, program: TS.Program, results: () => Results): void {
  const builderFacing = program as BuilderFacing;
  const { emit, getSemanticDiagnostics, getBindAndCheckDiagnostics } = builderFacing;
  const errorsOf = (file: TS.SourceFile | undefined): TS.Diagnostic[] =>
    (file ? [results().get(file.fileName)] : [...results().values()])
      .flatMap((analysis) => analysis?.diagnostics.filter(isError) ?? [])
      .map((diagnostic) => toCompilerDiagnostic(ts, program, diagnostic));

  program.getSemanticDiagnostics = (file, ...rest) => [...getSemanticDiagnostics(file, ...rest), ...errorsOf(file)];
  // The builder stores these in its build info, which is what makes `tsc -b` fail again.
  builderFacing.getBindAndCheckDiagnostics = (file, ...rest) => [
    ...getBindAndCheckDiagnostics(file, ...rest),
    ...errorsOf(file),
  ];
  const attachSpecs = editTransformer(ts, (file) => results().get(file.fileName)?.edits ?? []);
  program.emit = (file, write, token, onlyDeclarations, transformers, ...rest) => {
    const before = [attachSpecs, ...(transformers?.before ?? [])];
    const result = emit(file, write, token, onlyDeclarations, { ...transformers, before }, ...rest);
    if (!program.getCompilerOptions().noCheck) return result;
    return { ...result, diagnostics: [...result.diagnostics, ...errorsOf(file)] };
  };
}

/** By the edits of an analysis, which last as long as it does. */
const hashes = new WeakMap<object, string>();

/**
 * The builder checks and emits a file again when its version changes, and knows nothing of the comments that a schema
 * reads in other files. So each version takes in the file's analysis, for as long as this synchronous build lasts.
 */
export function foldIntoVersions(program: TS.Program, results: Results): void {
  for (const [fileName, { edits, diagnostics }] of results) {
    const file: VersionedFile | undefined = program.getSourceFile(fileName);
    if (!file?.version || edits.length + diagnostics.length === 0) continue;
    const [plain] = file.version.split("+tools:");
    const hash = hashes.get(edits) ?? hashOf(JSON.stringify([edits, diagnostics]));
    hashes.set(edits, hash);
    file.version = `${plain}+tools:${hash}`;
    queueMicrotask(() => {
      file.version = plain;
    });
  }
}
