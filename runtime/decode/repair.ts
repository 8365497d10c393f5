/** The repairs of a string that a schema does not accept as it is. */
import type { Json } from "../spec/spec.ts";
import { alteredNumberIn, EXACT_NUMBER } from "./numbers.ts";
import { type Decode, miss, type Walk } from "./walk.ts";

/** Each level of JSON text inside JSON text is parsed again by every branch of a union above it. */
const DEEPEST_TEXT = 3;

/** Most texts are a small whole number, which needs no parser. */
const SMALL_INTEGER = /^[1-9]\d{0,8}$/;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Makes the last resort of a schema, for a value that it cannot take: a string is read as one of `literals` in another
 * letter case, or as JSON text, unless `takesText` says that free text is allowed there. All else is a miss.
 */
export function repairer(decode: Decode, expected: string, literals: readonly Json[], takesText: boolean): Decode {
  return (value: unknown, walk: Walk): unknown => {
    if (typeof value !== "string" || takesText || walk.repair === "none") return miss(walk, expected, value);
    if (literals.length > 0) {
      const folded = value.toLowerCase();
      const [match, rival] = new Set(literals.filter((it) => typeof it === "string" && it.toLowerCase() === folded));
      if (rival !== undefined || match === value) return miss(walk, expected, value);
      if (match !== undefined) return decode(match, walk);
    }
    if (walk.repair !== "all" || walk.texts >= DEEPEST_TEXT) return miss(walk, expected, value);
    if (SMALL_INTEGER.test(value)) return decode(Number(value), walk);
    const parsed = parse(value);
    if (typeof parsed === "string") return miss(walk, expected, value);
    if (alteredNumberIn(value)) return miss(walk, EXACT_NUMBER, value);
    walk.texts++;
    const decoded = decode(parsed, walk);
    walk.texts--;
    return decoded;
  };
}
