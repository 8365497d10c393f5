/** What a schema says that a type cannot, as comments. */
import type { AnySchema } from "../../spec/map-schema.ts";

/** Starts a comment until the declarations are whole. No printed type holds it, so comments can be told from code. */
const MARK = "\0";

/** By keyword: what goes before its value. */
const RULES: Record<string, string> = {
  minimum: ">= ",
  exclusiveMinimum: "> ",
  maximum: "<= ",
  exclusiveMaximum: "< ",
  multipleOf: "multiple of ",
  minLength: "min length ",
  maxLength: "max length ",
  minItems: "min items ",
  maxItems: "max items ",
  minProperties: "min keys ",
  maxProperties: "max keys ",
  format: "",
  contentEncoding: "",
  pattern: "matches ",
};

const isSchema = (value: unknown): value is AnySchema => typeof value === "object" && value !== null;

function rulesOf(schema: AnySchema): string[] {
  const rules: string[] = [];
  if ([schema.type].flat().includes("integer") && !schema.enum && !("const" in schema)) rules.push("integer");
  for (const [keyword, words] of Object.entries(RULES)) {
    const value = schema[keyword];
    // A tuple's type shows its length, and zod bounds every integer by what a number can hold.
    const isShown =
      (schema.prefixItems && keyword.endsWith("Items")) || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
    if (value !== undefined && !isShown) rules.push(`${words}${value}`);
  }
  if (schema.uniqueItems) rules.push("unique");
  if (schema.deprecated) rules.push("deprecated");
  if ("default" in schema) rules.push(`default ${JSON.stringify(schema.default)}`);
  if (Array.isArray(schema.examples)) rules.push(...schema.examples.map((each) => `e.g. ${JSON.stringify(each)}`));
  return rules;
}

/** The description and the rules of `schema`, and of its parts that have no line of their own. */
export function noteOn(schema: unknown, isNamed: (part: unknown) => boolean): string {
  if (!isSchema(schema)) return "";
  const noteOnParts = (label: string, parts: unknown): string[] => {
    // A part has no comment of its own, so the description of a named one is its type's, and stands there.
    const notes = [parts]
      .flat()
      .map((part) => (isNamed(part) ? rulesOf(part as AnySchema).join(", ") : noteOn(part, isNamed)));
    return [...new Set(notes)].filter(Boolean).map((note) => `${label}${note}`);
  };
  const rules = rulesOf(schema);
  if (!isNamed(schema)) {
    rules.push(
      ...noteOnParts("", [schema.anyOf, schema.oneOf, schema.allOf].flat()),
      ...noteOnParts("in order: ", schema.prefixItems),
      ...noteOnParts("each: ", [schema.items, schema.additionalProperties]),
      ...noteOnParts("keys: ", schema.propertyNames),
    );
  }
  const description = typeof schema.description === "string" ? schema.description.trim() : "";
  if (!description || rules.length === 0) return description || rules.join(", ");
  return `${description} (${rules.join(", ")})`;
}

/** One comment for each line of `text`, so that no text can end a comment, or speak to the compiler. */
export function commentLines(text: string): string[] {
  const lines = text.split(/[\r\n\u2028\u2029\0]+/).map((line) => line.trim().replace(/^([/*\s]*@ts-)/, "'$1"));
  return lines.filter(Boolean).map((line) => `${MARK}${line}`);
}

/** `code` with a short comment after it, or a long one before it. */
export function commented(code: string, text: string): string {
  const lines = commentLines(text);
  return lines.length === 1 && !code.includes("\n") ? `${code} ${lines[0]}` : [...lines, code].join("\n");
}

export const hasComments = (code: string): boolean => code.includes(MARK);

/** The same text for types that differ only in their comments and layout. */
export const withoutComments = (code: string): string => code.replace(new RegExp(` ?${MARK}.*|\\n|; `, "g"), "");

export const dropComments = (code: string): string => code.replace(new RegExp(`^${MARK}.*\\n| ${MARK}.*`, "gm"), "");

export const finishComments = (code: string): string => code.replaceAll(MARK, "// ");
