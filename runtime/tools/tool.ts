/** A tool as users hold it. */
import type { Json, JsonSchema } from "../spec/spec.ts";
import type { Schema } from "./standard-schema.ts";
import type { ToolOptions } from "./tool-options.ts";
import type { Answer, ToolArguments } from "./types.ts";

/** The options of `Tool.call`. */
export interface CallOptions {
  deps?: unknown;
  signal?: AbortSignal | undefined;
  /** A call that would pause is refused without one. */
  answer?: Answer | undefined;
}

/** One tool, as `toolsOf`, `defineTool` and `functions()` give it. */
export interface Tool<Result = unknown> {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema that the model sees. */
  readonly inputSchema: JsonSchema;
  /** The JSON Schema of what a call gives, read from the return type. Absent where that says nothing. */
  readonly outputSchema: JsonSchema | undefined;
  /** The options that were set, a kit's defaults included. */
  readonly options: Readonly<ToolOptions>;
  /** `inputSchema` as a Standard Schema, for other frameworks. */
  readonly input: Schema<ToolArguments, Record<string, Json>>;
  /** Runs the whole pipeline, returns the raw value and throws on failure. */
  call(args?: unknown, options?: CallOptions): Promise<Result>;
}
