import type { JsonSchema } from "../spec/spec.ts";

/** The end of the system prompt, for a typed answer that the provider cannot enforce itself. */
export const askForJson = (schema: JsonSchema): string =>
  `Give your final answer as one JSON value, with no other text. It must match this JSON Schema:\n${JSON.stringify(schema)}`;
