/** The JSDoc and TSDoc tags that mean something here. */

/** Tags that become schema keywords. */
export const SCHEMA_TAGS = [
  "integer",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
  "minItems",
  "maxItems",
  "uniqueItems",
  "default",
  "example",
] as const;

/** A `modifier` has no text, so prose goes on after it. The text of an `unused` tag is left out. */
export type TagRole = "tool" | "schema" | "parameter" | "description" | "returns" | "yields" | "modifier" | "unused";

const NAMES: Record<TagRole, readonly string[]> = {
  tool: ["tool"],
  schema: SCHEMA_TAGS,
  parameter: ["param", "arg", "argument", "parameter"],
  description: ["description", "desc", "summary"],
  returns: ["returns", "return"],
  yields: ["yields", "yield"],
  modifier: (
    "public private protected internal alpha beta experimental readonly override virtual sealed abstract static async " +
    "generator export inheritDoc"
  ).split(" "),
  unused: "remarks privateRemarks throws exception see since deprecated defaultValue typeParam template todo".split(
    " ",
  ),
};

const KNOWN = new Map(
  Object.entries(NAMES).flatMap(([role, names]) =>
    names.map((name) => [name.toLowerCase(), { name, role: role as TagRole }] as const),
  ),
);

/** A known tag's role and proper spelling. Letter case does not count: `@maxlength` must not go unenforced. */
export const knownTag = (written: string): { name: string; role: TagRole } | undefined =>
  KNOWN.get(written.toLowerCase());
