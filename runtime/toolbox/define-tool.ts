/** Tools made at run time, with no build. */
import { NESTING, type Nesting } from "../call/nesting.ts";
import { TOO_SLOW, withTimeLimit } from "../decode/patterns.ts";
import { inputNotAnObject } from "../errors/schemas.ts";
import { optionError } from "../errors/tools.ts";
import { mapSchema } from "../spec/map-schema.ts";
import type { JsonSchema, Shape } from "../spec/spec.ts";
import { ownValue } from "../tools/compiled.ts";
import { type ToolDefinition, withOptions } from "../tools/definition.ts";
import { jsonSchemaOf } from "../tools/foreign-schema.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolOptions } from "../tools/tool-options.ts";
import type { AnyDeps, ToolArguments, ToolContext } from "../tools/types.ts";
import { BoundTool } from "./bound-tool.ts";
import { SHAPE } from "./own-schema.ts";

/** What a call gives for a function that returns `Returned`: a generator gives its return value, else its yields. */
export type ResultOf<Returned> =
  Awaited<Returned> extends Generator<infer Yielded, infer Last> | AsyncGenerator<infer Yielded, infer Last>
    ? Last extends void
      ? Yielded[]
      : Last
    : Awaited<Returned>;

/** What `defineTool` takes: any tool option, and these. */
export interface ToolConfig<Args = ToolArguments, Returned = unknown, Deps = AnyDeps> extends ToolOptions<Args, Deps> {
  name: string;
  description: string;
  /** A Standard Schema of an object, with Standard JSON Schema. Leave it out for a tool with no arguments. */
  input?: StandardSchema<Args> | undefined;
  run(args: Args, context: ToolContext<Deps>): Returned;
}

export interface RawTool extends Partial<Pick<ToolDefinition, "options" | "shape" | "validator" | "takesContext">> {
  name: string;
  description: string;
  /** Its root is an object. Keywords that the decoder does not know are left for `run` to check. */
  schema: JsonSchema;
  run(args: ToolArguments, context: ToolContext): unknown;
}

/** A tool from a plain JSON Schema. */
export function makeTool<Result = unknown>({ run, options, ...tool }: RawTool): BoundTool<Result> {
  const shape = tool.shape ?? { schema: tool.schema };
  return new BoundTool(withOptions({ ...tool, shape, options: {}, hooks: [], target: run }, options));
}

/** A tool whose calls have child calls. They get `deps`, so a cached result needs a scope. */
export function makeParentTool<Result>(tool: Omit<RawTool, "run">, nesting: Nesting): BoundTool<Result> {
  const run = Object.assign(() => {}, { [NESTING]: nesting });
  return makeTool({ ...tool, run, takesContext: true });
}

function objectSchemaOf(name: string, input: StandardSchema): JsonSchema {
  const { $ref, ...rest } = jsonSchemaOf(input);
  const schema = { ...rest.$defs?.[$ref?.replace("#/$defs/", "") ?? ""], ...rest };
  if (schema.type === "object" && !schema.anyOf && !("allOf" in schema)) return schema;
  throw inputNotAnObject(name);
}

/** A pattern loses its flags on the way to JSON, and each library has its own idea of a format. So the library judges both. */
function judgedBy(library: StandardSchema, given: JsonSchema): Pick<RawTool, "shape" | "validator"> {
  let hasPattern = false;
  const schema = mapSchema(given, (copy) => {
    hasPattern ||= "pattern" in copy;
    delete copy.pattern;
    delete copy.format;
  });
  if (!hasPattern) return { shape: { schema }, validator: library };
  const { vendor } = library["~standard"];
  const validate = (value: unknown): ReturnType<StandardSchema["~standard"]["validate"]> =>
    withTimeLimit(
      () => library["~standard"].validate(value),
      () => ({ issues: [{ message: `expected ${TOO_SLOW}.` }] }),
    );
  return { shape: { schema }, validator: { "~standard": { version: 1, vendor, validate } } };
}

/** Makes a tool at run time from a Standard Schema, such as one of zod, valibot or ArkType. It needs no build step. */
export function defineTool<Args = Record<string, never>, Returned = unknown, Deps = AnyDeps>(
  config: ToolConfig<Args, Returned, Deps>,
): Tool<ResultOf<Returned>> {
  const { name, description, input, run, ...options } = config as unknown as ToolConfig;
  if (typeof run !== "function") throw optionError(name, '"run" must be a function.');
  const tool = { name, description, run, options, takesContext: run.length > 1 };
  if (!input) return makeTool({ ...tool, schema: { type: "object", properties: {}, additionalProperties: false } });
  const schema = objectSchemaOf(name, input);
  const shape = ownValue<Shape>(input, SHAPE);
  // A recursive root is laid open above, which moves the places that a shape's revivals point to.
  if (shape && !shape.schema.$ref) return makeTool({ ...tool, schema, shape });
  return makeTool({ ...tool, schema, ...judgedBy(input, schema) });
}
