/** Syntax trees as both compiler APIs have them: the same fields, under kind numbers that differ. */

// biome-ignore format: a word list reads better in rows
const SYNTAX_KINDS = [
  "AnyKeyword", "ArrayLiteralExpression", "ArrayType", "ArrowFunction", "AsExpression", "BigIntKeyword",
  "BigIntLiteral", "BinaryExpression", "BindingElement", "BooleanKeyword", "CallExpression", "ClassDeclaration",
  "ClassExpression", "ConditionalExpression", "ConditionalType", "Constructor", "ConstructorType", "Decorator",
  "ElementAccessExpression", "EnumDeclaration", "EnumMember", "ExportAssignment", "ExportDeclaration",
  "ExpressionStatement", "ExpressionWithTypeArguments", "FalseKeyword", "FunctionDeclaration", "FunctionExpression",
  "FunctionType", "GetAccessor", "Identifier", "ImportDeclaration", "ImportType", "IndexSignature", "IndexedAccessType",
  "InferType", "InterfaceDeclaration", "IntersectionType", "LiteralType", "MappedType", "MethodDeclaration",
  "MethodSignature", "ModuleBlock", "NamedTupleMember", "NeverKeyword", "NewExpression",
  "NoSubstitutionTemplateLiteral", "NonNullExpression", "NullKeyword", "NumberKeyword", "NumericLiteral",
  "ObjectBindingPattern", "ObjectKeyword", "ObjectLiteralExpression", "OptionalType", "Parameter",
  "ParenthesizedExpression", "ParenthesizedType", "PrefixUnaryExpression", "PrivateIdentifier",
  "PropertyAccessExpression", "PropertyAssignment", "PropertyDeclaration", "PropertySignature", "QualifiedName",
  "RestType", "ReturnStatement", "SatisfiesExpression", "SetAccessor", "ShorthandPropertyAssignment", "SourceFile",
  "SpreadAssignment", "SpreadElement", "StringKeyword", "StringLiteral", "SuperKeyword", "SymbolKeyword",
  "TemplateLiteralType", "ThisKeyword", "TrueKeyword", "TupleType", "TypeAliasDeclaration", "TypeLiteral",
  "TypeOperator", "TypeParameter", "TypeQuery", "TypeReference", "UndefinedKeyword", "UnionType", "VariableDeclaration",
  "VariableStatement",
] as const;

export type SyntaxKind = (typeof SYNTAX_KINDS)[number] | "Other";

type Child =
  | "argumentExpression"
  | "asteriskToken"
  | "body"
  | "checkType"
  | "constraint"
  | "declarationList"
  | "default"
  | "defaultType"
  | "dotDotDotToken"
  | "elementType"
  | "exportClause"
  | "exprName"
  | "expression"
  | "extendsType"
  | "falseType"
  | "importClause"
  | "indexType"
  | "initializer"
  | "left"
  | "literal"
  | "moduleSpecifier"
  | "name"
  | "namedBindings"
  | "nameType"
  | "objectType"
  | "operand"
  | "operatorToken"
  | "propertyName"
  | "qualifier"
  | "questionToken"
  | "right"
  | "trueType"
  | "type"
  | "typeName"
  | "typeParameter"
  | "whenFalse"
  | "whenTrue";

type Children =
  | "arguments"
  | "declarations"
  | "elements"
  | "heritageClauses"
  | "jsDocPropertyTags"
  | "members"
  | "modifiers"
  | "parameters"
  | "properties"
  | "statements"
  | "templateSpans"
  | "typeArguments"
  | "typeParameters"
  | "types";

export interface SyntaxList extends Iterable<Syntax> {
  readonly pos: number;
  readonly length: number;
  readonly [index: number]: Syntax;
}

type Fields = { readonly [Name in Child]?: Syntax } & { readonly [Name in Children]?: SyntaxList };

export interface Syntax extends Fields {
  /** Where the comments and white space before the node begin. */
  readonly pos: number;
  readonly end: number;
  readonly parent: Syntax;
  /** Of a name or a literal. */
  readonly text?: string;
  /** Of an ExportAssignment. TypeScript 7 gives other kinds of node a value too. */
  readonly isExportEquals?: boolean;
  getStart(): number;
  getText(): string;
  getSourceFile(): SourceFile;
  /** Stops at the first child for which `visit` returns a truthy value. */
  forEachChild(visit: (child: Syntax) => unknown): unknown;
}

export interface SourceFile extends Syntax {
  readonly fileName: string;
  readonly text: string;
  readonly isDeclarationFile: boolean;
}

export const listOf = (nodes: Iterable<Syntax> | undefined): Syntax[] => (nodes ? [...nodes] : []);

/** The kinds that JSDoc's `@typedef` and `@property` have in one compiler or the other, and what they stand for. */
const JSDOC_KINDS: Record<string, SyntaxKind> = {
  JSDocTypedefTag: "TypeAliasDeclaration",
  JSTypeAliasDeclaration: "TypeAliasDeclaration",
  JSDocTypeLiteral: "TypeLiteral",
  JSDocPropertyTag: "PropertySignature",
  JSDocParameterTag: "PropertySignature",
};

/** Reads a node's kind by name, given one compiler's numbering. */
export function kindReader(numbers: Record<string, unknown>): (node: Syntax | undefined) => SyntaxKind {
  const names: SyntaxKind[] = [];
  for (const name of SYNTAX_KINDS) names[numbers[name] as number] = name;
  for (const [name, kind] of Object.entries(JSDOC_KINDS)) if (name in numbers) names[numbers[name] as number] = kind;
  return (node) => (node && names[(node as Syntax & { kind: number }).kind]) ?? "Other";
}
