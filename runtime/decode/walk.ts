/** The state of one pass over an input, which the closures of a decoder share. */
import type { JsonSchema } from "../spec/spec.ts";

/** Which slips are mended: every unambiguous one, only the letter case of an enum's value, or none. */
export type Repair = "all" | "enum-case" | "none";

export const LIMITS = { depth: 128, values: 1_000_000, characters: 20_000_000, faults: 20 } as const;

/** A fault before it is put into words, as most of those that a union's branches find are never shown. */
export interface Miss {
  /** From the value being decoded. Containers put their key in front on the way out. */
  keys: (string | number)[];
  expected: string;
  value: unknown;
  /** Only for a key that does not belong: that key, and those that do. */
  unknownKey?: readonly [key: string, known: string[]];
}

export interface Trial {
  value: unknown;
  misses: Miss[];
}

export interface Walk {
  repair: Repair;
  misses: Miss[];
  depth: number;
  values: number;
  /** How many JSON texts enclose the value. */
  texts: number;
  /** How many steps of matching patterns may still be risked. A pass that has a time limit needs no bound. */
  patternSteps: number;
  /** What each union made of each value, so that recursive unions do not cost exponential time. */
  trials: Map<object, Map<unknown, Trial>> | undefined;
}

/** Returns the checked value. If it added to `walk.misses`, what it returns means nothing. */
export type Decode = (value: unknown, walk: Walk) => unknown;

/** A compiled schema. */
export interface Reader {
  decode: Decode;
  /** The kinds of value that it can accept without a repair. */
  kinds: number;
  expected: string;
  /** Set where any string will do. Most values are such, and their holders take them without a call. */
  takesAnyText?: boolean;
}

/** A schema, and the JSON Pointer to it. */
export type Place = readonly [schema: JsonSchema, pointer: string];

export type Compile = (...place: Place) => Reader;

export function miss(walk: Walk, expected: string, value: unknown, unknownKey?: Miss["unknownKey"]): void {
  walk.misses.push({ keys: [], expected, value, unknownKey });
}

/** Decodes on the side, leaving `walk` as it was. */
export function attempt(decode: Decode, value: unknown, walk: Walk, repair: Repair = walk.repair): Trial {
  const { misses, values, repair: outer } = walk;
  const found: Miss[] = [];
  walk.misses = found;
  walk.repair = repair;
  const trial = { value: decode(value, walk), misses: found };
  walk.misses = misses;
  walk.values = values;
  walk.repair = outer;
  return trial;
}

/** Places the misses from index `from` on under `key`. Returns whether there are too many to go on. */
export function locate(walk: Walk, from: number, key: string | number): boolean {
  for (const found of walk.misses.splice(from)) {
    walk.misses.push({ ...found, keys: [key, ...found.keys] });
  }
  return walk.misses.length > LIMITS.faults;
}

/** Ends the whole pass: no other branch of a union may try an input that is past a limit. */
export function refuse(limit: keyof typeof LIMITS, unit: string): never {
  throw new RangeError(`at most ${LIMITS[limit]} ${unit}`);
}

/** Counts `values` more values, inside a container at the walk's depth. */
export function count(walk: Walk, values: number): void {
  walk.values += values;
  if (walk.values > LIMITS.values) refuse("values", "values");
  if (walk.depth > LIMITS.depth) refuse("depth", "levels of nesting");
}
