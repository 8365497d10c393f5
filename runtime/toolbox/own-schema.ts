/** Our schemas as Standard Schemas, for other frameworks. */
import { decoderFor, modelDecoder } from "../call/arguments.ts";
import type { Decoded } from "../decode/index.ts";
import { noOutputSchema, unknownDraft } from "../errors/schemas.ts";
import { notCompiled } from "../errors/tools.ts";
import { type AnySchema, mapSchema } from "../spec/map-schema.ts";
import { pausesOf } from "../spec/options.ts";
import type { JsonSchema, Shape, TypeSpec } from "../spec/spec.ts";
import { accepted, parseSpec } from "../tools/compiled.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { Schema, Validation } from "../tools/standard-schema.ts";
import type { Tool } from "../tools/tool.ts";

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
  { schema, revive = {} }: Shape,
  validate: (value: unknown) => Validation<unknown>,
): Schema<Output, Input> {
  // Always a copy, as some frameworks edit the schema that they are given.
  const convert = ({ target }: { target: string }): AnySchema => {
    if (target !== "draft-2020-12" && target !== "draft-07") throw unknownDraft(target);
    return mapSchema(schema, target === "draft-07" ? toDraft7 : () => {});
  };
  // Values are JSON before they are revived, and only then does the schema describe them.
  const output: typeof convert = (options) => {
    if (Object.keys(revive).length > 0) throw noOutputSchema();
    return convert(options);
  };
  const jsonSchema = { input: convert, output };
  return {
    "~standard": { version: 1, vendor: "toolwright", validate: validate as () => Validation<Output>, jsonSchema },
  };
}

function toValidation(decoded: Decoded): Validation<unknown> {
  if (decoded.ok) return { value: decoded.value };
  return { issues: decoded.faults.map(({ keys, message }) => ({ message, path: keys })) };
}

/** Synchronous, and its output is fit for `tool.call` and for itself: a library's transforms are left for the call. */
export function inputSchemaOf(definition: ToolDefinition, schema: JsonSchema): Tool["input"] {
  const { shape, options } = definition;
  // The library cannot judge arguments that lack a person's fields.
  const validator = pausesOf(options)[0] === "input" ? undefined : definition.validator;
  let decode: ReturnType<typeof modelDecoder> | undefined;
  return standardSchema({ ...shape, schema }, (value) => {
    decode ??= modelDecoder(definition);
    const decoded = decode(value);
    const verdict = decoded.ok ? validator?.["~standard"].validate(decoded.value) : undefined;
    if (verdict instanceof Promise) verdict.catch(() => {});
    else if (verdict?.issues) return { issues: verdict.issues };
    return toValidation(decoded);
  });
}

/** A Standard Schema for the type `T`, made by the build. Use it as a Task's `output`, or with any other library. */
export function schemaOf<T>(compiled?: string): Schema<T> {
  if (typeof compiled !== "string") throw notCompiled("A call of schemaOf<T>()", "");
  const shape = accepted(parseSpec<TypeSpec>(compiled));
  const schema = standardSchema<T, unknown>(shape, (value) => toValidation(decoderFor(shape, "all")(value)));
  return Object.defineProperty(schema, SHAPE, { value: shape });
}
