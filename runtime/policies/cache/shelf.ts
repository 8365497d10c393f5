import type { Snapshot } from "./snapshot.ts";

export interface Entry extends Snapshot {
  /** Milliseconds since 1970. */
  storedAt: number;
}

/** Where entries are kept. Neither method rejects or hangs: a cache that fails is only slower. */
export interface Shelf {
  get(key: string): Entry | undefined | Promise<Entry | undefined>;
  set(key: string, entry: Entry, ttlMs: number): unknown;
}
