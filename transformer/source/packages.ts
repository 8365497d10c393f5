import { readFileSync } from "node:fs";
import { posix } from "node:path";

/** Equal packages are the same object. */
export interface Package {
  name: string;
  /** Empty for files that are in no package. */
  folder: string;
  /** Whether its manifest names toolwright, so that it may hold compiled tools. */
  usesToolwright?: boolean;
}

const NO_PACKAGE: Package = { name: "", folder: "" };

function manifestIn(folder: string): { name?: unknown } | undefined {
  try {
    return JSON.parse(readFileSync(`${folder}/package.json`, "utf8").trim());
  } catch {
    return undefined;
  }
}

/** Finds the package of a file. A manifest with no name inside a package only sets a folder's module type. */
export function packageFinder(): (fileName: string) => Package {
  const byFolder = new Map<string, Package>();
  const find = (folder: string): Package => {
    const manifest = manifestIn(folder);
    if (typeof manifest?.name === "string") {
      return { name: manifest.name, folder, usesToolwright: JSON.stringify(manifest).includes('"toolwright":') };
    }
    const parent = posix.dirname(folder);
    const outer = parent === folder ? NO_PACKAGE : inFolder(parent);
    return manifest && !outer.name ? { name: "", folder } : outer;
  };
  const inFolder = (folder: string): Package => {
    if (!byFolder.has(folder)) byFolder.set(folder, find(folder));
    return byFolder.get(folder) as Package;
  };
  return (fileName) => inFolder(posix.dirname(fileName));
}

export const isInstalled = (fileName: string): boolean => fileName.includes("/node_modules/");
