/** Limits for one tool's input. A schema near either would fill a model's context. A type that repeats counts once. */
export const MAX_SCHEMAS = 20_000;
export const MAX_LEVELS = 32;

/** Ends the reading of a type that is past a limit. */
export class TooBig extends Error {}

/** How many properties, item types and map entries of a return type are described. Its deeper parts are open. */
export const MAX_RESULT_SCHEMAS = 300;

/** An input schema larger than this gets a warning. */
export const LARGE_SCHEMA_BYTES = 20_000;
