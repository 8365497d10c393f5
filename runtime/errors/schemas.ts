/** What can go wrong with a Standard Schema, ours or another library's. */
import { fault, type ToolwrightError } from "./classes.ts";

export const notAStandardSchema = (): ToolwrightError =>
  fault("invalid-schema", "This is not a Standard Schema. Use schemaOf<T>(), zod, valibot or ArkType.");

export function noJsonSchema(vendor: string): ToolwrightError {
  const fix =
    vendor === "valibot"
      ? "Wrap it in toStandardJsonSchema() from @valibot/to-json-schema."
      : "Use a version that follows Standard JSON Schema, such as zod 4.2 (not zod/mini) or later.";
  return fault("invalid-schema", `This ${vendor} schema does not give its JSON Schema. ${fix}`);
}

export function noJsonForm(vendor: string, cause: Error): ToolwrightError {
  const fix = "Take a JSON type and transform it, or use schemaOf<T>().";
  return fault("invalid-schema", `This ${vendor} schema has no JSON form: ${cause.message}\n${fix}`, { cause });
}

export const inputNotAnObject = (tool: string): ToolwrightError =>
  fault("invalid-schema", `The input of "${tool}" must be one object. Wrap it in one: { value: ... }.`);

export const unknownDraft = (target: string): ToolwrightError =>
  fault("invalid-schema", `There is no "${target}" schema. Ask for "draft-2020-12" or "draft-07".`);

export const noOutputSchema = (): ToolwrightError =>
  fault(
    "invalid-schema",
    "This schema gives values that are not JSON, such as a Date, so its output has no JSON Schema. Use jsonSchema.input().",
  );
