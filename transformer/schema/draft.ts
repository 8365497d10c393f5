/** A schema while it is being read, and its final form. */
import { escapePointer, type JsonSchema, type Revival, type Shape } from "../../runtime/spec/spec.ts";
import type { Syntax } from "../compiler/syntax.ts";

/** Where a property or parameter is declared, and whether it has a description of its own rather than its type's. */
export const FIELD = Symbol("field");

export interface Draft extends JsonSchema {
  anyOf?: Draft[];
  properties?: Record<string, Draft>;
  additionalProperties?: false | Draft;
  prefixItems?: Draft[];
  items?: Draft;
  revive?: Revival;
  [FIELD]?: { at: Syntax; described: boolean };
}

// biome-ignore format: a word list reads better in rows
const KEYWORDS = [
  "type", "$ref", "description", "const", "enum", "anyOf", "format", "contentEncoding", "pattern", "minLength",
  "maxLength", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "properties", "required",
  "propertyNames", "additionalProperties", "prefixItems", "items", "minItems", "maxItems", "uniqueItems", "default",
  "examples", "$defs",
] as const satisfies readonly (keyof JsonSchema)[];

const RANKS = new Map<string, number>(KEYWORDS.map((keyword, rank) => [keyword, rank]));

const byRank = (a: string, b: string): number => (RANKS.get(a) ?? 0) - (RANKS.get(b) ?? 0);

/** Puts keywords in one order, calls a choice of whole numbers an integer, and moves revivals out of the schema. */
export function finish(root: Draft): Shape {
  const revive: Record<string, Revival> = {};
  const write = (draft: Draft, pointer: string): JsonSchema => {
    if (draft.revive) revive[pointer] = draft.revive;
    const schema: Record<string, unknown> = {};
    for (const keyword of Object.keys(draft).sort(byRank) as (keyof Draft & string)[]) {
      const value = draft[keyword];
      if (value === undefined || keyword === "revive") continue;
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
  return Object.keys(revive).length > 0 ? { schema, revive } : { schema };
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
