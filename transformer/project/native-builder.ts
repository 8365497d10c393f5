/**
 * Checks and emits one state of a TypeScript 7 program. Its API does both from scratch, so this remembers the state
 * before: an edit that leaves a file's declarations as they were can change no other file's errors or output, and
 * any other edit of a module only those of the files that import it.
 */
import type * as Fs from "typescript-7/fs";
import type * as Sync from "typescript-7/sync";
import type { Results } from "./analyses.ts";
import { writeIfChanged } from "./files.ts";
import { type Emitted, emitDeclarations, emitJavaScript } from "./native-emit.ts";
import { nativeReports } from "./native-reports.ts";
import type { Report } from "./report.ts";
import type { Built } from "./toolchain.ts";

/** An output would replace an input, or another output. `tsc` skips such a file, and its API does not. */
const OUTPUT_CLASHES = [5055, 5056];

const DOC_COMMENT = /^[ \t]*\/\*\*[\s\S]*?\*\/\s*/gm;

const NOTHING: Emitted = { files: [], errors: [] };

/** What an earlier state found that still holds for every file but `changed`. */
interface Kept {
  changed: readonly string[];
  typeErrors: readonly Sync.Diagnostic[];
  /** The results whose output is on disk. Absent if that state wrote none. */
  written: Results | undefined;
}

const sameEdits = (fileName: string, a: Results, b: Results): boolean => {
  const [first = [], second = []] = [a.get(fileName)?.edits, b.get(fileName)?.edits];
  return first === second || JSON.stringify(first) === JSON.stringify(second);
};

export class NativeBuilder {
  readonly #fs: typeof Fs;
  readonly #snapshot: Sync.Snapshot;
  readonly #project: Sync.Project;
  /** The files that have an output. */
  readonly #compiled: readonly string[];
  /** By file: its declarations without their comments. `undefined` where the compiler cannot write them. */
  readonly #signatures = new Map<string, string | undefined>();
  #kept: Kept | undefined;
  /** What the state before found, while it is open which files that still holds for. */
  #earlier: Omit<Kept, "changed"> | undefined;
  #typeErrors: readonly Sync.Diagnostic[] | undefined;
  #emitted: Emitted | undefined;
  #written: Results | undefined;

  constructor(fs: typeof Fs, snapshot: Sync.Snapshot, project: Sync.Project, compiled: readonly string[]) {
    this.#fs = fs;
    this.#snapshot = snapshot;
    this.#project = project;
    this.#compiled = compiled;
  }

  /** `before` has the same files as this state, with other text in `changed`. Its snapshot must still be open. */
  continueFrom(before: NativeBuilder, changed: readonly string[]): void {
    const typeErrors = before.#typeErrors;
    const isContained = (fileName: string): boolean => {
      const signature = before.#signatureOf(fileName);
      return signature !== undefined && signature === this.#signatureOf(fileName);
    };
    if (!typeErrors) return;
    const earlier = { typeErrors, written: before.#written };
    if (changed.every(isContained)) this.#kept = { ...earlier, changed };
    else this.#earlier = earlier;
  }

  /** Says that the edit can affect only the files that `find` gives. That is called only if it can save work. */
  limitTo(find: () => readonly string[]): void {
    if (!this.#earlier) return;
    const changed = find();
    // The compiler checks a whole program on several threads, and a list of files on one.
    if (changed.length <= this.#compiled.length / 2) this.#kept = { ...this.#earlier, changed };
  }

  /** For when another process has checked the types and found nothing. Faults in the options are still looked for. */
  trustTypes(): void {
    this.#kept = { changed: [], typeErrors: [], written: undefined };
  }

  check(): Report[] {
    const errors = this.#errors();
    const declares = errors.length === 0 && this.#declares;
    return nativeReports(declares ? this.#project.program.getDeclarationDiagnostics() : errors);
  }

  /** Makes the output in memory, once. */
  emit(results: Results): Emitted {
    if (this.#emitted) return this.#emitted;
    const { changed, written } = this.#kept ?? {};
    const isStale = (fileName: string): boolean =>
      !written || !!changed?.includes(fileName) || !sameEdits(fileName, written, results);
    const fileNames = this.#compiled.filter(isStale);
    const { program, parsedCommandLine } = this.#project;
    const declared = this.#declares ? emitDeclarations(program, fileNames) : NOTHING;
    const script = parsedCommandLine.options.emitDeclarationOnly
      ? NOTHING
      : emitJavaScript(this.#fs, this.#snapshot, this.#project, fileNames, results);
    this.#emitted = { files: [...declared.files, ...script.files], errors: [...declared.errors, ...script.errors] };
    return this.#emitted;
  }

  build(results: Results, hasErrors: boolean): Built {
    const { program, parsedCommandLine } = this.#project;
    const clashes = program.getProgramDiagnostics().filter(({ code }) => OUTPUT_CLASHES.includes(code));
    const emitted = clashes.length > 0 ? NOTHING : this.emit(results);
    const errors = [...this.#errors(), ...clashes, ...emitted.errors];
    const isBarred =
      clashes.length > 0 || (parsedCommandLine.options.noEmitOnError && (hasErrors || errors.length > 0));
    const files = isBarred ? [] : emitted.files;
    for (const [fileName, text] of files) writeIfChanged(fileName, text);
    // An error in a file's declarations is found only by emitting that file again.
    if (!isBarred && emitted.errors.length === 0) this.#written = results;
    return { reports: nativeReports(errors), outputs: files.map(([fileName]) => fileName) };
  }

  get #declares(): boolean {
    const { declaration, composite } = this.#project.parsedCommandLine.options;
    return !!(declaration || composite);
  }

  #signatureOf(fileName: string): string | undefined {
    if (!this.#signatures.has(fileName) && this.#compiled.includes(fileName)) {
      const { files, errors } = emitDeclarations(this.#project.program, [fileName]);
      const [, text] = files.find(([name]) => !name.endsWith(".map")) ?? [];
      this.#signatures.set(fileName, errors.length > 0 ? undefined : text?.replace(DOC_COMMENT, ""));
    }
    return this.#signatures.get(fileName);
  }

  /** In the order of `tsc`, which stops at the first stage that finds any. */
  #errors(): readonly Sync.Diagnostic[] {
    if (this.#typeErrors) return this.#typeErrors;
    const { program } = this.#project;
    const kept = this.#kept;
    // To the compiler, an empty list of files means all of them.
    const isSettled = kept?.changed.length === 0;
    const syntactic = isSettled ? [] : program.getSyntacticDiagnostics(kept?.changed);
    if (syntactic.length > 0) return syntactic;
    const general = [...program.getProgramDiagnostics(), ...(kept ? [] : program.getGlobalDiagnostics())];
    if (general.length > 0) return general;
    const others = kept?.typeErrors.filter(({ fileName = "" }) => !kept.changed.includes(fileName)) ?? [];
    this.#typeErrors = [...others, ...(isSettled ? [] : program.getSemanticDiagnostics(kept?.changed))];
    return this.#typeErrors;
  }
}
