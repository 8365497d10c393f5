/** Servers send every draft of JSON Schema, and OpenAPI's. Models' APIs take 2020-12, and one fault fails a request. */
import { isPlain } from "../../../spec/copy.ts";
import type { AnySchema } from "../../../spec/map-schema.ts";

const HOLDS_SCHEMA =
  /^(items|additionalItems|additionalProperties|unevaluated(Items|Properties)|propertyNames|contains|not|if|then|else|prefixItems|(any|one|all)Of)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const TYPE = /^(string|number|integer|boolean|null|array|object)$/;
const DEEPEST = 100;

const mapValues = (object: unknown, map: (value: unknown, key: string) => unknown): AnySchema =>
  Object.fromEntries(Object.entries(isPlain(object) ? object : {}).map(([key, value]) => [key, map(value, key)]));

function modernise(schema: AnySchema): void {
  if (Array.isArray(schema.items)) [schema.prefixItems, schema.items] = [schema.items, schema.additionalItems];
  if (schema.definitions) schema.$defs = { ...(schema.definitions as object), ...(schema.$defs as object) };
  if (typeof schema.$ref === "string") schema.$ref = schema.$ref.replace(/^#\/definitions\//, "#/$defs/");
  for (const [exclusive, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (schema[exclusive] === true) [schema[exclusive], schema[bound]] = [schema[bound], undefined];
    if (schema[exclusive] === false) schema[exclusive] = undefined;
  }
  const types = [schema.type].flat();
  if (!types.every((type) => TYPE.test(String(type)))) schema.type = undefined;
  else if (schema.nullable === true && !types.includes("null")) schema.type = [...types, "null"];
  for (const list of ["required", "enum", "examples", "anyOf", "oneOf", "allOf", "prefixItems"]) {
    if (!Array.isArray(schema[list])) schema[list] = undefined;
  }
  for (const [keyword, value] of Object.entries(schema)) {
    const isGone = /^(\$schema|\$?id|definitions|additionalItems|nullable)$/.test(keyword);
    if (isGone || value === undefined || (value === null && !/^(const|default)$/.test(keyword))) delete schema[keyword];
  }
}

/** A copy of `schema` in draft 2020-12, in which `change` has edited each subschema. Past a depth, anything goes. */
export function toDraft2020(schema: unknown, change?: (copy: AnySchema) => void, depth = 0): AnySchema {
  if (schema === false) return { not: {} };
  const visit = (value: unknown): AnySchema => toDraft2020(value, change, depth + 1);
  const copy = mapValues(depth < DEEPEST && schema, (value, keyword) => {
    if (HOLDS_NAMED_SCHEMAS.test(keyword)) return mapValues(value, visit);
    if (!HOLDS_SCHEMA.test(keyword) || (keyword === "additionalProperties" && value === false)) return value;
    return Array.isArray(value) ? value.map(visit) : visit(value);
  });
  modernise(copy);
  change?.(copy);
  return copy;
}
