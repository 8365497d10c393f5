/** The kinds of value as bits, so that one test tells whether a schema can take a value. */
import type { JsonType } from "../spec/spec.ts";

export const STRING = 1;
export const NUMBER = 2;
const BOOLEAN = 4;
const NULL = 8;
export const ARRAY = 16;
export const OBJECT = 32;
/** What JSON cannot hold, such as a real `Date`. */
export const OTHER = 64;
export const ANY = 127;

export const TYPES: Record<JsonType, readonly [kind: number, noun: string]> = {
  string: [STRING, "a string"],
  number: [NUMBER, "a number"],
  integer: [NUMBER, "an integer"],
  boolean: [BOOLEAN, "true or false"],
  null: [NULL, "null"],
  array: [ARRAY, "an array"],
  object: [OBJECT, "an object"],
};

/** Such as `Date` or `Object`. Unlike `instanceof`, it holds for values from another realm. */
export const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export function kindOf(value: unknown): number {
  if (typeof value === "string") return STRING;
  if (typeof value === "number") return Number.isNaN(value) ? OTHER : NUMBER;
  if (typeof value === "boolean") return BOOLEAN;
  if (typeof value !== "object") return OTHER;
  if (value === null) return NULL;
  if (Array.isArray(value)) return ARRAY;
  return value.constructor === Object || classOf(value) === "Object" ? OBJECT : OTHER;
}

/** Text that is the same for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null || value instanceof Date || value instanceof URL) {
    return JSON.stringify(value);
  }
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, fingerprint)}]`;
  return `{${Object.entries(value).map(fingerprint).sort()}}`;
}
