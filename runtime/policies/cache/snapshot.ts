/** A value frozen as text, so that nobody who holds the original or a copy can alter what the cache returns later. */
import { parse, stringify } from "devalue";
import { isPlain } from "../../spec/copy.ts";

export interface Snapshot {
  text: string;
  /** Blobs cannot be altered, so `text` only refers to them. */
  blobs: Blob[];
}

/** A snapshot, and when it was stored, in milliseconds since 1970. */
export interface Entry extends Snapshot {
  storedAt: number;
}

/** Where entries are kept. Neither method rejects or hangs: a cache that fails is only slower. */
export interface EntryStore {
  get(key: string): Entry | undefined | Promise<Entry | undefined>;
  set(key: string, entry: Entry, ttlMs: number): unknown;
}

/** By prototype. A subclass would come back as its base, and any other class as a plain object. */
const RESTORABLE = new Set<unknown>(
  [Array, Date, Map, Set, RegExp, URL, ArrayBuffer, Uint8Array, Float32Array, Float64Array].map(
    (type) => type.prototype,
  ),
);

function isRestorable(value: object): boolean {
  // A hidden member, such as a `toJSON` that leaves out a secret, would be lost.
  if (isPlain(value)) return Reflect.ownKeys(value).length === Object.keys(value).length;
  if (!RESTORABLE.has(Object.getPrototypeOf(value))) return false;
  // A view is written with its whole buffer, which may hold other people's data.
  if (ArrayBuffer.isView(value)) return value.byteLength === value.buffer.byteLength;
  return Object.keys(value).length <= (Array.isArray(value) ? value.length : 0);
}

function refuseInexact(value: unknown): undefined {
  if (typeof value === "object" && value !== null && !isRestorable(value)) throw new TypeError();
}

const byKey = ([one]: [string, unknown], [other]: [string, unknown]): number => (one < other ? -1 : 1);

function write(value: unknown, reducers: Parameters<typeof stringify>[1]): string | undefined {
  try {
    return stringify(value, { ...reducers, refuseInexact });
  } catch {
    return undefined;
  }
}

/** Nothing for a value that could not be restored exactly. */
export function snapshotOf(value: unknown): Snapshot | undefined {
  const blobs: Blob[] = [];
  const text = write(value, { Blob: (each) => each?.constructor === Blob && blobs.push(each) });
  return text === undefined ? undefined : { text, blobs };
}

export const restore = ({ text, blobs }: Snapshot): unknown => parse(text, { Blob: (count) => blobs[count - 1] });

/** Text that is equal only for equal values, whatever the order of their keys. Nothing if that cannot be told. */
export const canonicalText = (value: unknown): string | undefined =>
  write(value, { Object: (each) => isPlain(each) && Object.entries(each).sort(byKey) });
