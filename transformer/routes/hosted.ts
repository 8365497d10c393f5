/** The analysis of a program that someone else made: ts-patch's compiler, or the editor's server. */
import type TS from "typescript";
import { type Analysed, analyse, type Results } from "../project/analyses.ts";
import { type PluginEntry, readEntry } from "../project/entry-options.ts";
import { versionFault } from "../project/find-compiler.ts";
import { configTextsOf, stateOf } from "../project/js-program.ts";
import type { Diagnostic } from "../result.ts";

export interface Hosted {
  /** Faults in the set-up, which belong to no source file. */
  faults: Diagnostic[];
  /** Analyses on its first call. */
  results(): Results;
}

/** The host hands over each new program with no link to the last, so what can be reused is kept by tsconfig. */
const analysesByConfig = new Map<unknown, Analysed>();
const hostedByProgram = new WeakMap<TS.Program, Hosted>();

const isOfService = (program: TS.Program): boolean => program.getSourceFiles().some((file) => "scriptSnapshot" in file);

export function hostedAnalysis(ts: typeof TS, program: TS.Program, entry: PluginEntry): Hosted {
  const known = hostedByProgram.get(program);
  if (known) return known;
  const unsupported = versionFault(ts.version);
  if (unsupported) return { faults: [unsupported], results: () => new Map() };

  const { options, faults } = readEntry(entry, () => configTextsOf(ts, program));
  const { configFilePath } = program.getCompilerOptions();
  let analysed: Analysed | undefined;
  const results = (): Results => {
    if (!analysed) {
      analysed = analyse(stateOf(ts, program), options, analysesByConfig.get(configFilePath));
      // A language service parses an edit by changing the old tree in place, so that cannot be compared with the new.
      analysesByConfig.set(configFilePath, isOfService(program) ? { ...analysed, compiler: undefined } : analysed);
    }
    return analysed.results;
  };
  const hosted: Hosted = { faults, results };
  hostedByProgram.set(program, hosted);
  return hosted;
}
