/** Our schemas in the forms that the AI SDK's providers pass on unharmed. They allow the same values. */

import { type AnySchema, mapSchema } from "../../spec/map-schema.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import { fitStrict } from "../../spec/strict.ts";

function makePortable(schema: AnySchema): void {
  // OpenAI and Gemini refuse an array with no `items`. A tuple's `maxItems` keeps them from meaning more.
  if ([schema.type].flat().includes("array") && !schema.items) {
    const members = schema.prefixItems as AnySchema[] | undefined;
    schema.items = members?.length && members.length === schema.maxItems ? { anyOf: structuredClone(members) } : {};
  }
  // Google's provider throws on an enum of several types.
  const values = (schema.enum ?? []) as unknown[];
  const typeOf = (value: unknown): string => (value === null ? "null" : typeof value);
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

/** For Google's provider of AI SDK 6, which drops most keywords in silence. They are told in the description. */
export const forOpenApi = (schema: JsonSchema): AnySchema =>
  mapSchema(portable(schema), (copy) => {
    // Gemini documents no other format of a string.
    const isKept = ([key, it]: [string, unknown]): boolean =>
      IN_OPENAPI.test(key) || (it === "date-time" && key === "format");
    const lost = Object.entries(copy).filter((entry) => !isKept(entry) && entry[1] !== false);
    for (const [key] of lost) delete copy[key];
    const told = lost.map(([key, it]) => `${key}: ${JSON.stringify(it)}`).join(", ");
    if (told) copy.description = `${copy.description ?? ""} (${told})`.trim();
  });

/** `schema` as every provider's strict mode takes it, if there is such a form: OpenAI's has no optional properties. */
export function strictEverywhere(schema: JsonSchema): JsonSchema | undefined {
  const fit = fitStrict(schema);
  return schema.type === "object" && fit.obstacles.length === 0 && fit.optionals === 0 ? fit.schema : undefined;
}
