/** Writes any value as JSON, keeping what `JSON.stringify` drops and surviving what makes it throw. */
import { ToolError } from "../errors/classes.ts";
import { toBase64 } from "../spec/base64.ts";
import type { Json } from "../spec/spec.ts";

const DEEPEST = 500;

export interface JsonSettings {
  /** Values past this many become `"[Cut]"`. Shared references can make a small object's JSON vast. */
  mostValues?: number;
  /** Gives the text that stands for a Blob. */
  onBlob?: (blob: Blob) => string;
}

/** What a model may know of an error. Messages can hold secrets, so only a `ToolError` gives its own. */
export function describeError(error: unknown): string {
  try {
    return error instanceof ToolError && error.message.trim() ? error.message : kindOf(error);
  } catch {
    return "Error";
  }
}

function kindOf(error: unknown): string {
  const { name, code, constructor: type } = Object(error);
  const isWord = (value: unknown): boolean => typeof value !== "object" && /^[\w.-]{1,64}$/.test(String(value ?? ""));
  const kind = [name === "Error" || !isError(error) ? type?.name : name, "Error"].find(isWord);
  return isWord(code) ? `${kind} (${code})` : kind;
}

const isError = (value: unknown): boolean =>
  value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";

export const describeBlob = (blob: Blob): string => `[${blob.type || "File"}, ${blob.size} bytes]`;

/** `Date`, `bigint`, `URL`, `Set`, `Map` and bytes take the form that they have in arguments. */
export function toJson(root: unknown, { mostValues = 10_000_000, onBlob = describeBlob }: JsonSettings = {}): Json {
  const ancestors = new Set<object>();
  let left = mostValues;

  const visitObject = (value: object): Json | undefined => {
    const list = (items: Iterable<unknown>): Json[] => Array.from(items, (item) => visit(item) ?? null);
    if (Array.isArray(value) || value instanceof Set) return list(value);
    if (value instanceof Blob) return onBlob(value);
    if (isError(value)) return describeError(value);
    if (value instanceof Uint8Array || value instanceof ArrayBuffer) return toBase64(new Uint8Array(value));
    if (ArrayBuffer.isView(value)) return list(value as Int32Array);
    if (value instanceof RegExp) return String(value);
    if (value instanceof Map && [...value.keys()].some((key) => typeof key !== "string")) return list(value);
    const { toJSON } = value as { toJSON?: unknown };
    const replaced: unknown = typeof toJSON === "function" ? toJSON.call(value) : value;
    if (replaced !== value) return visit(replaced);
    const members = value instanceof Map ? value : Object.entries(value);
    // A promise or a Response would pass for an empty object.
    if (Symbol.toStringTag in value && members !== value && Object.keys(value).length === 0) {
      return `[${value[Symbol.toStringTag]}]`;
    }
    const object: Record<string, Json> = {};
    for (const [key, member] of members) {
      const json = visit(member);
      if (json === undefined) continue;
      if (key === "__proto__") Object.defineProperty(object, key, { value: json, enumerable: true });
      else object[key] = json;
    }
    return object;
  };

  const visit = (value: unknown): Json | undefined => {
    if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
    if (left-- < 0) return "[Cut]";
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
    if (typeof value !== "object" || value === null) return value as Json;
    if (ancestors.has(value)) return "[Circular]";
    if (ancestors.size >= DEEPEST) return "[Too deep]";
    ancestors.add(value);
    try {
      return visitObject(value);
    } catch {
      return "[Unreadable]";
    } finally {
      ancestors.delete(value);
    }
  };
  return visit(root) ?? null;
}

/** A string as it is, nothing as `""`, and the rest as JSON. */
export function toText(value: unknown, settings?: JsonSettings): string {
  const json = value === undefined ? "" : toJson(value, settings);
  return typeof json === "string" ? json : JSON.stringify(json);
}
