/** The top-level statements of a TypeScript module, as names that they bind and words that they mention. */
import type { Compiler } from "../compiler/port.ts";
import { listOf, type SourceFile, type Syntax } from "../compiler/syntax.ts";
import { constantValue } from "./nodes.ts";

export interface Statement {
  node: Syntax;
  /** With the comments before it. */
  text: string;
}

/** A name that an import or an export brings in. Without `original`, it may stand for the whole module. */
export interface Binding {
  name: string;
  original: string | undefined;
}

const WORD = /[\p{ID_Continue}$]+/gu;
const DECLARATION = /^(Function|Interface|TypeAlias|Enum)Declaration$/;

/** Every name in `text` is among these. So are keywords, and the words of its comments and strings. */
export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

export const statementsOf = ({ statements, text }: SourceFile): Statement[] =>
  listOf(statements).map((node) => ({ node, text: text.slice(node.pos, node.end) }));

export const isImportOrExport = (compiler: Compiler, node: Syntax): boolean =>
  /^(Import|Export)Declaration$/.test(compiler.kind(node));

/** `export = value`, whose members importers can name. */
export const isExportEquals = (compiler: Compiler, node: Syntax): boolean =>
  compiler.kind(node) === "ExportAssignment" && !!node.isExportEquals;

export function bindingsOf({ importClause, exportClause }: Syntax): Binding[] {
  const list = importClause?.namedBindings ?? exportClause;
  const wholes = [importClause?.name, list?.name].filter((name) => name !== undefined);
  const named = listOf(list?.elements).map((element) => {
    const name = element.name?.text ?? "";
    const original = element.propertyName?.text ?? name;
    return { name, original: original === "default" ? undefined : original };
  });
  return [...wholes.map(({ text = "" }) => ({ name: text, original: undefined })), ...named];
}

/** Whether code that runs as the module loads may hold an assertion, which narrows types in the code after it. */
function mayAssert(compiler: Compiler, statement: Syntax): boolean {
  const pending = [statement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (compiler.kind(node) === "ExpressionStatement" || node.operatorToken?.getText() === ",") return true;
    if (!node.parameters) node.forEachChild((child) => void pending.push(child));
  }
  return false;
}

/** Whether a statement affects only the code that mentions one of its names. */
export function onlyDeclares(compiler: Compiler, node: Syntax): boolean {
  const kind = compiler.kind(node);
  if (isExportEquals(compiler, node)) return false;
  if (/^(VariableStatement|ClassDeclaration|ExportAssignment)$/.test(kind)) return !mayAssert(compiler, node);
  return DECLARATION.test(kind);
}

/** The names whose meaning a statement has a part in. It may give more than those. */
export function namesOf(compiler: Compiler, { node, text }: Statement): string[] {
  const variables = listOf(node.declarationList?.declarations);
  const declared = [node, ...variables].flatMap(({ name }) => (name ? wordsIn(name.text ?? name.getText()) : []));
  if (onlyDeclares(compiler, node)) return declared;
  // A `var` leaves its block, and an assignment can add a property to a function.
  return /\bvar\b|=(?!>)/.test(text) ? wordsIn(text) : declared;
}

/** Whether a statement has a variable whose type follows what other statements put into it. */
export function hasMutableVariable(compiler: Compiler, node: Syntax): boolean {
  return listOf(node.declarationList?.declarations).some((variable) => {
    const value = constantValue(compiler, variable);
    return !value || (!variable.type && value.elements?.length === 0);
  });
}
