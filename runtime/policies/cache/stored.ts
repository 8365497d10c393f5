/** Entries as text in a store that outlives the process. Users keep them, so the format is versioned. */
import { fromBase64, toBase64 } from "../../spec/base64.ts";
import type { CacheStore } from "../../tools/tool-options.ts";
import { tolerantly } from "./outage.ts";
import type { Entry, Shelf } from "./shelf.ts";

const ENTRY_VERSION = 1;

async function sha256(text: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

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

export const storedShelf = (store: CacheStore, label: string, patienceMs: number): Shelf => ({
  get: (key) =>
    tolerantly({ store, label, patienceMs }, async () => {
      const name = await nameOf(key);
      return fromText(name, await store.get(name));
    }),
  set: (key, entry, ttlMs) =>
    tolerantly({ store, label, patienceMs }, async () => {
      const name = await nameOf(key);
      await store.set(name, await toText(name, entry), Number.isFinite(ttlMs) ? Math.ceil(ttlMs) : undefined);
    }),
});
