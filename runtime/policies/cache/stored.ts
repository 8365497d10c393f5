/** Entries as text in a store that outlives the process. Users keep them, so the format is versioned. */

import { raceTimer, TIMED_OUT } from "../../base/abort.ts";
import { sha256 } from "../../base/sha256.ts";
import { describeError } from "../../results/kinds.ts";
import { fromBase64, toBase64 } from "../../spec/base64.ts";
import type { CacheStore } from "../../tools/tool-options.ts";
import type { Entry, EntryStore } from "./snapshot.ts";

const ENTRY_VERSION = 1;

/** How long a store that hung is left alone, so that an outage does not delay every call. */
const REST_MS = 30_000;

/** The stores that have ever failed, and until when each is left alone. */
const restingUntil = new WeakMap<object, number>();

/** Hashed, as a key holds the arguments. */
const nameOf = async (key: string): Promise<string> => `toolwright-${await sha256(key)}`;

/** Two lines: a hash that ties the entry to its name and shows any damage, then JSON. */
async function toText(name: string, { storedAt, text, blobs }: Entry): Promise<string> {
  const files = await Promise.all(
    blobs.map(async (blob) => [blob.type, toBase64(new Uint8Array(await blob.arrayBuffer()))]),
  );
  const json = JSON.stringify({ v: ENTRY_VERSION, storedAt, value: text, files });
  return `${await sha256(name + json)}\n${json}`;
}

async function fromText(name: string, stored: unknown): Promise<Entry | undefined> {
  const [hash, json = ""] = String(stored).split(/\r?\n/);
  if (!json || hash !== (await sha256(name + json))) return undefined;
  const { v, storedAt, value, files } = JSON.parse(json);
  if (v !== ENTRY_VERSION) return undefined;
  const blobs = files.map(([type, data]: [string, string]) => new Blob([fromBase64(data)], { type }));
  return { storedAt, text: value, blobs };
}

/** From Keyv 6 on, a bare adapter says so when it takes the time of expiry. Every other store takes a duration. */
function expiryFor(store: CacheStore, ttlMs: number): number | undefined {
  if (!Number.isFinite(ttlMs)) return undefined;
  const takesTime = Reflect.get(store, "capabilities")?.expires === true;
  return Math.ceil(ttlMs) + (takesTime ? Date.now() : 0);
}

/** `label` names the store in a warning. One that takes longer than `timeoutMs` has hung. */
export function storedEntries(store: CacheStore, label: string, timeoutMs: number): EntryStore {
  function noteOutage(cause: string, restMs: number): void {
    if (!restingUntil.has(store)) {
      console.warn(`toolwright: the ${label} ${cause}. Calls run without the cache until it works again.`);
    }
    restingUntil.set(store, Date.now() + restMs);
  }

  /** What `work` gives, or nothing if the store is down. */
  async function unlessDown<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    if (Date.now() < (restingUntil.get(store) ?? 0)) return undefined;
    try {
      const value = await raceTimer(work(), timeoutMs);
      if (value !== TIMED_OUT) return value;
      noteOutage(`gave no answer in ${timeoutMs} ms`, REST_MS);
    } catch (error) {
      noteOutage(`failed with ${describeError(error)}`, 0);
    }
    return undefined;
  }

  return {
    get: (key) =>
      unlessDown(async () => {
        const name = await nameOf(key);
        return fromText(name, await store.get(name));
      }),
    set: (key, entry, ttlMs) =>
      unlessDown(async () => {
        const name = await nameOf(key);
        await store.set(name, await toText(name, entry), expiryFor(store, ttlMs));
      }),
  };
}
