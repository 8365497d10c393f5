/** Small questions about syntax and types that several phases ask. */
import type { Compiler, Entity, Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { firstWord, hasModifier } from "./text.ts";

const TRANSPARENT = /^(Parenthesized|As|Satisfies|NonNull)Expression$/;

/** An expression without its brackets and type assertions. */
export function unwrap(compiler: Compiler, node: Syntax): Syntax {
  return TRANSPARENT.test(compiler.kind(node)) ? unwrap(compiler, node.expression as Syntax) : node;
}

/** The node that holds an expression, above its brackets and type assertions. */
export function holderOf(compiler: Compiler, node: Syntax): Syntax {
  return TRANSPARENT.test(compiler.kind(node.parent)) ? holderOf(compiler, node.parent) : node.parent;
}

/** `c` in `c` and in `a.b.c`. */
export function lastName(compiler: Compiler, node: Syntax | undefined): Syntax | undefined {
  const kind = compiler.kind(node);
  if (kind === "PropertyAccessExpression") return node?.name;
  if (kind === "QualifiedName") return node?.right;
  return kind === "Identifier" ? node : undefined;
}

export function entityNamedBy(compiler: Compiler, node: Syntax | undefined): Entity | undefined {
  const name = lastName(compiler, node);
  return name && compiler.entityAt(name);
}

export function declarationsNamedBy(compiler: Compiler, node: Syntax | undefined): readonly Syntax[] {
  const entity = entityNamedBy(compiler, node);
  return entity ? compiler.declarationsOf(entity) : [];
}

/** The value that a `const` always has. */
export const constantValue = (compiler: Compiler, node: Syntax | undefined): Syntax | undefined =>
  node && compiler.kind(node) === "VariableDeclaration" && firstWord(node.parent) === "const"
    ? node.initializer
    : undefined;

export const isFunctionValue = (compiler: Compiler, node: Syntax | undefined): boolean =>
  /^(ArrowFunction|FunctionExpression)$/.test(compiler.kind(node));

export const isClass = (compiler: Compiler, node: Syntax | undefined): boolean =>
  compiler.kind(node).startsWith("Class");

/** Whether a node is a method or a property of a class or an object literal. */
export const isMember = (compiler: Compiler, node: Syntax | undefined): boolean =>
  /^(Method|Property)(Declaration|Assignment)$/.test(compiler.kind(node));

/** What a class or an interface extends. */
export const basesOf = (node: Syntax): Syntax[] =>
  listOf(node.heritageClauses).flatMap((clause) => (firstWord(clause) === "extends" ? listOf(clause.types) : []));

const memberIndexes = new WeakMap<Syntax, Map<string | undefined, Syntax>>();

/** The first member of a class or an interface with this name that is not static. */
export function memberNamed(holder: Syntax, name: string): Syntax | undefined {
  if (!memberIndexes.has(holder)) {
    const members = listOf(holder.members).filter((member) => !hasModifier(member, "static"));
    memberIndexes.set(holder, new Map(members.reverse().map((member) => [member.name?.text, member])));
  }
  return memberIndexes.get(holder)?.get(name);
}

/** The members of a union, or the type itself. */
export const membersOf = (compiler: Compiler, type: Type): readonly Type[] =>
  compiler.typeKind(type) === "union" ? compiler.partsOf(type) : [type];

/** The parts of an intersection, or the type itself. */
export const partsOf = (compiler: Compiler, type: Type): readonly Type[] =>
  compiler.typeKind(type) === "intersection" ? compiler.partsOf(type) : [type];

/** The members of a union, without `null` and `undefined`. */
export const presentMembers = (compiler: Compiler, type: Type): Type[] =>
  membersOf(compiler, type).filter((member) => !/^(undefined|null)$/.test(compiler.typeKind(member)));

export const allowsUndefined = (compiler: Compiler, type: Type): boolean =>
  membersOf(compiler, type).some((member) => compiler.typeKind(member) === "undefined");

export const isObjectType = (compiler: Compiler, type: Type): boolean =>
  /^(object|intersection)$/.test(compiler.typeKind(type));

export const isCallable = (compiler: Compiler, type: Type): boolean =>
  isObjectType(compiler, type) && compiler.signaturesOf(type).length > 0;

/** By code unit, so that the order does not depend on the machine's language. */
export const compare = <T extends string | number>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

/** Where the statements of a block or a file begin, after its directives. */
export function blockStartOf(compiler: Compiler, block: Syntax): number {
  let start = block.statements?.pos ?? block.end;
  for (const statement of listOf(block.statements)) {
    const isDirective =
      compiler.kind(statement) === "ExpressionStatement" && compiler.kind(statement.expression) === "StringLiteral";
    if (!isDirective) return statement.pos;
    start = statement.end;
  }
  return start;
}

export const isInside = (node: Syntax, outer: Syntax): boolean =>
  node.getSourceFile() === outer.getSourceFile() && node.pos >= outer.pos && node.end <= outer.end;
