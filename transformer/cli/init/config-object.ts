/** Finds and edits the object that a bundler's config file exports, with the user's own TypeScript as the parser. */

import { listOf, type Syntax, type SyntaxList } from "../../compiler/syntax.ts";
import type { Toolchain } from "../../project/toolchain.ts";
import type { Span } from "../../result.ts";
import { appendMember } from "./append.ts";

type Parsed = ReturnType<Toolchain["parse"]>;

const spanOf = (node: Syntax): Span => ({ start: node.getStart(), end: node.end });

function exported({ file, kind }: Parsed): Syntax | undefined {
  for (const statement of listOf(file.statements)) {
    if (kind(statement) === "ExportAssignment") return statement.expression;
    if (statement.expression?.left?.getText() === "module.exports") return statement.expression.right;
  }
  return undefined;
}

/** One step towards the literal: through a variable, `defineConfig(...)`, a cast, or an arrow with no statements. */
function inside({ file, kind }: Parsed, node: Syntax): Syntax | undefined {
  switch (kind(node)) {
    case "Identifier":
      return listOf(file.statements)
        .flatMap((statement) => listOf(statement.declarationList?.declarations))
        .find(({ name }) => name?.text === node.text)?.initializer;
    case "CallExpression":
      return node.arguments?.length === 1 ? node.arguments[0] : undefined;
    case "ArrowFunction":
      return node.body;
    case "AsExpression":
    case "ParenthesizedExpression":
    case "SatisfiesExpression":
      return node.expression;
    default:
      return undefined;
  }
}

function configObject(parsed: Parsed): Syntax | undefined {
  const seen = new Set<Syntax>();
  let node = exported(parsed);
  while (node && parsed.kind(node) !== "ObjectLiteralExpression") {
    if (seen.has(node)) return undefined;
    seen.add(node);
    node = inside(parsed, node);
  }
  return node;
}

function append(text: string, container: Syntax, members: SyntaxList | undefined, member: string): string {
  const last = listOf(members).at(-1);
  return appendMember(text, spanOf(container), last && spanOf(last), member);
}

/**
 * Adds `value` under `key`, or to the list that is there when `asItem` is set. `undefined` when the file is written in
 * a way that cannot be edited with certainty.
 */
export function addToConfig(parsed: Parsed, key: string, value: string, asItem: boolean): string | undefined {
  const { file, kind } = parsed;
  const config = configObject(parsed);
  const properties = listOf(config?.properties);
  if (!config || properties.some((property) => kind(property) === "SpreadAssignment")) return undefined;
  const property = properties.find(({ name }) => name?.text === key);
  if (!property) return append(file.text, config, config.properties, `${key}: ${asItem ? `[${value}]` : value}`);
  const list = property.initializer;
  return asItem && list && kind(list) === "ArrayLiteralExpression"
    ? append(file.text, list, list.elements, value)
    : undefined;
}
