/** The default store, which all the tools of a process share. */
import { LRUCache } from "lru-cache";
import type { Entry, EntryStore } from "./snapshot.ts";

const entries = new LRUCache<string, Entry>({
  max: 10_000,
  maxSize: 50_000_000,
  sizeCalculation: ({ text, blobs }, key) => blobs.reduce((sum, blob) => sum + blob.size, key.length + text.length),
});

export const memoryEntries: EntryStore = {
  get: (key) => entries.get(key),
  set: (key, entry) => entries.set(key, entry),
};
