/** Files as the compiler sees them: with forward slashes in their names, and no byte order mark in their text. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";

export const fullPath = (...parts: string[]): string => resolve(...parts).replaceAll(sep, "/");

export const withoutBom = (text: string): string => (text.startsWith("\uFEFF") ? text.slice(1) : text);

/** Empty for a file that has just been deleted. */
export function readText(fileName: string): string {
  try {
    const bytes = readFileSync(fileName);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : undefined;
    return encoding ? new TextDecoder(encoding).decode(bytes) : withoutBom(bytes.toString());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

/** Leaves an equal file alone, so that whatever watches the output sees only real changes. */
export function writeIfChanged(fileName: string, text: string): void {
  if (!existsSync(fileName)) mkdirSync(dirname(fileName), { recursive: true });
  else if (readFileSync(fileName, "utf8") === text) return;
  writeFileSync(fileName, text);
}

/** Each file called `name` in `folder` or above it, nearest first. */
export function filesAbove(folder: string, name: string): string[] {
  const here = fullPath(folder, name);
  const above = dirname(folder) === folder ? [] : filesAbove(dirname(folder), name);
  return existsSync(here) ? [here, ...above] : above;
}
