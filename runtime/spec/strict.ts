/** The subset of JSON Schema that strict tools and structured output accept, and how a schema is fitted to it. */
import type { JsonSchema } from "./spec.ts";

const STRICT_FORMAT = /^(date-time|time|date|duration|email|hostname|uri|ipv4|ipv6|uuid)$/;

/** Look-around, back-references, word boundaries and Unicode properties. */
const COMPLEX_PATTERN = /\(\?<?[=!]|\\[1-9bBkpP]/;

const STRUCTURE = /^(type|\$ref|description|const|enum|anyOf|properties|required|additionalProperties|items|default)$/;

function isAccepted(keyword: string, value: unknown): boolean {
  if (keyword === "format") return STRICT_FORMAT.test(value as string);
  if (keyword === "pattern") return !COMPLEX_PATTERN.test(value as string);
  if (keyword === "minItems") return (value as number) <= 1;
  return STRUCTURE.test(keyword);
}

function obstacleIn(schema: JsonSchema): string | undefined {
  if (schema.$ref) return undefined;
  if (schema.prefixItems) return "a tuple";
  if ([schema.type].flat().includes("object") && schema.additionalProperties !== false) return "a Record or a Map";
  if (!schema.type && !schema.anyOf && !schema.enum && schema.const === undefined) return "an unknown or any value";
  if ([schema.type].flat().includes("array") && !schema.items) return "a list of unknown values";
  return undefined;
}

export interface StrictFit {
  /** What to send: keywords that strict mode refuses are told in the description. The decoder still enforces them. */
  schema: JsonSchema;
  /** What strict mode cannot express at all. `schema` is of use only when this is empty. */
  obstacles: { path: string; what: string }[];
  /** The provider limits both of these per request. */
  optionals: number;
  unions: number;
}

export function fitStrict(root: JsonSchema): StrictFit {
  const obstacles: StrictFit["obstacles"] = [];
  const counts = { optionals: 0, unions: 0 };
  /** By name, with what each use adds to the counts. `undefined` while it is being fitted. */
  const definitions = new Map<string, ({ schema: JsonSchema } & typeof counts) | undefined>();

  const follow = (reference: string, path: string): void => {
    const name = reference.replace("#/$defs/", "");
    const known = definitions.get(name);
    if (known) {
      counts.optionals += known.optionals;
      counts.unions += known.unions;
    } else if (definitions.has(name) || !Object.hasOwn(root.$defs ?? {}, name)) {
      obstacles.push({ path, what: "a recursive type" });
    } else {
      const { optionals, unions } = counts;
      definitions.set(name, undefined);
      const schema = visit(root.$defs?.[name] as JsonSchema, path);
      definitions.set(name, { schema, optionals: counts.optionals - optionals, unions: counts.unions - unions });
    }
  };

  const visit = (schema: JsonSchema, path: string): JsonSchema => {
    const what = obstacleIn(schema);
    if (what) {
      obstacles.push({ path, what });
      return schema;
    }
    const entries = Object.entries(schema).filter(([keyword]) => keyword !== "$defs");
    const kept: JsonSchema = Object.fromEntries(entries.filter((entry) => isAccepted(...entry)));
    const told = entries.filter((entry) => !isAccepted(...entry)).map(([key, it]) => `${key}: ${JSON.stringify(it)}`);
    if (told.length > 0) kept.description = `${schema.description ?? ""} (${told.join(", ")})`.trim();
    if (schema.$ref) follow(schema.$ref, path);
    if (schema.anyOf || Array.isArray(schema.type)) counts.unions++;
    if (schema.anyOf) kept.anyOf = schema.anyOf.map((branch) => visit(branch, path));
    if (schema.items) kept.items = visit(schema.items, `${path}[]`);
    if (schema.properties) {
      const properties = Object.entries(schema.properties);
      counts.optionals += properties.length - (schema.required?.length ?? 0);
      kept.properties = Object.fromEntries(
        properties.map(([key, it]) => [key, visit(it, path ? `${path}.${key}` : key)]),
      );
    }
    return kept;
  };

  const schema = visit(root, "");
  if (definitions.size > 0) {
    schema.$defs = Object.fromEntries([...definitions].map(([name, each]) => [name, each?.schema ?? {}]));
  }
  return { schema, obstacles, ...counts };
}

/** The provider's limits for all the strict schemas of one request. */
export const STRICT_LIMITS = { tools: 20, optionals: 24, unions: 16 } as const;
