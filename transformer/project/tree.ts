/** The folders in which a new file would join a project. */
import { readdirSync, statSync } from "node:fs";
import { realPathOf } from "./files.ts";

export interface TreeQuery {
  roots: readonly string[];
  /** Folders to leave out, such as the output's. */
  skipped: readonly string[];
  allowJs: boolean;
}

export interface Tree {
  folders: string[];
  sources: string[];
  /** Differs whenever a source comes or goes, or a link leads elsewhere. */
  listing: string;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // The compiler passes over a folder that it may not read, such as a database's.
    return [];
  }
}

/** Walks `roots` as the compiler does: through links, and not into `node_modules` or hidden folders. */
export function readTree({ roots, skipped, allowJs }: TreeQuery): Tree {
  const isSource = allowJs ? /\.[cm]?[jt]sx?$/ : /\.[cm]?tsx?$/;
  const folders = new Set(roots);
  const sources: string[] = [];
  const targets = new Set<string>();
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.name.startsWith(".") || entry.name === "node_modules" || skipped.includes(path)) continue;
      if (entry.isSymbolicLink()) {
        const target = realPathOf(path);
        // A link may lead to a folder above itself.
        if (!targets.has(target) && isFolder(target)) folders.add(path);
        targets.add(target);
      }
      if (entry.isDirectory()) folders.add(path);
      else if (isSource.test(entry.name)) sources.push(path);
    }
  }
  return { folders: [...folders], sources, listing: [...sources, ...targets].join("\n") };
}
