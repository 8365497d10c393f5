/** The analysis of a project that changes. A file is analysed again only when something that it read has changed. */

import type { Compiler } from "../compiler/port.ts";
import { analyzeFiles, mayHoldTools } from "../phases.ts";
import type { FileAnalysis, ProjectOptions } from "../result.ts";

/** By file name. Files that cannot hold tools have no entry. */
export type Results = ReadonlyMap<string, FileAnalysis>;

/** One state of a program, whichever compiler holds it. */
export interface ProgramState {
  compiler: Compiler;
  /** For each file of the program, text that differs whenever the file's content does. */
  versions: ReadonlyMap<string, string>;
  /** The files that this program compiles. */
  ownFiles: readonly string[];
  /** Differs whenever the compiler's options do. */
  settings: string;
  textOf(fileName: string): string;
}

/** A script, or a module that adds to other modules, can change types in files that do not import it. */
export const reachesEverywhere = (text: string): boolean =>
  /\bdeclare\s+(global|module)\b/.test(text) || !/^[ \t]*(import|export)\b/m.test(text);

export class Analyses {
  #results = new Map<string, FileAnalysis>();
  #versions: ReadonlyMap<string, string> = new Map();
  #settings = "";

  /** The compiler of the update before must still answer. */
  update(state: ProgramState, options: ProjectOptions): Results {
    const settings = state.settings + JSON.stringify(options);
    const changed = settings === this.#settings ? this.#changesIn(state) : undefined;
    const hasChanged = (fileName: string): boolean => !changed || changed.has(fileName.toLowerCase());
    const kept = new Map<string, FileAnalysis>();
    for (const [fileName, analysis] of this.#results) {
      // The copy holds its dependencies as data, which lets go of the old program.
      if (!hasChanged(fileName) && !analysis.dependencies.some(hasChanged)) kept.set(fileName, { ...analysis });
    }
    const stale = state.ownFiles.filter(
      (fileName) =>
        !kept.has(fileName) &&
        (hasChanged(fileName) || this.#results.has(fileName)) &&
        mayHoldTools(state.textOf(fileName)),
    );
    this.#results = new Map([...kept, ...(stale.length > 0 ? analyzeFiles(state.compiler, stale, options) : [])]);
    this.#versions = state.versions;
    this.#settings = settings;
    return this.#results;
  }

  /** In lower case, as a compiler may spell a name either way. `undefined` when any type may have changed. */
  #changesIn({ versions, textOf }: ProgramState): Set<string> | undefined {
    if (versions.size !== this.#versions.size) return undefined;
    const changed = new Set<string>();
    for (const [fileName, version] of versions) {
      const before = this.#versions.get(fileName);
      if (before === version) continue;
      if (before === undefined || reachesEverywhere(textOf(fileName))) return undefined;
      changed.add(fileName.toLowerCase());
    }
    return changed;
  }
}
