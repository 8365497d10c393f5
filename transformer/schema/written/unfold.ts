/** Follows a written type through aliases, type parameters and operators, down to the choices that it names. */
import type { Entity } from "../../compiler/port.ts";
import { listOf, type Syntax, type SyntaxKind } from "../../compiler/syntax.ts";
import { primitiveAt } from "../../source/literals.ts";
import { declarationsNamedBy, lastName, unwrap } from "../../source/nodes.ts";
import { isInstalled } from "../../source/packages.ts";
import { firstWord } from "../../source/text.ts";
import { MAX_SCHEMAS, TooBig } from "../limits.ts";
import { builderCallOf } from "./builders.ts";
import { type Atom, type Hint, hintOf, intersect, literalHint, literalOf, NO_SCOPE, type Scope } from "./hints.ts";
import { withInferred } from "./infer.ts";
import { insideOf, insideOfAccessed, itemsOf } from "./inside.ts";
import { bind, follow, type Unfolding } from "./unfolding.ts";

const MAX_STEPS = 50 * MAX_SCHEMAS;

const KEYS: Partial<Record<SyntaxKind, string>> = {
  StringKeyword: "string",
  NumberKeyword: "number",
  BigIntKeyword: "bigint",
  BooleanKeyword: "boolean",
  NullKeyword: "null",
  SymbolKeyword: "symbol",
  AnyKeyword: "any",
  ObjectKeyword: "anyObject",
  TemplateLiteralType: "template",
  ArrayType: "Array",
  TupleType: "tuple",
  ArrayLiteralExpression: "tuple",
};

const CONTAINER = /^(?:Readonly)?(Array|Set|Map)$/;

const through = (alias: Syntax, hint: Hint): Hint =>
  hint.map((choice) => ({ ...choice, aliases: [alias, ...choice.aliases] }));

const awaited = (hint: Hint): Hint =>
  hint.flatMap((choice) => {
    const promise = choice.atoms.find(({ entity }) => entity?.name === "Promise");
    return promise ? awaited(promise.args?.[0] ?? []) : [choice];
  });

function unfoldEnumMember({ session: { compiler } }: Unfolding, member: Syntax): Hint {
  const type = compiler.typeAt(member);
  return compiler.typeKind(type) === "literal" ? literalHint(compiler.literalOf(type)) : [];
}

function unfoldEnum(unfolding: Unfolding, declaration: Syntax): Hint {
  const values = listOf(declaration.members).flatMap((member) => unfoldEnumMember(unfolding, member));
  return through(declaration, values);
}

function unfoldEntity(unfolding: Unfolding, entity: Entity, args: Hint[], scope: Scope): Hint {
  const { compiler } = unfolding.session;
  const container = CONTAINER.exec(entity.name)?.[1];
  const isStandard = (): boolean => compiler.filesOf(entity).some(compiler.isStandardLibrary);
  if (container && isStandard()) return hintOf({ key: container, args });
  // `Awaited` goes by the callback of `then`, which no hint shows.
  if (entity.name === "Awaited" && isStandard()) return awaited(args[0] ?? []);
  for (const declaration of compiler.declarationsOf(entity)) {
    const kind = compiler.kind(declaration);
    if (kind === "TypeParameter") return scope.get(declaration) ?? [];
    if (kind === "EnumMember") return unfoldEnumMember(unfolding, declaration);
    if (kind === "EnumDeclaration") return unfoldEnum(unfolding, declaration);
    if (kind === "TypeAliasDeclaration") {
      const read = (): Hint =>
        unfold(unfolding, compiler.annotationsOf(declaration)?.type, bind(unfolding, declaration, args));
      return through(declaration, follow(unfolding, declaration, read));
    }
  }
  return hintOf({ key: entity, entity, args });
}

function unfoldReference(unfolding: Unfolding, node: Syntax, scope: Scope): Hint {
  const { compiler } = unfolding.session;
  const name = lastName(compiler, node.typeName ?? node.qualifier ?? node.expression);
  const entity = name && compiler.entityAt(name);
  const args = listOf(node.typeArguments).map((argument) => unfold(unfolding, argument, scope));
  if (entity) return unfoldEntity(unfolding, entity, args, scope);
  if (name && !isInstalled(node.getSourceFile().fileName)) unfolding.onMissing(name);
  return [];
}

/** `typeof value`, and a value that is only a name. */
function unfoldValue(unfolding: Unfolding, name: Syntax | undefined): Hint {
  const { compiler } = unfolding.session;
  return declarationsNamedBy(compiler, name).flatMap((declaration) => {
    const kind = compiler.kind(declaration);
    if (kind === "EnumDeclaration" || declaration.parameters) return hintOf({ key: declaration, node: declaration });
    // A default such as `Speed.Fast` gives its parameter the whole enum as a type.
    if (kind === "EnumMember") return unfoldEnum(unfolding, declaration.parent);
    if (!/^(VariableDeclaration|Property)/.test(kind)) return [];
    return follow(unfolding, declaration, () =>
      unfold(unfolding, compiler.annotationsOf(declaration)?.type ?? declaration.initializer),
    );
  });
}

/** A mapped type over `keyof T` is applied to each member of `T`, and leaves primitives and lists as they are. */
function unfoldMapped(unfolding: Unfolding, node: Syntax, scope: Scope): Hint {
  const { compiler } = unfolding.session;
  const keys = node.typeParameter?.constraint;
  const [parameter] = compiler.kind(keys) === "TypeOperator" ? declarationsNamedBy(compiler, keys?.type?.typeName) : [];
  const source = parameter && scope.get(parameter);
  if (!source?.length) return hintOf({ key: node, node, scope });
  return source.flatMap((choice) => {
    // Beside an object type, the keyword `object` does not keep it from being mapped.
    const parts = choice.atoms.filter(({ key }) => key !== "anyObject");
    if (parts.length === 0 || parts.some(({ key }) => typeof key === "string")) return [choice];
    const atom: Atom = { key: node, node, scope: new Map(scope).set(parameter as Syntax, [choice]) };
    // `Readonly<Address>` is still an address, so it keeps the comments of one.
    const [only, other] = choice.atoms;
    const own = only?.entity && !other ? compiler.declarationsOf(only.entity) : [];
    return [{ atoms: [atom], aliases: [...choice.aliases, ...own] }];
  });
}

/** Takes both branches, as the checker decides. Only a test of literals is decided here, for `Omit` and its like. */
function unfoldConditional(unfolding: Unfolding, node: Syntax, scope: Scope): Hint {
  const { compiler } = unfolding.session;
  const branches = (within: Scope): Hint => {
    const whenTrue = unfold(unfolding, node.trueType, withInferred(unfolding, node, within));
    return [...new Set([...whenTrue, ...unfold(unfolding, node.falseType, within)])];
  };
  const [parameter] = declarationsNamedBy(compiler, node.checkType?.typeName);
  const tested = parameter && scope.get(parameter);
  if (!tested?.some((choice) => literalOf(choice) !== undefined)) return branches(scope);
  const allowed = new Set(unfold(unfolding, node.extendsType, scope).map(literalOf));
  if (allowed.size === 0 || allowed.has(undefined)) return branches(scope);
  return tested.flatMap((choice) => {
    const narrowed = new Map(scope).set(parameter as Syntax, [choice]);
    const value = literalOf(choice);
    if (value === undefined) return branches(narrowed);
    return unfold(unfolding, allowed.has(value) ? node.trueType : node.falseType, narrowed);
  });
}

function unfoldAccess(unfolding: Unfolding, node: Syntax, scope: Scope): Hint {
  const keys = unfold(unfolding, node.indexType, scope).flatMap(({ atoms }) => atoms);
  return unfold(unfolding, node.objectType, scope).flatMap((choice) => {
    const { members, index } = insideOfAccessed(unfolding, choice);
    const items = itemsOf(unfolding, choice);
    return keys.flatMap(({ value }) => {
      if (items.length > 0) return (typeof value === "number" && items[value]) || items.flat();
      const member = members.get(String(value)) ?? index?.value;
      return member ? follow(unfolding, member.node, member.hint) : [];
    });
  });
}

export function unfold(unfolding: Unfolding, node: Syntax | undefined, scope: Scope = NO_SCOPE): Hint {
  if (!node) return [];
  const hint = unfoldNode(unfolding, node, scope);
  unfolding.steps += 1 + hint.length;
  if (unfolding.steps > MAX_STEPS) throw new TooBig();
  return hint;
}

function unfoldNode(unfolding: Unfolding, node: Syntax, scope: Scope): Hint {
  const { compiler } = unfolding.session;
  const inner = (child: Syntax | undefined): Hint => unfold(unfolding, child, scope);
  const kind = compiler.kind(node);
  switch (kind) {
    case "TypeReference":
    case "ImportType":
    case "ExpressionWithTypeArguments":
      return unfoldReference(unfolding, node, scope);
    case "UnionType":
      return listOf(node.types).flatMap(inner);
    case "IntersectionType":
      return listOf(node.types)
        .map(inner)
        .reduce((left, right) => intersect(left, right));
    case "ConditionalType":
      return unfoldConditional(unfolding, node, scope);
    case "LiteralType":
      return inner(node.literal);
    case "ParenthesizedType":
    case "NamedTupleMember":
    case "OptionalType":
    case "RestType":
      return inner(node.type);
    case "TypeOperator":
      if (firstWord(node) !== "keyof") return inner(node.type);
      return inner(node.type).flatMap((choice) => {
        const { members, index } = insideOf(unfolding, choice);
        return [...[...members.keys()].flatMap(literalHint), ...(index?.key.hint() ?? [])];
      });
    case "MappedType":
      return unfoldMapped(unfolding, node, scope);
    case "IndexedAccessType":
      return unfoldAccess(unfolding, node, scope);
    case "TypeQuery": {
      const call = builderCallOf(compiler, node.exprName);
      if (call) unfolding.builders.add(call);
      return unfoldValue(unfolding, node.exprName);
    }
    case "Identifier":
    case "PropertyAccessExpression":
      return unfoldValue(unfolding, node);
    case "AsExpression":
      return firstWord(node.type as Syntax) === "const" ? inner(node.expression) : inner(node.type);
    case "SatisfiesExpression":
    case "ParenthesizedExpression":
      return inner(unwrap(compiler, node));
    case "TypeLiteral":
    case "FunctionType":
    case "ArrowFunction":
    case "FunctionExpression":
    case "ConstructorType":
    case "ObjectLiteralExpression":
      return hintOf({ key: node, node, scope });
    default: {
      const value = primitiveAt(compiler, node);
      if (value !== undefined) return literalHint(value);
      return KEYS[kind] ? hintOf({ key: KEYS[kind], node, scope }) : [];
    }
  }
}
