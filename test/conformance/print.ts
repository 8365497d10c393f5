/** Writes a function spec as the TypeScript that a person would write for it. */
import type { Json, JsonSchema } from "../../runtime/spec/spec.ts";

export interface Row {
  name: string;
  description: string;
  schema: JsonSchema;
  calls: { args: Record<string, Json>; verdict: "valid" | "null_for_optional" | "invalid" }[];
  flags: string[];
}

type Entries = [name: string, text: string][];

export const STYLES = {
  jsdoc: (entries: Entries) => entries.map(([name, text]) => `@param ${name} - ${text}`),
  google: (entries: Entries) => ["Args:", ...entries.map(([name, text]) => `    ${name}: ${text}`)],
  numpy: (entries: Entries) => [
    "Parameters",
    "----------",
    ...entries.flatMap(([name, text]) => [name, `    ${text}`]),
  ],
  sphinx: (entries: Entries) => entries.map(([name, text]) => `:param ${name}: ${text}`),
};

export const oneLine = (text = "") => text.replace(/\s+/g, " ").trim();

const comment = (lines: string[]) => `/**\n${lines.map((line) => ` * ${line.replaceAll("*/", "*\\/")}\n`).join("")} */`;

function fits(schema: JsonSchema, value: Json): boolean {
  if (schema.enum) return schema.enum.includes(value);
  if (schema.type === "array") return Array.isArray(value) && value.every((item) => fits(schema.items ?? {}, item));
  if (schema.type === "integer") return Number.isInteger(value);
  return !schema.type || (value !== null && typeof value === schema.type);
}

/** A default that breaks its own type cannot be written in TypeScript. */
export const defaultOf = (schema: JsonSchema) =>
  schema.default !== undefined && fits(schema, schema.default) ? schema.default : undefined;

function typeOf(schema: JsonSchema, isDocumented = true): string {
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return `Array<${typeOf(schema.items ?? {})}>`;
  if (schema.type !== "object") return schema.type === "integer" ? "Int" : `${schema.type ?? "unknown"}`;
  if (!schema.properties) return "Record<string, unknown>";
  // In TypeScript, empty braces mean any value but null.
  if (Object.keys(schema.properties).length === 0) return "Record<string, never>";
  const members = Object.entries(schema.properties).map(([key, each]) => {
    const value = defaultOf(each);
    const lines = [
      ...(isDocumented ? [oneLine(each.description)] : []),
      ...(value === undefined ? [] : [`@default ${JSON.stringify(value)}`]),
    ];
    return `${comment(lines)}\n${JSON.stringify(key)}${schema.required?.includes(key) ? "" : "?"}: ${typeOf(each)};\n`;
  });
  return `{\n${members.join("")}}`;
}

export const nameOf = (row: Row) => row.name.replace(/[^\w-]/g, "_");

/** The function returns its arguments by name. */
export function printFunction(row: Row, style: keyof typeof STYLES): string {
  const { properties = {}, required = [] } = row.schema;
  const fields = Object.entries(properties);
  // A lone object would give its properties, so it is wrapped too.
  const isLoneObject = fields.length === 1 && fields[0][1].properties;
  const asObject = row.flags.includes("param_not_identifier") || isLoneObject;
  const parameters = fields
    .toSorted(([a], [b]) => +required.includes(b) - +required.includes(a))
    .map(([name, each]) => {
      const value = JSON.stringify(defaultOf(each));
      if (required.includes(name)) return `${value ? comment([`@default ${value}`]) : ""} ${name}: ${typeOf(each)}`;
      return value ? `${name}: ${typeOf(each)} = ${value}` : `${name}?: ${typeOf(each)}`;
    });
  const entries: Entries = fields.map(([name, each]) => [name, oneLine(each.description)]);
  const signature = asObject ? `input: ${typeOf(row.schema, false)}` : parameters.join(",\n");
  return `import type { Int } from "toolwright";
${comment([oneLine(row.description), "", ...(entries.length > 0 ? STYLES[style](entries) : []), "@tool"])}
export default function ${nameOf(row)}(${signature}) {
  return ${asObject ? "input" : `{ ${fields.map(([name]) => name).join(", ")} }`};
}
`;
}
