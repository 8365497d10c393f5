/** What each schema tag takes, which types it fits, and how two of a kind combine. */
import JSON5 from "json5";
import { FORMATS } from "../../runtime/spec/formats.ts";
import type { Json } from "../../runtime/spec/spec.ts";
import { addNote, type Draft, hasType } from "./draft.ts";
import { allOfPatterns } from "./patterns.ts";

export interface Constraint {
  /** The types that it fits and the value that it takes, in words. */
  fitsWhat: string;
  takes: string;
  fits(draft: Draft, value: never): boolean;
  /** `undefined` for text that is not such a value. */
  parse(text: string): Json | undefined;
  /** `false` when the draft already has a value that cannot hold together with this one. */
  apply(draft: Draft, value: never): unknown;
}

const NUMBERS = { fitsWhat: "numbers", fits: (draft: Draft) => hasType(draft, "number", "integer") };
const LISTS = { fitsWhat: "arrays and sets", fits: (draft: Draft) => hasType(draft, "array") };
const OBJECTS = { fitsWhat: "objects", fits: (draft: Draft) => hasType(draft, "object") };
const TEXTS = {
  fitsWhat: "strings",
  fits: (draft: Draft) => hasType(draft, "string") && (!draft.revive || draft.revive === "url"),
};

/** The value comes first. Words after it are a remark. */
const firstToken = (text: string): string => text.trim().split(/\s/, 1)[0] as string;

function parseNumber(text: string): number | undefined {
  const token = firstToken(text).replaceAll("_", "");
  return token !== "" && Number.isFinite(Number(token)) ? Number(token) : undefined;
}

const numberWhere = (takes: string, holds: (value: number) => boolean): Pick<Constraint, "takes" | "parse"> => ({
  takes,
  parse(text) {
    const value = parseNumber(text);
    return value !== undefined && holds(value) ? value : undefined;
  },
});

const NUMBER = numberWhere("a number", () => true);
const COUNT = numberWhere("a whole number, 0 or more", (value) => Number.isInteger(value) && value >= 0);
const FLAG = { takes: "no value", parse: (text: string) => firstToken(text) !== "false" };

type Bound = keyof { [Key in keyof Draft as Draft[Key] extends number | undefined ? Key : never]: 0 };

const stricter = (keyword: Bound, pick: (a: number, b: number) => number): Pick<Constraint, "apply"> => ({
  apply(draft, value: number) {
    draft[keyword] = pick(draft[keyword] ?? value, value);
  },
});

function parsePattern(text: string): string | undefined {
  const written = text.trim();
  const pattern = /^\/(.+)\/u?$/.exec(written)?.[1] ?? /^(["'`])(.+)\1$/.exec(written)?.[2] ?? written;
  // A flag such as `i` has no place in a schema, and `\-` or `\_` needs no backslash under the `u` flag.
  if (pattern === "" || /^\/.+\/u?[gims]+u?$/.test(written)) return undefined;
  const strict = pattern.replace(/\\(.)/gs, (escaped, character: string) =>
    /[-_@#:,;=!<>&%~'"` ]/.test(character) ? (character === "-" ? "\\x2d" : character) : escaped,
  );
  return [pattern, strict].find((each) => {
    try {
      return new RegExp(each, "u");
    } catch {
      return false;
    }
  });
}

function makeInteger(draft: Draft): void {
  draft.type = Array.isArray(draft.type) ? ["integer", "null"] : "integer";
}

/** A format that the decoder does not know is told to the model, unless it says that a number is whole. */
function applyFormat(draft: Draft, format: string): unknown {
  if (NUMBERS.fits(draft) && /^u?int(8|16|32|64)$/.test(format)) return makeInteger(draft);
  if (!Object.hasOwn(FORMATS, format)) return addNote(draft, `Format: ${format}.`);
  const agrees = draft.revive === "date" ? /^date(-time)?$/.test(format) : (draft.format ?? format) === format;
  draft.format = format;
  return agrees;
}

export const CONSTRAINTS: Record<string, Constraint> = {
  integer: {
    ...NUMBERS,
    ...FLAG,
    apply: (draft, value: boolean) => !value || makeInteger(draft),
  },
  minimum: { ...NUMBERS, ...NUMBER, ...stricter("minimum", Math.max) },
  maximum: { ...NUMBERS, ...NUMBER, ...stricter("maximum", Math.min) },
  exclusiveMinimum: { ...NUMBERS, ...NUMBER, ...stricter("exclusiveMinimum", Math.max) },
  exclusiveMaximum: { ...NUMBERS, ...NUMBER, ...stricter("exclusiveMaximum", Math.min) },
  multipleOf: {
    ...NUMBERS,
    ...numberWhere("a number above 0", (value) => value > 0),
    apply(draft, value: number) {
      const [small, large] = [value, draft.multipleOf ?? value].sort((a, b) => a - b) as [number, number];
      draft.multipleOf = large;
      return Math.abs(large / small - Math.round(large / small)) < 1e-9;
    },
  },
  minLength: { ...TEXTS, ...COUNT, ...stricter("minLength", Math.max) },
  maxLength: { ...TEXTS, ...COUNT, ...stricter("maxLength", Math.min) },
  pattern: {
    ...TEXTS,
    takes: "a regular expression without flags",
    parse: parsePattern,
    apply(draft, value: string) {
      draft.pattern = allOfPatterns([draft.pattern ?? value, value]);
    },
  },
  format: {
    fitsWhat: "strings and dates",
    fits: (draft, format: string) =>
      Object.hasOwn(FORMATS, format) ? TEXTS.fits(draft) || draft.revive === "date" : draft.type !== "null",
    takes: "the name of a format",
    parse: (text) => firstToken(text).replace(/["'`]/g, "") || undefined,
    apply: applyFormat,
  },
  minProperties: { ...OBJECTS, ...COUNT, ...stricter("minProperties", Math.max) },
  maxProperties: { ...OBJECTS, ...COUNT, ...stricter("maxProperties", Math.min) },
  minItems: { ...LISTS, ...COUNT, ...stricter("minItems", Math.max) },
  maxItems: { ...LISTS, ...COUNT, ...stricter("maxItems", Math.min) },
  uniqueItems: {
    ...LISTS,
    ...FLAG,
    apply(draft, value: boolean) {
      if (value) draft.uniqueItems = true;
    },
  },
};

/** Whether a draft's bounds leave any value at all. */
export function hasRoom(draft: Draft): boolean {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = draft;
  return (
    minimum <= maximum &&
    Math.max(minimum, exclusiveMinimum) < exclusiveMaximum &&
    exclusiveMinimum < maximum &&
    (draft.minLength ?? 0) <= (draft.maxLength ?? Infinity) &&
    Math.max(draft.minProperties ?? 0, draft.required?.length ?? 0) <= (draft.maxProperties ?? Infinity) &&
    (draft.minItems ?? 0) <= (draft.maxItems ?? Infinity)
  );
}

/** Whether a value is of the draft's type, and among its values where it lists them. */
function isValueOf(draft: Draft, value: Json): boolean {
  if (draft.anyOf) return draft.anyOf.some((branch) => isValueOf(branch, value));
  const values = draft.const === undefined ? draft.enum : [draft.const];
  if (values) return values.includes(value);
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return !draft.type || hasType(draft, type) || (Number.isInteger(value) && hasType(draft, "integer"));
}

const withoutBackticks = (text: string): string => text.trim().replace(/^`([^`]+)`$/, "$1");

/** The value of a tag that is written in JSON5, or `undefined`. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(JSON.stringify(JSON5.parse(withoutBackticks(text))));
  } catch {
    return undefined;
  }
}

/** The value of `@default` or `@example`: JSON5, or bare text where the type is a string. */
export function parseValue(draft: Draft, text: string): Json | undefined {
  const readings = [parseJson(text), withoutBackticks(text) || undefined];
  return readings.find((value) => value !== undefined && isValueOf(draft, value));
}
