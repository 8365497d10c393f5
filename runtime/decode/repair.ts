/** The repairs of a string that a schema does not accept as it is. */
import type { Json } from "../spec/spec.ts";
import { type Decode, miss, type Walk } from "./walk.ts";

/** Each level of JSON text inside JSON text is parsed again by every branch of a union above it. */
const DEEPEST_TEXT = 3;

/** Parsing would round an integer past 2^53, and so change an id or an amount. */
function exact(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
  return value;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text, /\d{16}/.test(text) ? exact : undefined);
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
    const folded = value.toLowerCase();
    const [match, rival] = new Set(literals.filter((it) => typeof it === "string" && it.toLowerCase() === folded));
    if (match !== undefined) {
      return rival === undefined && match !== value ? decode(match, walk) : miss(walk, expected, value);
    }
    const parsed = walk.repair === "all" && walk.texts < DEEPEST_TEXT ? parse(value) : value;
    if (typeof parsed === "string") return miss(walk, expected, value);
    walk.texts++;
    const decoded = decode(parsed, walk);
    walk.texts--;
    return decoded;
  };
}
