/** The values of expressions that the build can read without running them. */
import type { Json } from "../../runtime/spec/spec.ts";
import type { Compiler, LiteralValue } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { constantValue, declarationsNamedBy, unwrap } from "./nodes.ts";

/** The value of a string, number, bigint or boolean written out. */
export function primitiveAt(compiler: Compiler, node: Syntax): LiteralValue | undefined {
  switch (compiler.kind(node)) {
    case "StringLiteral":
    case "NoSubstitutionTemplateLiteral":
      return node.text;
    case "NumericLiteral":
      return Number(node.text);
    case "BigIntLiteral":
      return BigInt((node.text as string).slice(0, -1));
    case "TrueKeyword":
      return true;
    case "FalseKeyword":
      return false;
    case "PrefixUnaryExpression": {
      const operand = node.getText().startsWith("-") ? primitiveAt(compiler, node.operand as Syntax) : undefined;
      return typeof operand === "number" || typeof operand === "bigint" ? -operand : undefined;
    }
    default:
      return undefined;
  }
}

/** Constants that name each other in a ring have no value, and those that double at each step have too large a one. */
const MOST_CONSTANTS = 200;

/** The value of a literal, or of a constant or enum member that names one. A bigint comes as its digits. */
export function literalAt(compiler: Compiler, expression: Syntax): Json | undefined {
  let constants = 0;
  const read = (written: Syntax | undefined): Json | undefined => {
    if (!written) return undefined;
    const node = unwrap(compiler, written);
    const kind = compiler.kind(node);
    if (kind === "NullKeyword") return null;
    if (kind === "ArrayLiteralExpression") {
      const items = listOf(node.elements).map(read);
      return items.includes(undefined) ? undefined : (items as Json[]);
    }
    if (kind === "ObjectLiteralExpression") {
      const entries = listOf(node.properties).map((each) => [each.name?.text, read(each.initializer)]);
      return entries.flat().includes(undefined) ? undefined : Object.fromEntries(entries);
    }
    let value = primitiveAt(compiler, node);
    if (kind === "Identifier" || kind === "PropertyAccessExpression") {
      const [declaration] = declarationsNamedBy(compiler, node);
      const constant = constantValue(compiler, declaration);
      if (constant) return ++constants > MOST_CONSTANTS ? undefined : read(constant);
      const type = compiler.typeAt(node);
      if (compiler.typeKind(type) === "literal") value = compiler.literalOf(type);
    }
    if (typeof value === "number" && !Number.isFinite(value)) return undefined;
    return typeof value === "bigint" ? String(value) : value;
  };
  return read(expression);
}

/** What was passed for each parameter of a call that the build follows. */
export type Arguments = ReadonlyMap<Syntax, Syntax | undefined>;

export interface WrittenObject {
  /** A method is its own `value`. */
  properties: Map<string, { key: Syntax; value: Syntax }>;
  /** Set when it may have other properties, as it holds or is something that the build cannot follow. */
  open: boolean;
}

/** The properties of an object literal, through constants and spreads. */
export function propertiesAt(compiler: Compiler, written: Syntax, passed?: Arguments): WrittenObject {
  const object: WrittenObject = { properties: new Map(), open: false };
  const seen = new Set<Syntax>();
  const add = (expression: Syntax | undefined): void => {
    const node = expression && unwrap(compiler, expression);
    if (!node || seen.has(node)) return;
    seen.add(node);
    const [declaration] = declarationsNamedBy(compiler, node);
    const constant = constantValue(compiler, declaration);
    if (constant) add(constant);
    else if (declaration && passed?.has(declaration)) add(passed.get(declaration));
    else if (compiler.kind(node) !== "ObjectLiteralExpression") object.open = true;
    for (const property of listOf(node.properties)) {
      const kind = compiler.kind(property);
      const key = property.name as Syntax;
      const value = kind === "ShorthandPropertyAssignment" ? key : (property.initializer ?? property);
      if (kind === "SpreadAssignment") add(property.expression);
      else if (key.text === undefined) object.open = true;
      else object.properties.set(key.text, { key, value });
    }
  };
  add(written);
  return object;
}
