/** One tsconfig, its program and its tools, kept in step with the disk. */

import { dirname } from "node:path";
import type { Diagnostic } from "../result.ts";
import { isInstalled } from "../source/packages.ts";
import { Analyses, type Results, reachesEverywhere } from "./analyses.ts";
import { readEntry } from "./entry-options.ts";
import { filesAbove, readText } from "./files.ts";
import { findToolchain } from "./find-toolchain.ts";
import { type Report, toReports } from "./report.ts";
import { readSettings, type Settings } from "./settings.ts";
import { stampOf, type Tree } from "./stamps.ts";
import type { Program, Toolchain } from "./toolchain.ts";

/** The project at one moment. */
export interface Loaded {
  program: Program;
  results: Results;
  /** Faults in the tsconfig and in its toolwright entry. */
  setupReports: Report[];
  /** The files that decide how everything is compiled. */
  configFiles: readonly string[];
  tree: Tree;
  /** Of every source, config file and folder that was read, outside `node_modules`. */
  stamps: Map<string, string>;
  /** Filled in by `Project.globalFiles`. */
  globalFiles?: readonly string[];
  report(diagnostics: readonly Diagnostic[]): Report[];
}

/** Installed files are too many to watch, so a change in one of these stands for a change in them. */
const PACKAGE_FILES = ["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];

const packageFiles = (folder: string): string[] =>
  PACKAGE_FILES.flatMap((name) => filesAbove(folder, name).slice(0, 1));

export class Project {
  readonly configFile: string;
  readonly toolchain: Toolchain;
  #settings: Settings | undefined;
  #loaded: Loaded | undefined;
  #analyses = new Analyses();
  readonly #reaches = new Map<string, { stamp: string; isGlobal: boolean }>();

  constructor(configFile: string) {
    this.configFile = configFile;
    this.toolchain = findToolchain(dirname(configFile));
  }

  get settings(): Settings {
    this.#settings ??= readSettings(this.toolchain, this.configFile);
    return this.#settings;
  }

  /** Loads on first use, and stays the same object until `refresh` finds a change. */
  get loaded(): Loaded {
    if (!this.#loaded) {
      const { readAt, readTree, load } = this.settings;
      this.#analyses = new Analyses();
      const tree = readTree();
      this.#loaded = this.#analyse(load(), tree, new Map(), readAt);
    }
    return this.#loaded;
  }

  /** The files that can change a tool's types without being imported. */
  get globalFiles(): readonly string[] {
    const { loaded } = this;
    const { program, stamps } = loaded;
    loaded.globalFiles ??= program.fileNames.filter((fileName) => {
      const stamp = stamps.get(fileName);
      if (stamp && this.#reaches.get(fileName)?.stamp !== stamp) {
        const isGlobal = !fileName.endsWith(".json") && reachesEverywhere(program.textOf(fileName));
        this.#reaches.set(fileName, { stamp, isGlobal });
      }
      return stamp && this.#reaches.get(fileName)?.isGlobal;
    });
    return loaded.globalFiles;
  }

  /** Whether any of `paths` is no longer as it was read. It is cheaper than `refresh`. */
  hasChanged(paths: readonly string[]): boolean {
    const { stamps } = this.loaded;
    return paths.some((path) => stamps.has(path) && stamps.get(path) !== stampOf(path));
  }

  refresh(): void {
    const before = this.#loaded;
    if (!before) {
      this.#settings = undefined;
      return;
    }
    const readAt = Date.now();
    const changed = new Set([...before.stamps.keys()].filter((path) => this.hasChanged([path])));
    if (changed.size === 0) return;
    const tree = before.tree.folders.some((folder) => changed.has(folder)) ? this.settings.readTree() : before.tree;
    const sources = before.program.fileNames.filter((fileName) => changed.has(fileName));
    const unchanged = new Map([...before.stamps].filter(([path]) => !changed.has(path)));
    const isReshaped =
      tree.listing !== before.tree.listing ||
      before.configFiles.some((fileName) => changed.has(fileName)) ||
      sources.some((fileName) => !stampOf(fileName));

    if (isReshaped) {
      this.#settings = undefined;
      this.#loaded = undefined;
    } else if (sources.length > 0) {
      this.#loaded = this.#analyse(before.program.update(sources), tree, unchanged, readAt);
    } else {
      before.tree = tree;
      for (const folder of [...changed, ...tree.folders]) before.stamps.set(folder, stampOf(folder, readAt));
      return;
    }
    before.program.dispose();
  }

  #analyse(program: Program, tree: Tree, known: ReadonlyMap<string, string>, readAt: number): Loaded {
    const { compiler, fileNames, ownFiles, textOf } = program;
    const configFiles = [...program.configFiles, ...packageFiles(dirname(this.configFile))];
    const isOurs = (path: string): boolean => !isInstalled(path) && !compiler.isStandardLibrary(path);
    const paths = [...configFiles, ...tree.folders, ...fileNames.filter(isOurs)];
    const stamps = new Map(paths.map((path) => [path, known.get(path) ?? stampOf(path, readAt)]));

    const configs = () => program.configFiles.map((fileName) => ({ fileName, text: readText(fileName) }));
    const { options, faults } = readEntry(this.settings.entry, configs);
    const versions = new Map(fileNames.map((fileName) => [fileName, stamps.get(fileName) ?? ""]));
    return {
      program,
      results: this.#analyses.update({ compiler, versions, ownFiles, textOf, settings: "" }, options),
      setupReports: [...this.settings.reports, ...toReports(faults, readText)],
      configFiles,
      tree,
      stamps,
      report: (diagnostics) => toReports(diagnostics, (fileName) => compiler.file(fileName)?.text ?? ""),
    };
  }
}
