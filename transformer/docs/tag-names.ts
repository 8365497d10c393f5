/** The JSDoc and TSDoc tags that mean something here. */
import { PAUSE_OPTIONS } from "../../runtime/spec/options.ts";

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
  "minProperties",
  "maxProperties",
  "default",
  "example",
] as const;

/** A `modifier` has no text, so prose goes on after it. The text of an `unused` tag is left out. */
export type TagRole =
  "tool" | "pause" | "status" | "schema" | "parameter" | "description" | "returns" | "yields" | "modifier" | "unused";

const NAMES: Record<TagRole, readonly string[]> = {
  tool: ["tool"],
  pause: PAUSE_OPTIONS,
  status: ["deprecated", "hidden", "ignore", "internal"],
  schema: SCHEMA_TAGS,
  parameter: ["param", "arg", "argument", "parameter"],
  description: ["description", "desc", "summary"],
  returns: ["returns", "return"],
  yields: ["yields", "yield"],
  modifier: (
    "public private protected alpha beta experimental readonly override virtual sealed abstract static async " +
    "generator export inheritDoc"
  ).split(" "),
  unused: "remarks privateRemarks throws exception see since defaultValue typeParam template todo".split(" "),
};

const KNOWN = new Map(
  Object.entries(NAMES).flatMap(([role, names]) =>
    names.map((name) => [name.toLowerCase(), { name, role: role as TagRole }] as const),
  ),
);

/** A known tag's role and proper spelling. Letter case does not count: `@maxlength` must not go unenforced. */
export function knownTag(written: string): { name: string; role: TagRole } | undefined {
  const dot = written.lastIndexOf(".");
  const last = KNOWN.get(
    written
      .slice(dot + 1)
      .toLowerCase()
      .replace(/[_-]/g, ""),
  );
  if (dot < 0) return last;
  if (last?.role === "schema") return { name: written.slice(0, dot + 1) + last.name, role: "schema" };
  return written.startsWith("items.") ? { name: written, role: "schema" } : undefined;
}
