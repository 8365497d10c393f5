/** Our schemas in the forms that the AI SDK's providers pass on unharmed. They allow the same values. */

import { type AnySchema, mapSchema } from "../../spec/map-schema.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import { fitStrict } from "../../spec/strict.ts";

const typeOf = (value: unknown): string => (value === null ? "null" : typeof value);

function makePortable(schema: AnySchema): void {
  // OpenAI and Gemini refuse an array with no `items`. A tuple's `maxItems` keeps them from meaning more.
  if ([schema.type].flat().includes("array") && !schema.items) {
    const members = schema.prefixItems as AnySchema[] | undefined;
    schema.items = members?.length && members.length === schema.maxItems ? { anyOf: structuredClone(members) } : {};
  }
  // Google's provider throws on an enum of several types.
  const values = (schema.enum ?? []) as unknown[];
  const types = [...new Set(values.map(typeOf))];
  if (types.filter((type) => type !== "null").length > 1 && !types.includes("object") && !schema.anyOf) {
    schema.anyOf = types.map((type) => ({ type, enum: values.filter((value) => typeOf(value) === type) }));
    delete schema.enum;
    delete schema.type;
  }
}

/** A copy, in draft 2020-12: the providers send a schema as it is, and Anthropic takes no other draft. */
export const portable = (schema: JsonSchema): AnySchema => mapSchema(schema, makePortable);

const IN_OPENAPI = /^(type|description|required|properties|items|(all|any|one)Of|const|enum|minLength|\$ref|\$defs)$/;

/** Takes out the keywords that an API would refuse or drop, and tells them in the description. They are still checked. */
function tellInstead(schema: AnySchema, isLost: (keyword: string, value: unknown) => boolean): void {
  const lost = Object.entries(schema).filter((entry) => isLost(...entry));
  for (const [keyword] of lost) delete schema[keyword];
  const told = lost.map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`).join(", ");
  if (told) schema.description = `${schema.description ?? ""} (${told})`.trim();
}

/** For Google's provider of AI SDK 6, which drops most keywords in silence. */
export const forOpenApi = (schema: JsonSchema): AnySchema =>
  mapSchema(portable(schema), (copy) =>
    tellInstead(copy, (keyword, value) => {
      // Gemini documents no other format of a string.
      if (keyword === "format") return value !== "date-time";
      return !IN_OPENAPI.test(keyword) && value !== false;
    }),
  );

const OPENAI_FORMAT = /^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid)$/;

/** Look-around, back-references and Unicode properties. */
const NOT_IN_OPENAI_PATTERN = /\(\?<?[=!]|\\[1-9kpP]/;

export const forOpenAi = (schema: JsonSchema): AnySchema =>
  mapSchema(portable(schema), (copy) => {
    tellInstead(copy, (keyword, value) => {
      if (keyword === "format") return !OPENAI_FORMAT.test(String(value));
      return keyword === "pattern" && NOT_IN_OPENAI_PATTERN.test(String(value));
    });
    // It wants these spelt out where JSON Schema implies them.
    const values = "const" in copy ? [copy.const] : ((copy.enum ?? []) as unknown[]);
    const types = [...new Set(values.map(typeOf))];
    if (types.length > 0 && !types.includes("object")) copy.type ??= types.length === 1 ? types[0] : types;
    if (copy.type === "object" && !copy.additionalProperties) copy.properties ??= {};
    if (copy.properties) copy.required ??= [];
  });

/** `schema` as every provider's strict mode takes it, if there is such a form: OpenAI's has no optional properties. */
export function strictEverywhere(schema: JsonSchema): JsonSchema | undefined {
  const fit = fitStrict(schema);
  return schema.type === "object" && fit.obstacles.length === 0 && fit.optionals === 0 ? fit.schema : undefined;
}
