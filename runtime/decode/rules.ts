/** The keywords that judge a value as a whole, each with the words that tell it to the model. */
import { FORMATS } from "../spec/formats.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import { ARRAY, fingerprint, NUMBER, OBJECT, STRING } from "./kinds.ts";
import { patternTest } from "./patterns.ts";
import type { Walk } from "./walk.ts";

export interface Rule {
  /** The kind of value that it applies to. */
  kind: number;
  words: string;
  accepts: (value: never, walk: Walk) => boolean;
}

/** JSON Schema counts code points. A text of twice `bound` units has at least `bound`, so the rest is not read. */
const lengthUpTo = (text: string, bound: number): number => [...text.slice(0, 2 * bound)].length;

/** Allows for binary rounding, in which 19.99 is no multiple of 0.01. */
function isMultiple(value: number, step: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const times = value / step;
  return Math.abs(times - Math.round(times)) <= Math.abs(times) * 2 * Number.EPSILON;
}

const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);

export function rulesOf(schema: JsonSchema): Rule[] {
  const rules: Rule[] = [];
  const bound = <T>(limit: unknown, kind: number, words: string, test: (value: T, limit: number) => boolean): void => {
    if (typeof limit !== "number") return;
    rules.push({ kind, words: words.replace("#", `${limit}`), accepts: (value: T) => test(value, limit) });
  };
  const add = (kind: number, words: string, accepts: Rule["accepts"]): unknown => rules.push({ kind, words, accepts });
  const { pattern, format = "" } = schema;
  const types = [schema.type].flat();
  if (types.includes("integer") && !types.includes("number")) add(NUMBER, "", Number.isInteger);
  bound<number>(schema.minimum, NUMBER, "at least #", (value, limit) => value >= limit);
  bound<number>(schema.exclusiveMinimum, NUMBER, "above #", (value, limit) => value > limit);
  bound<number>(schema.maximum, NUMBER, "at most #", (value, limit) => value <= limit);
  bound<number>(schema.exclusiveMaximum, NUMBER, "below #", (value, limit) => value < limit);
  bound(schema.multipleOf, NUMBER, "a multiple of #", isMultiple);
  bound<string>(schema.minLength, STRING, "length at least #", (text, limit) => lengthUpTo(text, limit) >= limit);
  bound<string>(
    schema.maxLength,
    STRING,
    "length at most #",
    (text, limit) => text.length <= limit || lengthUpTo(text, limit + 1) <= limit,
  );
  bound<unknown[]>(schema.minItems, ARRAY, "length at least #", (list, limit) => list.length >= limit);
  bound<unknown[]>(schema.maxItems, ARRAY, "length at most #", (list, limit) => list.length <= limit);
  bound<object>(schema.minProperties, OBJECT, "at least # keys", (value, limit) => Object.keys(value).length >= limit);
  bound<object>(schema.maxProperties, OBJECT, "at most # keys", (value, limit) => Object.keys(value).length <= limit);
  if (schema.uniqueItems) {
    add(ARRAY, "no item twice", (list: unknown[]) => new Set(list.map(fingerprint)).size === list.length);
  }
  const known = Object.hasOwn(FORMATS, format) && FORMATS[format];
  if (known) add(STRING, `a valid ${format} such as "${known[0]}"`, known[1]);
  if (schema.contentEncoding === "base64") add(STRING, "base64", isBase64);
  if (pattern) add(STRING, `matching /${pattern}/`, patternTest(pattern));
  return rules;
}

/** The only values that `schema` allows, if it lists them. */
export const literalsOf = (schema: JsonSchema): Json[] | undefined =>
  schema.const === undefined ? schema.enum : [schema.const];
