/** Reads the Standard Schemas of other libraries. */
import { ToolwrightError } from "../errors/classes.ts";
import { type AnySchema, mapSchema } from "../spec/map-schema.ts";
import type { JsonSchema } from "../spec/spec.ts";
import type { SchemaIssue, StandardSchema } from "./standard-schema.ts";

const MOST_ISSUES = 20;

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
  const invalid = (message: string, options?: ErrorOptions): ToolwrightError =>
    new ToolwrightError("invalid-schema", message, options);
  if (!vendor) throw invalid("This is not a Standard Schema. Use schemaOf<T>(), zod, valibot or ArkType.");
  if (!jsonSchema) {
    const fix =
      vendor === "valibot"
        ? "Wrap it in toStandardJsonSchema() from @valibot/to-json-schema."
        : "Use a version that follows Standard JSON Schema, such as zod 4.2 (not zod/mini) or later.";
    throw invalid(`This ${vendor} schema does not give its JSON Schema. ${fix}`);
  }
  try {
    return mapSchema(jsonSchema.input({ target: "draft-2020-12" }), tidy);
  } catch (cause) {
    const fix = "Take a JSON type and transform it, or use schemaOf<T>().";
    throw invalid(`This ${vendor} schema has no JSON form: ${(cause as Error).message}\n${fix}`, { cause });
  }
}

export const keysOf = ({ path = [] }: SchemaIssue): PropertyKey[] =>
  Array.from(path, (step) => (typeof step === "object" ? step.key : step));

/** A line for each issue, in the decoder's form. */
export function listIssues(issues: readonly SchemaIssue[]): string {
  const lines = Array.from(issues.slice(0, MOST_ISSUES), (issue) => {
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
