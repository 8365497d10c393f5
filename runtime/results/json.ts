/**
 * Turns any value into JSON, keeping what `JSON.stringify` drops and surviving what makes it throw. It reads no more of
 * a value than it has room for, since shared references can make a small object's JSON vast.
 */
import { toBase64 } from "../spec/base64.ts";
import { isPlain } from "../spec/copy.ts";
import type { Json } from "../spec/spec.ts";
import { describeError, hasMethod, isError, isLive } from "./kinds.ts";
import type { View } from "./view.ts";

const MAX_DEPTH = 500;

/** The room for a value that no model reads, such as a result that is shown to the user. */
export const MAX_CHARS = 50_000_000;

export interface WriterSettings {
  /** The first `room` characters of the JSON are right, or the last with `fromEnd`. The rest may be missing. */
  room?: number;
  fromEnd?: boolean;
  /** The tool's own instance, which counts as live. */
  owner?: object | undefined;
}

export const describeBlob = (blob: Blob): string => `[${blob.type || "File"}, ${blob.size} bytes]`;

/** Writes one value. `Date`, `bigint`, `URL`, `Set`, `Map` and bytes take the form that they have in arguments. */
export class JsonWriter {
  readonly blobs: Blob[] = [];
  /** The first live object that was met, and the keys that lead to it. */
  live: { value: object; path: (string | number)[] } | undefined;
  readonly #fromEnd: boolean;
  readonly #owner: object | undefined;
  readonly #ancestors: object[] = [];
  readonly #path: (string | number)[] = [];
  /** Each value takes off no more than its JSON's length. */
  #room: number;

  constructor({ room = MAX_CHARS, fromEnd = false, owner }: WriterSettings = {}) {
    this.#room = room;
    this.#fromEnd = fromEnd;
    this.#owner = owner;
  }

  /** Whether the value did not fit. */
  get isCut(): boolean {
    return this.#room < 0;
  }

  /** Nothing for a value that JSON leaves out, such as a function. */
  write(value: unknown, view?: View): Json | undefined {
    switch (typeof value) {
      case "string":
        return this.#text(value);
      case "number":
        this.#room--;
        return Number.isFinite(value) ? value : String(value);
      case "boolean":
        this.#room -= 4;
        return value;
      case "bigint":
        return this.#text(String(value));
      case "object":
        return value === null ? null : this.#enter(value, view);
      default:
        return undefined;
    }
  }

  #text(text: string): string {
    const kept = Math.max(this.#room, 0) + 1;
    this.#room -= text.length;
    if (text.length <= kept) return text;
    return this.#fromEnd ? text.slice(-kept) : text.slice(0, kept);
  }

  #enter(value: object, view: View | undefined): Json | undefined {
    const ancestors = this.#ancestors;
    if (ancestors.includes(value)) return this.#text("[Circular]");
    if (ancestors.length >= MAX_DEPTH) return this.#text("[Too deep]");
    const pathLength = this.#path.length;
    ancestors.push(value);
    try {
      if (Array.isArray(value)) return this.#list(value, view);
      const isData = value !== this.#owner && isPlain(value) && typeof value.toJSON !== "function";
      return isData ? this.#record(value, view) : this.#instance(value, view);
    } catch {
      this.#path.length = pathLength;
      return this.#text("[Unreadable]");
    } finally {
      ancestors.pop();
    }
  }

  #instance(value: object, view: View | undefined): Json | undefined {
    if (this.#noteIfLive(value)) return this.#text("[Withheld]");
    if (value instanceof Set) return this.#list([...value], view);
    if (value instanceof Map) {
      const isRecord = [...value.keys()].every((key) => typeof key === "string");
      return isRecord ? this.#record(Object.fromEntries(value), view) : this.#list([...value], view);
    }
    if (value instanceof Blob) {
      this.blobs.push(value);
      return this.#text(describeBlob(value));
    }
    if (isError(value)) return this.#text(describeError(value));
    if (value instanceof ArrayBuffer) return this.#bytes(new Uint8Array(value));
    if (value instanceof Uint8Array) return this.#bytes(value);
    if (ArrayBuffer.isView(value)) return this.#list(value as Int32Array, undefined);
    if (value instanceof RegExp) return this.#text(String(value));
    const replaced = hasMethod(value, "toJSON") ? (value as { toJSON(): unknown }).toJSON() : value;
    if (replaced !== value) return this.write(replaced, view);
    // A promise would pass for an empty object.
    if (Symbol.toStringTag in value && !view && Object.keys(value).length === 0) {
      return this.#text(`[${value[Symbol.toStringTag]}]`);
    }
    return this.#record(value, view, view?.instanceKeys);
  }

  #noteIfLive(value: unknown): boolean {
    if (typeof value !== "object" || value === null) return false;
    if (value !== this.#owner && (isPlain(value) || !isLive(value))) return false;
    this.live ??= { value, path: [...this.#path] };
    return true;
  }

  #bytes(bytes: Uint8Array): string {
    // Base64 takes more characters than bytes, and comes in groups of three bytes.
    const excess = Math.floor(Math.max(0, bytes.length - this.#room - 3) / 3) * 3;
    return this.#text(toBase64(this.#fromEnd ? bytes.subarray(excess) : bytes.subarray(0, bytes.length - excess)));
  }

  #member(key: string | number, value: unknown, view: View | undefined): Json | undefined {
    this.#path.push(key);
    const json = this.write(value, view);
    this.#path.pop();
    return json;
  }

  #list(items: ArrayLike<unknown>, view: View | undefined): Json[] {
    const list: Json[] = [];
    for (let count = 0; count < items.length && this.#room >= 0; count++) {
      const index = this.#fromEnd ? items.length - 1 - count : count;
      const item = items[index];
      this.#room--;
      const json = typeof item === "object" ? this.#member(index, item, view?.item(index)) : this.write(item);
      list.push(json ?? null);
    }
    return this.#fromEnd ? list.reverse() : list;
  }

  #record(source: object, view: View | undefined, shown = view?.keys): Json {
    if (view && !view.allowsObject) return this.#text("[Withheld: the return type has no object here]");
    const keys = shown ?? Object.keys(source);
    const record: Record<string, Json> = {};
    for (const key of this.#fromEnd ? keys.toReversed() : keys) {
      const value = (source as Record<string, unknown>)[key];
      if (value === undefined || typeof value === "function") continue;
      if (this.#room < 0) {
        // A live object marks all of its holder as unsafe, as the request does beside the token in an HTTP response.
        this.#path.push(key);
        this.#noteIfLive(value);
        this.#path.pop();
        continue;
      }
      const json = typeof value === "object" ? this.#member(key, value, view?.property(key)) : this.write(value);
      if (json === undefined) continue;
      // After the value, as the key comes second when reading from the end.
      this.#room -= key.length + 3;
      if (key === "__proto__") Object.defineProperty(record, key, { value: json, enumerable: true });
      else record[key] = json;
    }
    return this.#fromEnd ? Object.fromEntries(Object.entries(record).reverse()) : record;
  }
}

export const toJson = (value: unknown, room = MAX_CHARS): Json => new JsonWriter({ room }).write(value) ?? null;

/** A string as it is, and the rest as JSON. */
export const jsonToText = (json: Json): string => (typeof json === "string" ? json : JSON.stringify(json));

/** Any value as text. Past `room` characters, it is not whole. */
export const toText = (value: unknown, room = MAX_CHARS): string =>
  value === undefined ? "" : jsonToText(toJson(value, room));
