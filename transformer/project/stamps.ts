/** How a project learns what has changed on disk, whatever any watcher has or has not told it. */
import { readdirSync, statSync } from "node:fs";

/** File systems round their clocks down, by about this much. */
const CLOCK_SLACK_MS = 20;

let unsureStamps = 0;

/**
 * Text that differs once the file or folder has changed. Give `readAt` when the stamp is taken after the file was read:
 * one that may have changed in between gets a stamp that matches nothing, and so is read again.
 */
export function stampOf(path: string, readAt = Number.POSITIVE_INFINITY): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "";
  const isUnsure = stats.ctimeMs > readAt - CLOCK_SLACK_MS && stats.ctimeMs <= Date.now() + CLOCK_SLACK_MS;
  return isUnsure ? `unsure ${unsureStamps++}` : `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size} ${stats.ino}`;
}

export interface Tree {
  folders: string[];
  /** The names of the sources in them, as one text. */
  listing: string;
}

/** Walks `roots` as the compiler does, leaving out `node_modules`, hidden folders and `skipped`. */
export function readTree(roots: readonly string[], skipped: readonly unknown[], isSource: RegExp): Tree {
  const folders = new Set(roots);
  const sources: string[] = [];
  for (const folder of folders) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      if (entry.name.startsWith(".") || entry.name === "node_modules" || skipped.includes(path)) continue;
      if (entry.isDirectory()) folders.add(path);
      else if (isSource.test(entry.name)) sources.push(path);
    }
  }
  return { folders: [...folders], listing: sources.join("\n") };
}
