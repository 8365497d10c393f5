/** Files as the compiler sees them: with forward slashes in their names, and no byte order mark in their text. */
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";

export const fullPath = (...parts: string[]): string => resolve(...parts).replaceAll(sep, "/");

/** With every link followed. A path that does not exist stays as it is. */
export function realPathOf(path: string): string {
  try {
    return fullPath(realpathSync.native(path));
  } catch {
    return path;
  }
}

export const isJavaScript = (fileName: string): boolean => /\.[cm]?jsx?$/.test(fileName);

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

/** `folder` and each one above it, nearest first. */
export const foldersAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))];

/** In `folder` and each one above it, the first of `names` that is there. Nearest first. */
export const filesAbove = (folder: string, ...names: string[]): string[] =>
  foldersAbove(folder).flatMap((each) => names.map((name) => fullPath(each, name)).find(existsSync) ?? []);
