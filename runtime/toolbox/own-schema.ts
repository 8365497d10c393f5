/** Our schemas as Standard Schemas, for other frameworks. */
import { decoderFor, modelDecoder } from "../call/arguments.ts";
import type { Decoded } from "../decode/index.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { type AnySchema, mapSchema } from "../spec/map-schema.ts";
import type { JsonSchema, TypeSpec } from "../spec/spec.ts";
import { accepted, notCompiled, parseSpec } from "../tools/compiled.ts";
import { DEFINITION } from "../tools/definition.ts";
import type { Schema, Validation } from "../tools/standard-schema.ts";
import type { Tool } from "../tools/types.ts";
import type { BoundTool } from "./bound-tool.ts";

/** On what `schemaOf` returns: its `Shape`. */
export const SHAPE = Symbol.for("toolwright.shape");

function toDraft7(schema: AnySchema): void {
  const rename = (from: string, to: string): void => {
    if (from in schema) schema[to] = schema[from];
    delete schema[from];
  };
  if (schema.prefixItems) rename("items", "additionalItems");
  rename("prefixItems", "items");
  rename("$defs", "definitions");
  if (typeof schema.$ref === "string") schema.$ref = schema.$ref.replace("#/$defs/", "#/definitions/");
}

function standardSchema<Output, Input>(
  schema: JsonSchema,
  validate: (value: unknown) => Validation<unknown>,
): Schema<Output, Input> {
  // Always a copy, as some frameworks edit the schema that they are given.
  const convert = ({ target }: { target: string }): AnySchema => {
    if (target === "draft-2020-12" || target === "draft-07") {
      return mapSchema(schema, target === "draft-07" ? toDraft7 : () => {});
    }
    throw new ToolwrightError(
      "invalid-schema",
      `There is no "${target}" schema. Ask for "draft-2020-12" or "draft-07".`,
    );
  };
  const jsonSchema = { input: convert, output: convert };
  return {
    "~standard": { version: 1, vendor: "toolwright", validate: validate as () => Validation<Output>, jsonSchema },
  };
}

function toValidation(decoded: Decoded): Validation<unknown> {
  if (decoded.ok) return { value: decoded.value };
  return { issues: decoded.faults.map(({ path, message }) => ({ message, path: path ? [path] : [] })) };
}

/** Synchronous, and its output is fit for `tool.call` and for itself: a library's transforms are left for the call. */
export function inputSchemaOf(tool: BoundTool): Tool["input"] {
  const { validator } = tool[DEFINITION];
  return standardSchema(tool.inputSchema, (value) => {
    const decoded = modelDecoder(tool[DEFINITION])(value);
    const verdict = decoded.ok && tool.pause !== "input" ? validator?.["~standard"].validate(decoded.value) : undefined;
    if (verdict instanceof Promise) verdict.catch(() => {});
    else if (verdict?.issues) return { issues: verdict.issues };
    return toValidation(decoded);
  });
}

/** A Standard Schema for the type `T`, made by the build. Use it as a Task's `output`, or with any other library. */
export function schemaOf<T>(compiled?: string): Schema<T> {
  if (typeof compiled !== "string") throw notCompiled("A call of schemaOf<T>()", "");
  const shape = accepted(parseSpec<TypeSpec>(compiled));
  const schema = standardSchema<T, unknown>(shape.schema, (value) => toValidation(decoderFor(shape, "all")(value)));
  return Object.defineProperty(schema, SHAPE, { value: shape });
}
