/** A tool's schema as the model gets it, which the build checks and lists, and the runtime sends. */
import type { JsonSchema } from "./spec.ts";
import { fitStrict } from "./strict.ts";

/** The top-level properties that a person supplies, and the model never sees. */
export function userFields(
  schema: JsonSchema,
  options: { requiresUserInput?: unknown; userInputFields?: unknown },
): string[] {
  if (Array.isArray(options.userInputFields)) return options.userInputFields;
  return options.requiresUserInput ? Object.keys(schema.properties ?? {}) : [];
}

/** `schema` without the top-level properties in `hidden`. */
export function withoutFields(schema: JsonSchema, hidden: readonly string[]): JsonSchema {
  if (hidden.length === 0) return schema;
  const { required = [], ...visible } = schema;
  visible.properties = Object.fromEntries(
    Object.entries(schema.properties ?? {}).filter(([key]) => !hidden.includes(key)),
  );
  const stillRequired = required.filter((key) => !hidden.includes(key));
  return stillRequired.length > 0 ? { ...visible, required: stillRequired } : visible;
}

/** What the model is sent. */
export function modelSchema(
  schema: JsonSchema,
  options: Parameters<typeof userFields>[1] & { strict?: unknown },
): JsonSchema {
  const visible = withoutFields(schema, userFields(schema, options));
  return options.strict ? fitStrict(visible).schema : visible;
}
