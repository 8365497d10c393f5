/** The default shelf, which all the tools of a process share. `lru-cache` would add 6 KB gzipped to every bundle. */
import type { Entry, Shelf } from "./shelf.ts";

const MOST_ENTRIES = 10_000;
const MOST_CHARACTERS = 50_000_000;

/** The least recently used comes first. */
const entries = new Map<string, Entry>();
let characters = 0;

const sizeOf = (key: string, { text, blobs }: Entry): number =>
  blobs.reduce((sum, blob) => sum + blob.size, key.length + text.length);

function take(key: string): Entry | undefined {
  const entry = entries.get(key);
  if (entry) characters -= sizeOf(key, entry);
  entries.delete(key);
  return entry;
}

function set(key: string, entry: Entry): void {
  take(key);
  if (sizeOf(key, entry) > MOST_CHARACTERS) return;
  entries.set(key, entry);
  characters += sizeOf(key, entry);
  while (entries.size > MOST_ENTRIES || characters > MOST_CHARACTERS) take(entries.keys().next().value as string);
}

function get(key: string): Entry | undefined {
  const entry = take(key);
  if (entry) set(key, entry);
  return entry;
}

export const memoryShelf: Shelf = { get, set };
