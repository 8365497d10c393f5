/** A tsconfig as toolwright needs it: what the compiler makes of it, and what TypeScript 7 does not pass on. */
import { dirname } from "node:path";
import { parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { findEntry, type PluginEntry } from "./entry-options.ts";
import { fullPath, readText } from "./files.ts";
import { readTree, type Tree } from "./stamps.ts";
import type { Config, Toolchain } from "./toolchain.ts";

export interface Settings extends Config {
  readAt: number;
  entry: PluginEntry | undefined;
  /** Lists the folders in which a new file would join the project. */
  readTree(): Tree;
}

/** The tsconfig that a reference or `--project` names. */
export const configFileAt = (path: string): string =>
  path.endsWith(".json") ? fullPath(path) : fullPath(path, "tsconfig.json");

/** get-tsconfig looks in its cache before it reads a file as UTF-8, so this gives it the text that the compiler sees. */
class DecodedFiles extends Map<string, string> {
  override get(key: string): string | undefined {
    const [, fileName] = /^readFileSync:(.*):utf8$/s.exec(key) ?? [];
    return fileName ? readText(fileName) : super.get(key);
  }
}

/** With `extends` applied. A file that cannot be read is the compiler's to report. */
export function readConfigJson(configFile: string): TsConfigJsonResolved {
  try {
    return parseTsconfig(configFile, new DecodedFiles());
  } catch {
    return {};
  }
}

export function readSettings(toolchain: Toolchain, configFile: string): Settings {
  const readAt = Date.now();
  const config = toolchain.readConfig(configFile);
  const { compilerOptions, files, include = files ? [] : ["."] } = readConfigJson(configFile);
  const { outDir, declarationDir, allowJs } = config.options;
  const roots = [include].flat().map((glob) => fullPath(dirname(configFile), `${glob}`.replace(/[^/]*[*?].*/, "")));
  return {
    ...config,
    readAt,
    entry: findEntry(compilerOptions?.plugins),
    readTree: () => readTree(roots, [outDir, declarationDir], allowJs ? /\.[cm]?[jt]sx?$/ : /\.[cm]?tsx?$/),
  };
}
