/** Puts misses into words that let a model mend its call at the first try. */
import { didYouMean } from "../spec/nearest.ts";
import { ARRAY, classOf, kindOf, OBJECT } from "./kinds.ts";
import { mayBeRounded } from "./numbers.ts";
import { listOf } from "./plain.ts";
import { LIMITS, type Miss } from "./walk.ts";

/** One thing wrong with an input. */
export interface Fault {
  /** Such as `to.zip` or `items[0].sku`; empty for the input as a whole. */
  path: string;
  /** The same path as keys and indexes: `["items", 0, "sku"]`. */
  keys: (string | number)[];
  /** What was expected there and what came, without the path. */
  message: string;
}

/** `text` as a JSON string, cut if it is long. */
const quote = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

function stepTo(key: string | number): string {
  if (typeof key === "number") return `[${key}]`;
  return /^[\p{L}_$][\p{L}\d_$-]{0,79}$/u.test(key) ? `.${key}` : `[${quote(key)}]`;
}

/** Short whatever the value's size, and safe for cycles. */
function preview(value: unknown): string {
  const kind = kindOf(value);
  if (value === undefined) return "nothing";
  if (typeof value === "string") return quote(value) + (value.length > 80 ? ` (length ${value.length})` : "");
  // What parsing made of it is not what was sent, and must not be offered back.
  if (typeof value === "number" && mayBeRounded(value, true)) return "a number too large to read without rounding";
  if (kind === ARRAY) return `an array of length ${(value as []).length}`;
  if (kind === OBJECT) {
    const keys = Object.keys(value as object);
    return keys.length > 0 ? `an object with ${listOf(keys.map(quote), 10)}` : "an empty object";
  }
  return Object(value) === value || typeof value === "bigint" ? `a ${classOf(value)}` : String(value);
}

function explain({ keys, expected, value, unknownKey }: Miss): Fault {
  let message = `expected ${expected}, got ${preview(value)}.`;
  if (unknownKey) {
    const [key, known] = unknownKey;
    message = `unknown key.${didYouMean(key, known) || (known.length > 0 ? ` The keys are ${listOf(known)}.` : " Remove it.")}`;
  }
  return { path: keys.map(stepTo).join("").replace(/^\./, ""), keys, message };
}

export function report(misses: Miss[]): { ok: false; faults: Fault[]; message: string } {
  const faults = misses.slice(0, LIMITS.faults).map(explain);
  const lines = faults.map(({ path, message }) => `- ${path || "(input)"}: ${message}`);
  if (misses.length > faults.length) lines.push("- More faults follow these.");
  return { ok: false, faults, message: lines.join("\n") };
}
