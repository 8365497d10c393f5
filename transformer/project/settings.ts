/** A tsconfig as plain data: what the compiler makes of it, and what TypeScript 7 does not pass on. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import type { ProjectOptions } from "../result.ts";
import { cacheFor, type Tracked } from "./cache.ts";
import { findEntry, isOurEntry, readEntry } from "./entry-options.ts";
import { fullPath, readText, realPathOf } from "./files.ts";
import type { Inputs } from "./inputs.ts";
import { loadToolchain } from "./load-toolchain.ts";
import { type Report, toReports } from "./report.ts";
import type { CompilerOptions } from "./toolchain.ts";

export interface Settings {
  /** The files that the tsconfig lists, with every link followed. */
  rootFiles: readonly string[];
  /** The tsconfig files under `references`. */
  references: readonly string[];
  options: CompilerOptions;
  toolOptions: ProjectOptions;
  /** Whether a patched compiler would run transformers other than ours. */
  hasOtherTransformers: boolean;
  /** The tsconfig and the files that it extends. */
  configFiles: readonly string[];
  /** Faults in those, and in the toolwright entry. */
  reports: Report[];
}

export const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json"];

/** The config file that a reference or `--project` names. A folder stands for its tsconfig.json or jsconfig.json. */
export function configFileAt(path: string): string {
  if (path.endsWith(".json")) return fullPath(path);
  return CONFIG_NAMES.map((name) => fullPath(path, name)).find(existsSync) ?? fullPath(path, "tsconfig.json");
}

/** get-tsconfig looks in its cache before it reads a file as UTF-8, so this gives it the text that the compiler sees. */
class DecodedFiles extends Map<string, string> {
  readonly #read: (fileName: string) => string;

  constructor(read: (fileName: string) => string) {
    super();
    this.#read = read;
  }

  override get(key: string): string | undefined {
    const [, fileName] = /^readFileSync:(.*):utf8$/s.exec(key) ?? [];
    return fileName ? this.#read(fullPath(fileName)) : super.get(key);
  }
}

/** With `extends` applied. A file that cannot be read is the compiler's to report. */
export function readConfigJson(configFile: string, read = readText): TsConfigJsonResolved {
  try {
    return parseTsconfig(configFile, new DecodedFiles(read));
  } catch {
    return {};
  }
}

export const allowsJs = ({ allowJs, checkJs }: CompilerOptions): boolean => allowJs ?? checkJs ?? false;

/** The folder in which a pattern of `include` starts. */
const rootOf = (folder: string, pattern: string): string => fullPath(folder, `${pattern}`.replace(/[^/]*[*?].*/, ""));

function parseSettings(configFile: string, inputs: Inputs): Settings {
  const folder = dirname(configFile);
  const toolchain = loadToolchain(folder);
  const readAt = Date.now();
  const { rootFiles, references, options, reports } = toolchain.readConfig(configFile, inputs);
  const texts = new Map([[configFile, inputs.read(configFile, readAt)]]);
  const read = (fileName: string): string => {
    if (!texts.has(fileName)) texts.set(fileName, inputs.read(fileName, readAt));
    return texts.get(fileName) ?? "";
  };
  const { compilerOptions, files, include = files ? [] : ["."] } = readConfigJson(configFile, read);
  const roots = [include].flat().map((pattern) => rootOf(folder, pattern));
  const skipped = [options.outDir, options.declarationDir].filter((path) => path !== undefined);
  const { sources } = inputs.addTree({ roots, skipped, allowJs: allowsJs(options) }, readAt);
  // `include` may name a single file, which no walk of folders finds.
  for (const root of roots) inputs.probe(root);
  const walked = new Set(sources);
  for (const fileName of rootFiles) if (!walked.has(fileName)) inputs.probe(fileName);

  const plugins = [compilerOptions?.plugins ?? []].flat() as Record<string, unknown>[];
  const entry = readEntry(findEntry(plugins), () => [...texts].map(([fileName, text]) => ({ fileName, text })));
  return {
    rootFiles: rootFiles.map(realPathOf),
    references: references.map(configFileAt),
    options,
    toolOptions: entry.options,
    hasOtherTransformers: plugins.some((plugin) => plugin?.transform !== undefined && !isOurEntry(plugin)),
    configFiles: [...texts.keys()],
    reports: [...reports, ...toReports(entry.faults, read)],
  };
}

/** This loads a compiler only if something has changed since the last time. */
export const readSettings = (configFile: string): Tracked<Settings> =>
  cacheFor(dirname(configFile)).remember(["settings", configFile], (inputs) => parseSettings(configFile, inputs));
