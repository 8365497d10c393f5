/** Finds and edits the object that a config file exports, with the user's own TypeScript as the parser. */
import { dirname } from "node:path";
import { listOf, type SourceFile, type Syntax, type SyntaxKind, type SyntaxList } from "../../compiler/syntax.ts";
import { loadToolchain } from "../../project/load-toolchain.ts";
import type { Span } from "../../result.ts";
import { appendMember } from "./append.ts";

export const spanOf = (node: Syntax): Span => ({ start: node.getStart(), end: node.end });

export class ConfigFile {
  readonly text: string;
  readonly kind: (node: Syntax | undefined) => SyntaxKind;
  readonly #file: SourceFile;

  constructor(fileName: string, text: string) {
    const { file, kind } = loadToolchain(dirname(fileName)).parse(fileName, text);
    this.text = text;
    this.kind = kind;
    this.#file = file;
  }

  /** Where an import can go. A doc comment before the first statement belongs to that statement. */
  get top(): number {
    const start = this.#file.statements?.[0]?.getStart() ?? 0;
    return this.text.slice(0, start).search(/(\/\*\*[\s\S]*?\*\/\s*)?$/);
  }

  /** The exported object. `undefined` when the file is written in a way that cannot be edited with certainty. */
  get exported(): Syntax | undefined {
    const statement = listOf(this.#file.statements).find(
      (each) => this.kind(each) === "ExportAssignment" || each.expression?.left?.getText() === "module.exports",
    );
    const value = this.kind(statement) === "ExportAssignment" ? statement?.expression : statement?.expression?.right;
    const object = this.objectAt(value);
    // A spread may bring any key.
    return listOf(object?.properties).some((each) => this.kind(each) === "SpreadAssignment") ? undefined : object;
  }

  /** The literal behind a value. */
  objectAt(start: Syntax | undefined): Syntax | undefined {
    const seen = new Set<Syntax>();
    let node = start;
    while (node && this.kind(node) !== "ObjectLiteralExpression") {
      if (seen.has(node)) return undefined;
      seen.add(node);
      node = this.#inside(node);
    }
    return node;
  }

  /** The text with `member` at the end of an object or a list. */
  append(container: Syntax, member: string): string {
    const members: SyntaxList | undefined = container.properties ?? container.elements;
    const last = listOf(members).at(-1);
    return appendMember(this.text, spanOf(container), last && spanOf(last), member);
  }

  /** One step towards the literal: through a variable, `defineConfig(...)`, a cast, or an arrow with no statements. */
  #inside(node: Syntax): Syntax | undefined {
    switch (this.kind(node)) {
      case "Identifier":
        return listOf(this.#file.statements)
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
}

export const propertyOf = (object: Syntax | undefined, key: string): Syntax | undefined =>
  listOf(object?.properties).find(({ name }) => name?.text === key);
