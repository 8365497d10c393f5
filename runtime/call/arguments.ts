/** Checks what the model sent, and joins it with defaults and with what a person supplied. */
import { createDecoder, type Decoder, type Repair } from "../decode/index.ts";
import { copyOf, isPlain } from "../spec/copy.ts";
import { userFields, withoutFields } from "../spec/model-view.ts";
import type { JsonSchema, Shape } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { keysOf, listIssues } from "../tools/foreign-schema.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { ToolArguments } from "../tools/types.ts";

/** `byPerson` tells a fault in a person's answer from one of the model's. */
export type CheckedArguments = { ok: true; value: ToolArguments } | { ok: false; message: string; byPerson?: boolean };

const decoders = new WeakMap<Shape, Map<string, Decoder>>();
const defaults = new WeakMap<Shape, [key: string, value: unknown][]>();

/** A decoder for `shape` without its `hidden` properties. It is made on first use, and shared. */
export function decoderFor(shape: Shape, repair: Repair, hidden: readonly string[] = []): Decoder {
  const made = decoders.get(shape) ?? new Map<string, Decoder>();
  const key = hidden.length > 0 ? JSON.stringify([repair, hidden]) : repair;
  if (!made.has(key)) {
    decoders.set(
      shape,
      made.set(key, createDecoder({ ...shape, schema: withoutFields(shape.schema, hidden) }, repair)),
    );
  }
  return made.get(key) as Decoder;
}

const otherKeys = (schema: JsonSchema, keys: readonly string[]): string[] =>
  Object.keys(schema.properties ?? {}).filter((key) => !keys.includes(key));

/** Reads the model's part of the arguments. A value that it sends for a person's field is dropped. */
export function modelDecoder({ shape, schema, options }: ToolDefinition): Decoder {
  const hidden = userFields(schema, options);
  const decode = decoderFor(shape, options.strict ? "enum-case" : "all", hidden);
  if (hidden.length === 0) return (input = {}) => decode(input);
  const visible = (value: unknown): unknown =>
    isPlain(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => !hidden.includes(key))) : value;
  return (input = {}) => {
    // Dropped afterwards too, as the input may be JSON text, and an open schema lets any key through.
    const decoded = decode(visible(input));
    return decoded.ok ? { ok: true, value: visible(decoded.value) } : decoded;
  };
}

/** An object schema of what a person supplies. */
export function fieldsOf({ schema, options }: ToolDefinition): JsonSchema {
  return withoutFields(schema, otherKeys(schema, userFields(schema, options)));
}

/** The top-level defaults, revived. One that breaks its own property's constraints stays as written. */
function defaultsOf(shape: Shape): [string, unknown][] {
  let found = defaults.get(shape);
  if (!found) {
    found = Object.entries(shape.schema.properties ?? {}).flatMap(([key, { default: value }]): [string, unknown][] => {
      if (value === undefined) return [];
      const decoded = shape.revive && decoderFor(shape, "all", otherKeys(shape.schema, [key]))({ [key]: value });
      return [[key, decoded?.ok ? (decoded.value as ToolArguments)[key] : value]];
    });
    defaults.set(shape, found);
  }
  return found;
}

const modelFault = (name: string, lines: string): CheckedArguments => ({
  ok: false,
  message: `Invalid arguments for "${name}", so it did not run:\n${lines}`,
});

/** While a person's fields are still `awaited`, only the faults of the other fields count. */
async function validate(
  name: string,
  validator: StandardSchema,
  args: ToolArguments,
  awaited: readonly string[],
  byPerson: boolean,
): Promise<CheckedArguments> {
  const verdict = await validator["~standard"].validate(args);
  if (!verdict.issues) return { ok: true, value: awaited.length > 0 ? args : (verdict.value as ToolArguments) };
  const issues = Array.from(verdict.issues).filter((issue) => {
    const [key] = keysOf(issue);
    return awaited.length === 0 || (key !== undefined && !awaited.includes(key as string));
  });
  if (issues.length === 0) return { ok: true, value: args };
  return byPerson ? { ok: false, message: listIssues(issues), byPerson } : modelFault(name, listIssues(issues));
}

/** Synchronous unless a library's schema takes part. `supplied` is a person's input, once there is any. */
export function checkArguments(
  definition: ToolDefinition,
  input: unknown,
  supplied?: object,
): CheckedArguments | Promise<CheckedArguments> {
  const { name, shape, schema, options, spec, validator } = definition;
  const decoded = modelDecoder(definition)(input);
  if (!decoded.ok) return modelFault(name, decoded.message);
  let args = decoded.value as ToolArguments;
  const hidden = userFields(schema, options);
  if (supplied) {
    const answered = decoderFor(shape, "all", otherKeys(schema, hidden))(supplied);
    if (!answered.ok) return { ok: false, message: answered.message, byPerson: true };
    args = { ...args, ...(answered.value as ToolArguments) };
  }
  const awaited = supplied ? [] : hidden;
  if (validator) return validate(name, validator, args, awaited, !!supplied);
  for (const [key, value] of spec ? defaultsOf(shape) : []) {
    if (!Object.hasOwn(args, key) && !awaited.includes(key)) args[key] = copyOf(value);
  }
  return { ok: true, value: args };
}
