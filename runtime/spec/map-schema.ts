import { copyOf } from "./copy.ts";

/** A JSON Schema of any draft, from any source. */
export type AnySchema = Record<string, unknown>;

const HOLDS_SCHEMAS = /^(items|prefixItems|additionalProperties|propertyNames|anyOf|oneOf)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|\$defs)$/;

/** A deep copy of `schema` in which `change` has edited each subschema, the innermost first. `allOf` is only copied. */
export function mapSchema(schema: object, change: (copy: AnySchema) => void): AnySchema {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === "object" && value ? mapSchema(value, change) : value;
  };
  const mapValues = (object: object, map: (value: unknown, key: string) => unknown): AnySchema =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
  const copy = mapValues(schema, (value, keyword) => {
    if (HOLDS_NAMED_SCHEMAS.test(keyword)) return mapValues(value as object, visit);
    return HOLDS_SCHEMAS.test(keyword) ? visit(value) : copyOf(value);
  });
  change(copy);
  return copy;
}
