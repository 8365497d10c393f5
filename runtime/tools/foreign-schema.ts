/** Reads the Standard Schemas of other libraries. */
import { noJsonForm, noJsonSchema, notAStandardSchema } from "../errors/schemas.ts";
import { type AnySchema, mapSchema } from "../spec/map-schema.ts";
import type { JsonSchema } from "../spec/spec.ts";
import type { SchemaIssue, StandardSchema } from "./standard-schema.ts";

const MAX_ISSUES = 20;

const OPENS_OBJECT = ["additionalProperties", "patternProperties", "allOf", "anyOf", "$ref"];

/** Libraries drop or keep an unknown key in silence, and a misspelt optional key is then lost. So objects are closed. */
function tidy(schema: AnySchema): void {
  delete schema.$schema;
  if (schema.oneOf && !schema.anyOf) {
    schema.anyOf = schema.oneOf;
    delete schema.oneOf;
  }
  if (schema.properties && !OPENS_OBJECT.some((keyword) => keyword in schema)) schema.additionalProperties = false;
}

/** The JSON Schema, draft 2020-12, of what `schema` takes in. */
export function jsonSchemaOf(schema: StandardSchema): JsonSchema {
  const { vendor, jsonSchema } = schema?.["~standard"] ?? {};
  if (!vendor) throw notAStandardSchema();
  if (!jsonSchema) throw noJsonSchema(vendor);
  try {
    return mapSchema(jsonSchema.input({ target: "draft-2020-12" }), tidy);
  } catch (cause) {
    throw noJsonForm(vendor, cause as Error);
  }
}

export const keysOf = ({ path = [] }: SchemaIssue): PropertyKey[] =>
  Array.from(path, (step) => (typeof step === "object" ? step.key : step));

/** A line for each issue, in the decoder's form. */
export function listIssues(issues: readonly SchemaIssue[]): string {
  const lines = Array.from(issues.slice(0, MAX_ISSUES), (issue) => {
    const steps = keysOf(issue).map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
    return `- ${steps.join("").replace(/^\./, "") || "(input)"}: ${issue.message}`;
  });
  return lines.join("\n");
}

export type Checked<Value> = { ok: true; value: Value } | { ok: false; message: string };

export async function checkWith<Output>(schema: StandardSchema<Output>, value: unknown): Promise<Checked<Output>> {
  const verdict = await schema["~standard"].validate(value);
  return verdict.issues ? { ok: false, message: listIssues(verdict.issues) } : { ok: true, value: verdict.value };
}
