/** A schema while it is being read, and its final form. */
import { createHash } from "node:crypto";
import { escapePointer, type JsonSchema, type Revival, type Shape } from "../../runtime/spec/spec.ts";
import type { Syntax } from "../compiler/syntax.ts";

/** Where a property or parameter is declared, and whether it has a description of its own rather than its type's. */
export const FIELD = Symbol("field");

/** The interface, alias or class that a draft was read from. */
export const NAME = Symbol("name");

export interface Draft extends JsonSchema {
  anyOf?: Draft[];
  properties?: Record<string, Draft>;
  additionalProperties?: false | Draft;
  prefixItems?: Draft[];
  items?: Draft;
  revive?: Revival;
  /** Sentences that follow the description, whichever comment that comes from. */
  notes?: string[];
  propertyNames?: Draft;
  /** `isForeign` is set when another package declares it, so that the user cannot write its comment. */
  [FIELD]?: { at: Syntax; described: boolean; isForeign?: boolean };
  [NAME]?: string;
}

// biome-ignore format: a word list reads better in rows
const KEYWORDS = [
  "type", "$ref", "description", "const", "enum", "anyOf", "format", "contentEncoding", "pattern", "minLength",
  "maxLength", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "properties", "required",
  "propertyNames", "additionalProperties", "minProperties", "maxProperties", "prefixItems", "items", "minItems",
  "maxItems", "uniqueItems", "default", "examples", "$defs",
] as const satisfies readonly (keyof JsonSchema)[];

const RANKS = new Map<string, number>(KEYWORDS.map((keyword, rank) => [keyword, rank]));

const byRank = (a: string, b: string): number => (RANKS.get(a) ?? 0) - (RANKS.get(b) ?? 0);

/** Puts keywords in one order, calls a choice of whole numbers an integer, and moves revivals and names out of the schema. */
export function finish(root: Draft): Shape {
  const revive: Record<string, Revival> = {};
  const names: Record<string, string> = {};
  const write = (draft: Draft, pointer: string): JsonSchema => {
    const name = draft[NAME];
    if (name) names[pointer] = name;
    if (draft.revive) revive[pointer] = draft.revive;
    const schema: Record<string, unknown> = {};
    if (draft.notes) {
      const { notes, description } = draft;
      return write({ ...draft, description: [description ?? [], notes].flat().join("\n"), notes: undefined }, pointer);
    }
    for (const keyword of Object.keys(draft).sort(byRank) as (keyof Draft & string)[]) {
      const value = draft[keyword];
      if (value === undefined || keyword === "revive" || keyword === "notes") continue;
      schema[keyword] = typeof value === "object" ? writeValue(keyword, value, `${pointer}/${keyword}`) : value;
    }
    const values = draft.enum ?? (draft.const === undefined ? undefined : [draft.const]);
    if (values && hasType(draft, "number") && values.every((each) => each === null || Number.isInteger(each))) {
      schema.type = Array.isArray(draft.type) ? ["integer", "null"] : "integer";
    }
    return schema;
  };
  const writeValue = (keyword: keyof JsonSchema, value: unknown, pointer: string): unknown => {
    switch (keyword) {
      case "properties":
      case "$defs":
        return Object.fromEntries(
          Object.entries(value as Draft).map(([key, each]) => [key, write(each, `${pointer}/${escapePointer(key)}`)]),
        );
      case "anyOf":
      case "prefixItems":
        return (value as Draft[]).map((each, index) => write(each, `${pointer}/${index}`));
      case "items":
      case "propertyNames":
      case "additionalProperties":
        return value && write(value, pointer);
      default:
        return value;
    }
  };
  const schema = write(root, "");
  const shape: Shape = { schema };
  if (Object.keys(revive).length > 0) shape.revive = revive;
  if (Object.keys(names).length > 0) shape.names = names;
  return shape;
}

export function addNote(draft: Draft, note: string): void {
  if (note && !draft.notes?.includes(note)) draft.notes = [...(draft.notes ?? []), note];
}

export const isAnything = (draft: Draft): boolean => Object.keys(draft).length === 0;

export const hasType = (draft: Draft, ...types: string[]): boolean =>
  [draft.type].flat().some((type) => types.includes(type as string));

export function objectDraft(properties: [string, Draft][], required: string[]): Draft {
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: required.length > 0 ? required : undefined,
    additionalProperties: false,
  };
}

/** A copy of `draft` with `change` applied to each schema directly inside it. `property` is given for properties. */
export function mapChildren(draft: Draft, change: (child: Draft, property?: string) => Draft): Draft {
  const { properties, anyOf, prefixItems, items, propertyNames, additionalProperties } = draft;
  const copy = { ...draft };
  if (properties) {
    copy.properties = Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, change(each, key)]));
  }
  if (anyOf) copy.anyOf = anyOf.map((each) => change(each));
  if (prefixItems) copy.prefixItems = prefixItems.map((each) => change(each));
  if (items) copy.items = change(items);
  if (propertyNames) copy.propertyNames = change(propertyNames);
  if (additionalProperties) copy.additionalProperties = change(additionalProperties);
  return copy;
}

/** A longer text stands in its holder's fingerprint as a hash. */
const MAX_FINGERPRINT = 400;

/** Equal for equal schemas. Drafts share their children, so writing one out whole can take exponential time. */
export const fingerprint = (draft: Draft): string => JSON.stringify(mapChildren(draft, abridged));

const abridgedDrafts = new WeakMap<Draft, Draft>();

/** A draft is not changed once another holds it, so this is worked out once. */
function abridged(draft: Draft): Draft {
  let short = abridgedDrafts.get(draft);
  if (!short) {
    short = mapChildren(draft, abridged);
    const text = JSON.stringify(short);
    if (text.length > MAX_FINGERPRINT) short = { $ref: createHash("sha256").update(text).digest("base64") };
    abridgedDrafts.set(draft, short);
  }
  return short;
}

const DEFINITIONS = "#/$defs/";

export const reference = (name: string): Draft => ({ $ref: DEFINITIONS + name });

export const definitionName = ($ref: string): string => $ref.slice(DEFINITIONS.length);

/** A name for a definition that is not among `taken`, and needs no escaping in a reference. */
export function freeName(taken: ReadonlyMap<string, unknown>, wanted = ""): string {
  const stem = wanted.replace(/\W/g, "").replace(/^__.*/, "") || "Type";
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = stem + count;
  return name;
}
