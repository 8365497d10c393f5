/** One tsconfig, its program and its tools, kept in step with the disk. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Diagnostic } from "../result.ts";
import { isInstalled } from "../source/packages.ts";
import { type Analysed, analyse, type Results } from "./analyses.ts";
import { type Cache, cacheFor, type Tracked } from "./cache.ts";
import { filesAbove, foldersAbove, fullPath, readText } from "./files.ts";
import { Inputs } from "./inputs.ts";
import { loadToolchain } from "./load-toolchain.ts";
import { filesReached } from "./reach.ts";
import { type Report, toReports } from "./report.ts";
import { readSettings, type Settings } from "./settings.ts";
import type { Config, Program } from "./toolchain.ts";
import { analysedIn, type ProjectTools, toolsOf } from "./tools.ts";

/** The project at one moment, with its compiler at hand. */
export interface Loaded {
  program: Program;
  results: Results;
  /** Faults in the tsconfig and in its toolwright entry. */
  setupReports: Report[];
  inputs: Inputs;
  report(diagnostics: readonly Diagnostic[]): Report[];
}

/** An install can change toolwright's own dependencies, which no program reads. */
const PACKAGE_FILES = ["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];

/** The settings of a project and of all that it refers to. */
function settingsBehind(configFile: string, own: Tracked<Settings>): Tracked<Settings>[] {
  const all = new Map([[configFile, own]]);
  for (const { value } of all.values()) {
    for (const reference of value.references) {
      if (!all.has(reference) && existsSync(reference)) all.set(reference, readSettings(reference));
    }
  }
  return [...all.values()];
}

/** Whether a program of `fileNames` can take in these changes, or must be loaded afresh. */
const areEdits = (changed: readonly string[], fileNames: ReadonlyMap<string, unknown>): boolean =>
  changed.every((path) => fileNames.has(path) && !isInstalled(path) && !path.endsWith(".json"));

export class Project {
  readonly configFile: string;
  readonly cache: Cache;
  #settings: Tracked<Settings> | undefined;
  #rootFiles: Set<string> | undefined;
  #config: Config | undefined;
  #tools: Tracked<ProjectTools> | undefined;
  #loaded: (Loaded & { analysed: Analysed }) | undefined;

  constructor(configFile: string) {
    this.configFile = configFile;
    this.cache = cacheFor(dirname(configFile));
  }

  get settings(): Settings {
    return this.#trackedSettings.value;
  }

  /** Whether the tsconfig has no files of its own, and only refers to others. */
  get isOnlyAList(): boolean {
    return this.settings.rootFiles.length === 0 && this.settings.references.length > 0;
  }

  /** `fileName` has its links followed. */
  lists(fileName: string): boolean {
    this.#rootFiles ??= new Set(this.settings.rootFiles);
    return this.#rootFiles.has(fileName);
  }

  /** Loads on first use, and stays the same object until `refresh` finds a change. */
  get loaded(): Loaded {
    this.#loaded ??= this.#load();
    return this.#loaded;
  }

  /** From the cache if nothing has changed, and then no compiler is loaded. */
  get tools(): ProjectTools {
    if (!this.#tools && !this.#loaded) {
      const stored = this.#storedTools();
      if (stored?.inputs.isCurrent()) this.#tools = stored;
    }
    return this.storeTools();
  }

  /** Leaves the analysis in the cache, for the next run of any route. */
  storeTools(): ProjectTools {
    if (this.#tools) return this.#tools.value;
    this.#loaded ??= this.#load();
    const { inputs, analysed } = this.#loaded;
    const configFiles = [...this.settings.configFiles, ...this.#packageFiles()];
    this.#tools = { value: toolsOf(this.#loaded, analysed, configFiles), inputs };
    this.cache.writeTracked(["tools", this.configFile], this.#tools);
    return this.#tools.value;
  }

  /** Whether any of these files is no longer as `tools` read it. It is cheaper than `refresh`. */
  hasChanged(fileNames: readonly string[]): boolean {
    return fileNames.some((fileName) => this.#tools?.inputs.hasChanged(fileName));
  }

  /** The file that an import in `importer` names to the compiler. */
  resolve(specifier: string, importer: string): string | undefined {
    const resolve = (inputs: Inputs): string =>
      this.#readConfig(new Inputs()).resolve(specifier, importer, inputs) ?? "";
    const name = ["import", this.configFile, dirname(importer), specifier];
    return this.cache.remember(name, resolve, JSON.stringify(this.settings.options)).value || undefined;
  }

  refresh(): void {
    const before = this.#loaded;
    const readAt = Date.now();
    // A program's inputs hold those of its settings.
    const changed = (before ?? this.#tools ?? this.#settings)?.inputs.changedFiles();
    if (changed?.length === 0) return;
    this.#tools = undefined;
    this.#loaded = undefined;
    if (before && changed && areEdits(changed, before.analysed.versions)) {
      const program = before.program.update(changed);
      this.#loaded = this.#analyse(program, before.inputs, readAt, new Set(changed), before.analysed);
    } else {
      this.#settings = undefined;
      this.#rootFiles = undefined;
      this.#config = undefined;
    }
    before?.program.dispose();
  }

  get #trackedSettings(): Tracked<Settings> {
    this.#settings ??= readSettings(this.configFile);
    return this.#settings;
  }

  #readConfig(inputs: Inputs): Config {
    this.#config ??= loadToolchain(dirname(this.configFile)).readConfig(this.configFile, inputs);
    return this.#config;
  }

  #packageFiles(): string[] {
    return PACKAGE_FILES.flatMap((name) => filesAbove(dirname(this.configFile), name).slice(0, 1));
  }

  #storedTools(): Tracked<ProjectTools> | undefined {
    return this.cache.readTracked(["tools", this.configFile]);
  }

  /** An earlier run's analysis, if sources have been edited since and nothing else has changed. */
  #storedAnalysis(): Analysed | undefined {
    const stored = this.#storedTools();
    const changed = stored?.inputs.changedFiles();
    if (!stored || !changed) return undefined;
    const analysed = analysedIn(stored.value);
    return areEdits(changed, analysed.versions) ? analysed : undefined;
  }

  #load(): Loaded & { analysed: Analysed } {
    const all = settingsBehind(this.configFile, this.#trackedSettings);
    const inputs = new Inputs(...all.map((each) => each.inputs.save()));
    for (const fileName of this.#packageFiles()) inputs.include(fileName);
    const config = this.#readConfig(inputs);
    const readAt = Date.now();
    return this.#analyse(config.load(inputs), inputs, readAt, undefined, this.#storedAnalysis());
  }

  /** Without `changed`, every file of the program is new to `inputs`. */
  #analyse(program: Program, inputs: Inputs, readAt: number, changed?: ReadonlySet<string>, before?: Analysed) {
    const { compiler, ownFiles } = program;
    const fileNames = program.fileNames.filter((fileName) => !program.isLibrary(fileName));
    const isNew = (fileName: string): boolean => !changed || changed.has(fileName) || !before?.versions.has(fileName);
    const texts = new Map(fileNames.filter(isNew).map((fileName) => [fileName, inputs.read(fileName, readAt)]));
    // Analysis asks which package a file belongs to.
    const folders = new Set([...new Set([...texts.keys()].map(dirname))].flatMap(foldersAbove));
    for (const folder of folders) inputs.include(fullPath(folder, "package.json"));

    const versions = new Map(fileNames.map((fileName) => [fileName, inputs.versionOf(fileName) ?? ""]));
    const textOf = (fileName: string): string => texts.get(fileName) ?? readText(fileName);
    const { toolOptions, reports } = this.settings;
    const analysed = analyse({ compiler, versions, ownFiles, textOf, settings: "" }, toolOptions, before);
    if (changed && analysed.isEditLocal) {
      program.limitTo?.(() => filesReached(analysed.compiler ?? compiler, changed, fileNames));
    }
    return {
      program,
      analysed,
      results: analysed.results,
      setupReports: reports,
      inputs,
      report: (diagnostics: readonly Diagnostic[]) =>
        toReports(diagnostics, (fileName) => compiler.file(fileName)?.text ?? ""),
    };
  }
}
