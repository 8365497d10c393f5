/** A remote tool's schema as one that models accept: a plain object at the root, with legal keys. */

import type { AnySchema } from "../../../spec/map-schema.ts";
import type { JsonSchema, Shape } from "../../../spec/spec.ts";
import type { ToolArguments } from "../../../tools/types.ts";
import { toDraft2020 } from "./dialect.ts";
import { portableNames } from "./names.ts";
import { withOwnReferences } from "./references.ts";

type Remote = JsonSchema & { oneOf?: Remote[]; allOf?: Remote[] };

interface Fields {
  /** By key: each schema that some branch gives it. */
  properties: [string, JsonSchema][];
  required: string[];
}

/** The properties of all of a root's branches. A key is required if every choice requires it. */
function fieldsOf(schema: Remote, root: Remote, followed = new Set<unknown>()): Fields {
  const inner = (branch: Remote): Fields => fieldsOf(branch, root, followed);
  const target = !followed.has(schema.$ref) && root.$defs?.[String(schema.$ref).replace("#/$defs/", "")];
  if (target) followed.add(schema.$ref);
  const parts = [...(schema.allOf ?? []), ...(target ? [target] : [])].map(inner);
  const choices = [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].map(inner);
  const always = choices[0]?.required.filter((key) => choices.every(({ required }) => required.includes(key))) ?? [];
  return {
    properties: [...Object.entries(schema.properties ?? {}), ...[...parts, ...choices].flatMap((it) => it.properties)],
    required: [...(schema.required ?? []), ...parts.flatMap(({ required }) => required), ...always],
  };
}

/** What the flat root no longer says, in words. */
function choicesIn(root: Remote): string | undefined {
  const choices = [...(root.anyOf ?? []), ...(root.oneOf ?? [])].map((branch) => {
    const { properties, required } = fieldsOf(branch, root);
    const tags = new Map(properties.map(([key, it]) => [key, "const" in it ? `: ${JSON.stringify(it.const)}` : ""]));
    const keys = [...new Set([...required, ...tags.keys()])];
    return `{ ${keys.map((key) => `${key}${required.includes(key) ? "" : "?"}${tags.get(key) ?? ""}`).join(", ")} }`;
  });
  return choices.length > 1 ? `Give one of: ${choices.join(" or ")}.` : undefined;
}

/** The server judges these. Its patterns are in its own language's syntax, and its formats are its own idea. */
function leaveToServer(schema: AnySchema): void {
  if (schema.patternProperties) delete schema.additionalProperties;
  for (const keyword of ["pattern", "format", "contentEncoding"]) delete schema[keyword];
}

function shapeOf(schema: JsonSchema): Shape {
  const relaxed = (each: JsonSchema): JsonSchema => toDraft2020(each, leaveToServer);
  const definitions = Object.entries(schema.$defs ?? {}).map(([name, each]) => [name, relaxed(each)]);
  return { schema: { ...relaxed(schema), $defs: Object.fromEntries(definitions) } };
}

export interface MappedSchema {
  schema: JsonSchema;
  /** What is checked before a call is sent. */
  shape: Shape;
  /** Checked arguments, under the server's keys. */
  restore(args: ToolArguments): ToolArguments;
}

export function mapRemoteSchema(remote: unknown): MappedSchema {
  const root: Remote = withOwnReferences(remote);
  const { anyOf, oneOf, allOf, $ref, enum: _, required: __, ...kept } = root;
  const fields = fieldsOf(root, root);
  const variants = new Map<string, Map<string, JsonSchema>>();
  for (const [key, it] of fields.properties)
    variants.set(key, (variants.get(key) ?? new Map()).set(JSON.stringify(it), it));
  const names = portableNames([...variants.keys(), ...fields.required], /[^\w.-]/gu, 64);
  const properties = [...variants].map(([key, found]) => {
    const schemas = [...found.values()];
    return [names.get(key), schemas.length === 1 ? schemas[0] : { anyOf: schemas }];
  });
  const required = [...new Set(fields.required)].map((key) => names.get(key) as string);
  const description = [root.description, choicesIn(root)].filter(Boolean).join(" ");
  const schema: JsonSchema = {
    ...kept,
    type: "object",
    ...(description && { description }),
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
  const originals = new Map([...names].map(([original, portable]) => [portable, original]));
  return {
    schema,
    shape: shapeOf(schema),
    restore: (args) => Object.fromEntries(Object.entries(args).map(([key, it]) => [originals.get(key) ?? key, it])),
  };
}
