/** The analysis of a project that changes. A file is analysed again only when something that it read has changed. */
import type { Compiler } from "../compiler/port.ts";
import { analyzeFiles, mayHoldTools } from "../phases.ts";
import type { FileAnalysis, ProjectOptions } from "../result.ts";
import { isInstalled } from "../source/packages.ts";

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
}

/** A script, a JSON file, or a module that adds to other modules. No chain of imports shows what these affect. */
export const reachesEverywhere = (text: string): boolean =>
  /\bdeclare\s+(global|module)\b/.test(text) || !/^[ \t]*(import|export)\b|\bmodule\.exports\b/m.test(text);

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

/** The compiler behind `before` must still answer. */
export function analyse(state: ProgramState, options: ProjectOptions, before?: Analysed): Analysed {
  const { compiler, versions, ownFiles, textOf } = state;
  const settings = state.settings + JSON.stringify(options);
  const changed = before?.settings === settings ? changesSince(before, state) : undefined;
  if (!before || !changed) return { ...analyseAll(state, options), versions, settings };

  // A compiler may spell a dependency's name in either case.
  const spellings = new Set([...changed].map((fileName) => fileName.toLowerCase()));
  const hasChanged = (fileName: string): boolean => spellings.has(fileName.toLowerCase());
  const kept = new Map<string, FileAnalysis>();
  for (const [fileName, analysis] of before.results) {
    // The copy holds its dependencies as data, which lets go of the old program.
    if (!hasChanged(fileName) && !analysis.dependencies.some(hasChanged)) kept.set(fileName, { ...analysis });
  }
  const stale = ownFiles.filter((fileName) =>
    changed.has(fileName) ? mayHoldTools(textOf(fileName)) : before.results.has(fileName) && !kept.has(fileName),
  );
  const fresh = stale.length > 0 ? analyzeFiles(compiler, stale, options) : [];
  return { ...before, results: new Map([...kept, ...fresh]), versions };
}
