/** Servers send every draft of JSON Schema, and OpenAPI's. Models' APIs take 2020-12, and one fault fails a request. */
import { isPlain } from "../../../spec/copy.ts";
import type { AnySchema } from "../../../spec/map-schema.ts";

const HOLDS_SCHEMA =
  /^(items|additionalItems|additionalProperties|unevaluated(Items|Properties)|propertyNames|contains|contentSchema|not|if|then|else|prefixItems|(any|one|all)Of)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas)$/;
/** What only served to find a subschema, or has no place in 2020-12. The caller puts `$defs` back. */
const LEFT_OUT = /^(\$(?!ref$).*|id|definitions|dependencies|discriminator)$/;
const TYPE = /^(string|number|integer|boolean|null|array|object)$/;
const MAX_DEPTH = 100;

const isText = (value: unknown): value is string => typeof value === "string";
const isFilledList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

/** As validators read it: with the `u` flag. */
function isPattern(value: unknown): boolean {
  try {
    return isText(value) && !!new RegExp(value, "u");
  } catch {
    return false;
  }
}

/** What the value of a keyword must be. One that is anything else is dropped. */
const VALUE_CHECKS: [keywords: RegExp, fits: (value: unknown) => boolean][] = [
  [/^(enum|examples|prefixItems|(any|one|all)Of)$/, isFilledList],
  [/^required$/, (value) => Array.isArray(value) && value.every(isText)],
  [/^(minimum|maximum|exclusiveM(in|ax)imum)$/, Number.isFinite],
  [/^(min|max)(Length|Items|Properties|Contains)$/, (value) => Number.isInteger(value) && Number(value) >= 0],
  [/^multipleOf$/, (value) => typeof value === "number" && value > 0],
  [/^(title|description|format|contentEncoding|contentMediaType)$/, isText],
  [/^(uniqueItems|deprecated|readOnly|writeOnly)$/, (value) => typeof value === "boolean"],
  [/^pattern$/, isPattern],
  [/^patternProperties$/, (value) => Object.keys(Object(value)).every(isPattern)],
  [/^(const|default)$/, () => true],
  [/^(additionalItems|nullable)$/, () => false],
  [/^/, (value) => value !== undefined && value !== null],
];

function modernise(schema: AnySchema): void {
  if (Array.isArray(schema.items)) [schema.prefixItems, schema.items] = [schema.items, schema.additionalItems];
  for (const [exclusive, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (schema[exclusive] === true) [schema[exclusive], schema[bound]] = [schema[bound], undefined];
  }
  const types = [...new Set([schema.type, schema.nullable === true ? "null" : []].flat())];
  const isTyped = types.length > 0 && types.every((type) => TYPE.test(String(type)));
  schema.type = isTyped ? (types.length > 1 ? types : types[0]) : undefined;
  if (Array.isArray(schema.required)) schema.required = [...new Set(schema.required)];
  // A pattern in another language's syntax still tells the model something.
  if (isText(schema.pattern) && !isPattern(schema.pattern)) {
    schema.description = `${schema.description ?? ""} (pattern: ${schema.pattern})`.trim();
  }
  const hadPatterns = "patternProperties" in schema;
  for (const [keyword, value] of Object.entries(schema)) {
    const fits = VALUE_CHECKS.find(([keywords]) => keywords.test(keyword))?.[1];
    if (!fits?.(value)) delete schema[keyword];
  }
  if (hadPatterns && !schema.patternProperties) delete schema.additionalProperties;
}

/** A copy of `schema` in draft 2020-12, in which `change` has edited each subschema. Past a depth, anything goes. */
export function toDraft2020(schema: unknown, change: (copy: AnySchema) => void, depth = 0): AnySchema {
  if (schema === false) return { not: {} };
  const visit = (value: unknown): AnySchema => toDraft2020(value, change, depth + 1);
  const entriesOf = (object: unknown): [string, unknown][] => Object.entries(isPlain(object) ? object : {});

  function copyValue(keyword: string, value: unknown): unknown {
    if (HOLDS_NAMED_SCHEMAS.test(keyword)) {
      return Object.fromEntries(entriesOf(value).map(([key, each]) => [key, visit(each)]));
    }
    if (!HOLDS_SCHEMA.test(keyword) || (keyword === "additionalProperties" && value === false)) return value;
    return Array.isArray(value) ? value.map(visit) : visit(value);
  }

  const kept = entriesOf(depth < MAX_DEPTH && schema).filter(([keyword]) => !LEFT_OUT.test(keyword));
  const copy: AnySchema = Object.fromEntries(kept.map(([keyword, value]) => [keyword, copyValue(keyword, value)]));
  modernise(copy);
  change(copy);
  return copy;
}
