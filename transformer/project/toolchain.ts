/**
 * All that a route may ask of the user's own TypeScript, whichever version that is. Where a method takes `inputs`, the
 * compiler looks for files through them.
 */
import type { Compiler } from "../compiler/port.ts";
import type { SourceFile } from "../compiler/syntax.ts";
import type { Results } from "./analyses.ts";
import type { Inputs } from "./inputs.ts";
import type { Report } from "./report.ts";

/** The compiler options that routes read. Every version numbers `module` and `target` alike. */
export interface CompilerOptions {
  allowJs?: boolean;
  checkJs?: boolean;
  composite?: boolean;
  declarationDir?: string;
  emitDeclarationOnly?: boolean;
  module?: number;
  noEmit?: boolean;
  outDir?: string;
  target?: number;
}

/** One reading of a tsconfig. */
export interface Config {
  rootFiles: readonly string[];
  /** The folders or tsconfig files under `references`. */
  references: readonly string[];
  options: CompilerOptions;
  /** Faults in the file itself. */
  reports: Report[];
  /** Reads the program from disk. Referenced projects are seen through their sources, built or not. */
  load(inputs: Inputs): Program;
  /** The file that an import in `importer` names. */
  resolve(specifier: string, importer: string, inputs: Inputs): string | undefined;
}

export interface Built {
  reports: Report[];
  /** Every file of the output, whether or not this build had to write it. */
  outputs: string[];
}

export interface Program {
  /** Reads types with `strictNullChecks` on, whatever the project sets. */
  compiler: Compiler;
  fileNames: readonly string[];
  /** The files that this program compiles. */
  ownFiles: readonly string[];
  /** Whether a file is one of the compiler's own declarations, which change only with its version. */
  isLibrary(fileName: string): boolean;
  /** The next state of the program, in which the same files exist and these have new text. */
  update(changed: readonly string[]): Program;
  /** After `update`, for a compiler that cannot tell by itself: the edit affects only the files that `find` gives. */
  limitTo?(find: () => readonly string[]): void;
  /** The compiler's own errors. */
  check(results: Results): Report[];
  /** Checks, then writes the output with its specs. `hasErrors` tells of errors that the compiler does not know. */
  build(results: Results, hasErrors: boolean): Built;
  /** Where the compiler allows it, the output can be made while another process checks the types. */
  ahead?: {
    /** Makes the output that `build` will write. */
    emit(results: Results): void;
    /** Says that the other process found no error. */
    trustTypes(): void;
  };
  dispose(): void;
}

interface Transpiled {
  code: string;
  map: string;
  /** Syntax errors. */
  reports: Report[];
}

export interface Toolchain {
  readConfig(configFile: string, inputs: Inputs): Config;
  /** One file to JavaScript, with no types read. */
  transpile(fileName: string, text: string, options: CompilerOptions): Transpiled;
  parse(fileName: string, text: string): { file: SourceFile; kind: Compiler["kind"] };
}
