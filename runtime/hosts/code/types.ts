/** Prints a JSON Schema, ours or anyone's, as a TypeScript type. What it cannot say is `unknown`. */
import type { AnySchema } from "../../spec/map-schema.ts";
import { commented, hasComments, noteOn } from "./comments.ts";

/** Decides which parts of a schema are printed by name. */
export interface Namer {
  isNamed(schema: unknown): boolean;
  /** The name that stands for `schema`, if it has one. */
  nameOf(schema: AnySchema): string | undefined;
  referenceTo($ref: string): string;
}

/** The members of a union. None is `never`. */
type Members = string[];

const PRIMITIVES = new Map([
  ["string", "string"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "boolean"],
  ["null", "null"],
]);

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** JSON may hold two characters that end a line of code. */
const literal = (value: unknown): string =>
  JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");

/** Unquoted, a method named `new` would be a constructor. */
export const printKey = (key: string): string => (/^[A-Za-z_$][\w$]*$/.test(key) && key !== "new" ? key : literal(key));

function join(members: Members): string {
  if (members.includes("unknown")) return "unknown";
  return [...new Set(members)].join(" | ") || "never";
}

/** Fit to stand before `[]` or beside `&`. */
function asOperand(members: Members): string {
  const text = join(members);
  return new Set(members).size > 1 || text.includes(" & ") ? `(${text})` : text;
}

export class TypePrinter {
  readonly #namer: Namer;

  constructor(namer: Namer) {
    this.#namer = namer;
  }

  print(schema: unknown): string {
    return join(this.#members(schema));
  }

  /** What a named schema stands for. Whether it may be null is said where it is used. */
  printBody(schema: AnySchema): string {
    return join(this.#spelledOut(schema).filter((member) => member !== "null" || !isNullable(schema)));
  }

  #members(schema: unknown): Members {
    if (schema === false) return [];
    if (typeof schema !== "object" || schema === null) return ["unknown"];
    const name = this.#namer.nameOf(schema as AnySchema);
    if (!name) return this.#spelledOut(schema as AnySchema);
    return isNullable(schema) ? [name, "null"] : [name];
  }

  #spelledOut(schema: AnySchema): Members {
    if ("const" in schema) return [literal(schema.const)];
    if (Array.isArray(schema.enum)) return schema.enum.map(literal);
    const choices = [schema.anyOf, schema.oneOf].filter(Array.isArray);
    const others = [
      ...(typeof schema.$ref === "string" ? [[this.#namer.referenceTo(schema.$ref)]] : []),
      ...choices.map((members) => members.flatMap((member) => this.#members(member))),
      ...listIn(schema.allOf).map((part) => this.#members(part)),
    ].filter((members) => !members.includes("unknown"));
    const saysMore = others.length === 0 || schema.properties || schema.items;
    const parts = saysMore ? [this.#ofTypes(schema), ...others] : others;
    return parts.length === 1 ? (parts[0] as Members) : [parts.map(asOperand).join(" & ")];
  }

  #ofTypes(schema: AnySchema): Members {
    const implied = schema.properties ? "object" : schema.items && "array";
    return [schema.type ?? implied].flat().map((type) => {
      if (type === "object") return this.#object(schema);
      return type === "array" ? this.#array(schema) : (PRIMITIVES.get(String(type)) ?? "unknown");
    });
  }

  #array({ items, prefixItems, minItems = 0, maxItems }: AnySchema): string {
    const list = `${asOperand(this.#members(items))}[]`;
    if (!Array.isArray(prefixItems)) return list;
    const elements = prefixItems.map((item, index) =>
      index < Number(minItems) ? this.print(item) : `${asOperand(this.#members(item))}?`,
    );
    const isClosed = items === false || Number(maxItems) <= prefixItems.length;
    return `[${[...elements, ...(isClosed ? [] : [`...${list}`])].join(", ")}]`;
  }

  #object({ properties, required, additionalProperties: others, patternProperties }: AnySchema): string {
    const needed = new Set(listIn(required));
    const lines = Object.entries(properties ?? {}).map(([key, schema]) => {
      const code = `${printKey(key)}${needed.has(key) ? "" : "?"}: ${this.print(schema)}`;
      return commented(code, noteOn(schema, this.#namer.isNamed));
    });
    if (others || patternProperties || (others === undefined && !properties)) {
      // The type of an index signature must cover the named properties too.
      const isUniform = lines.length === 0 && !patternProperties;
      lines.push(`[key: string]: ${isUniform ? this.print(others) : "unknown"}`);
    }
    return lines.some(hasComments) ? `{\n${lines.join("\n")}\n}` : `{${lines.join("; ")}}`;
  }
}

export function isNullable(schema: unknown): boolean {
  const { type, anyOf } = Object(schema);
  return (
    (Array.isArray(type) && type.includes("null")) || listIn(anyOf).some((member) => Object(member).type === "null")
  );
}
