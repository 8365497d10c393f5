/** The analysis of a project that changes. Only what an edit can have reached is analysed again. */
import type { Compiler } from "../compiler/port.ts";
import { analyzeFiles, mayHoldTools } from "../phases.ts";
import type { FileAnalysis, ProjectOptions } from "../result.ts";
import { isInstalled } from "../source/packages.ts";
import { stillKnown } from "./reuse.ts";

/** By file name. Files that cannot hold tools have no entry. */
export type Results = ReadonlyMap<string, FileAnalysis>;

/** One state of a program, whichever compiler holds it. */
export interface ProgramState {
  compiler: Compiler;
  /** For each file of the program, text that differs whenever the file's content does. Empty where that is unknown. */
  versions: ReadonlyMap<string, string>;
  /** The files that this program compiles. */
  ownFiles: readonly string[];
  /** Differs whenever the compiler's options do. */
  settings: string;
  textOf(fileName: string): string;
}

/** What the next analysis of the same project can start from. */
export interface Analysed extends Pick<ProgramState, "versions" | "settings"> {
  results: Results;
  /** The project's files that can change a type in a file that does not import them, and the files that those import. */
  globalFiles: readonly string[];
  /** The program that the results were read from. Without it, an edit reaches whole files. */
  compiler?: Compiler | undefined;
  /** By file, as far as they have been asked for. */
  imports?: ReadonlyMap<string, string[]>;
  /** Set if only imports lead to what has changed since the analysis before. */
  isEditLocal?: boolean;
}

/** A script, a JSON file, or a module that adds to other modules. No chain of imports shows what these affect. */
export const reachesEverywhere = (text: string): boolean =>
  /\b(declare\s+(global|module)|export\s+as\s+namespace)\b/.test(text) ||
  !/^[ \t]*(import|export)\b|\bmodule\.exports\b/m.test(text);

function withImports(compiler: Compiler, roots: readonly string[]): string[] {
  const files = new Set(roots);
  for (const fileName of files) {
    if (fileName.endsWith(".json")) continue;
    for (const imported of compiler.importsOf(fileName)) if (!isInstalled(imported)) files.add(imported);
  }
  return [...files];
}

/** The files with new text. `undefined` when any type may have changed. */
function changesSince(before: Analysed, { versions, textOf }: ProgramState): Set<string> | undefined {
  if (versions.size !== before.versions.size) return undefined;
  const changed = new Set<string>();
  for (const [fileName, version] of versions) {
    const previous = before.versions.get(fileName);
    if (previous && previous === version) continue;
    // A file's dependencies name the packages that it imports, and not the files behind those.
    if (previous === undefined || isInstalled(fileName)) return undefined;
    if (before.globalFiles.includes(fileName) || reachesEverywhere(textOf(fileName))) return undefined;
    changed.add(fileName);
  }
  return changed;
}

function analyseAll(state: ProgramState, options: ProjectOptions): Omit<Analysed, "versions" | "settings"> {
  const { compiler, versions, ownFiles, textOf } = state;
  const candidates = ownFiles.filter((fileName) => mayHoldTools(textOf(fileName)));
  const globalRoots = [...versions.keys()].filter(
    (fileName) =>
      !isInstalled(fileName) && !compiler.isStandardLibrary(fileName) && reachesEverywhere(textOf(fileName)),
  );
  const results = candidates.length > 0 ? analyzeFiles(compiler, candidates, options) : new Map();
  return { results, globalFiles: withImports(compiler, globalRoots) };
}

/** Remembers in `imports` what each file imports. That outlasts a program, while the file and its packages do. */
function withImportsIn(imports: Map<string, string[]>, compiler: Compiler): Compiler {
  return {
    ...compiler,
    importsOf(fileName) {
      const files = imports.get(fileName) ?? compiler.importsOf(fileName);
      imports.set(fileName, files);
      return files;
    },
  };
}

function analyseEdits(state: ProgramState, options: ProjectOptions, before: Analysed, changed: Set<string>): Results {
  const { compiler, ownFiles, textOf } = state;
  // A compiler may spell a dependency's name in either case.
  const spellings = new Set([...changed].map((fileName) => fileName.toLowerCase()));
  const hasChanged = (fileName: string): boolean => spellings.has(fileName.toLowerCase());
  const kept = new Map<string, FileAnalysis>();
  const outdated = new Map<string, FileAnalysis>();
  for (const [fileName, analysis] of before.results) {
    if (hasChanged(fileName) || analysis.dependencies.some(hasChanged)) outdated.set(fileName, analysis);
    // The copy holds its dependencies as data, which lets go of the old program.
    else kept.set(fileName, { ...analysis });
  }
  const stale = ownFiles.filter((fileName) =>
    changed.has(fileName) ? mayHoldTools(textOf(fileName)) : outdated.has(fileName),
  );
  if (stale.length === 0) return kept;
  const known = before.compiler && stillKnown({ before: before.compiler, compiler, changed }, outdated);
  return new Map([...kept, ...analyzeFiles(compiler, stale, options, known)]);
}

/** The compiler behind `before` must still answer. */
export function analyse(program: ProgramState, options: ProjectOptions, before?: Analysed): Analysed {
  const { versions } = program;
  const settings = program.settings + JSON.stringify(options);
  const changed = before?.settings === settings ? changesSince(before, program) : undefined;
  const imports = new Map<string, string[]>();
  const compiler = withImportsIn(imports, program.compiler);
  const state = { ...program, compiler };
  if (!before || !changed) return { ...analyseAll(state, options), versions, settings, compiler, imports };

  for (const [fileName, files] of before.imports ?? []) if (!changed.has(fileName)) imports.set(fileName, files);
  return {
    ...before,
    results: analyseEdits(state, options, before, changed),
    versions,
    compiler,
    imports,
    isEditLocal: true,
  };
}
