/** What an intersection stands for. The checker keeps many that no value can have, such as `string & { n: number }`. */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import { membersOf, partsOf } from "../source/nodes.ts";
import { arrayItemsOf, fieldsOf, isMapped, isStandard, TYPIA_TAG } from "./fields.ts";

/** An object, a list or a built-in class. The keyword `object` alone says too little to be one. */
export function isHolder(compiler: Compiler, type: Type): boolean {
  const kinds = partsOf(compiler, type).map(compiler.typeKind);
  return kinds.every((kind) => /^(object|tuple|anyObject)$/.test(kind)) && kinds.some((kind) => kind !== "anyObject");
}

const isBrandProperty = ({ entity: { name }, unnamed }: Property): boolean =>
  unnamed || name.startsWith("_") || name === TYPIA_TAG;

/** An object that only marks the type that it is intersected with. */
export const isBrand = (compiler: Compiler, type: Type): boolean =>
  compiler.indexesOf(type).length === 0 && compiler.propertiesOf(type).every(isBrandProperty);

/**
 * A mapped type over a branded primitive, as `DeepPartial` makes of `Int`, is an object with the primitive's methods.
 * Gives that primitive, or `"none"` if the object asks for more than the primitive has.
 */
export function primitiveBehind(compiler: Compiler, type: Type): Type | "none" | undefined {
  const hasValueOf = compiler.propertiesOf(type).some(({ entity }) => entity.name === "valueOf");
  if (!hasValueOf || !partsOf(compiler, type).some((part) => isMapped(compiler, part))) return undefined;
  const fields = fieldsOf(compiler, type);
  const method = fields.find(({ entity }) => entity.name === "valueOf");
  const [declaration] = method && isStandard(compiler, method) ? method.declarations : [];
  if (!method || !declaration?.type || !/^(String|Number|Boolean)$/.test(declaration.parent.name?.text ?? "")) {
    return undefined;
  }
  const primitive = compiler.typeAt(declaration.type);
  const others = fields.filter((field) => !field.optional && !isStandard(compiler, field));
  const isOnlyBranded =
    others.length > 0 &&
    others.every(isBrandProperty) &&
    compiler.isAssignable(compiler.typeAt(declaration), method.type);
  return isOnlyBranded || compiler.isAssignable(primitive, type) ? primitive : "none";
}

/** Whether `part` asks for data that a primitive or a list cannot have. */
function demandsData(compiler: Compiler, part: Type): boolean {
  if (!/^(object|tuple)$/.test(compiler.typeKind(part))) return false;
  if (compiler.indexesOf(part).length > 0) return true;
  return !isBrand(compiler, part) && compiler.propertiesOf(part).some(({ optional }) => !optional);
}

/**
 * Whether no JSON value is of this type. `string & { kind: "id" }` is a brand where someone wrote it, and empty where
 * it `isCrossed`: the checker made it by crossing two unions or two declarations of one property.
 */
export function isEmpty(compiler: Compiler, type: Type, isCrossed = false): boolean {
  if (compiler.typeKind(type) !== "intersection") return false;
  const parts = partsOf(compiler, type);
  const isList = (part: Type): boolean =>
    compiler.typeKind(part) === "tuple" || (compiler.typeKind(part) === "object" && !!arrayItemsOf(compiler, part));
  if (!isHolder(compiler, type)) {
    return parts.some(isList) || (isCrossed && parts.some((part) => demandsData(compiler, part)));
  }
  // The checker gives no properties to objects whose tags contradict each other.
  if (compiler.propertiesOf(type).length === 0) return parts.some((part) => compiler.propertiesOf(part).length > 0);
  return isCrossed && parts.some(isList) && parts.some((part) => !isList(part) && demandsData(compiler, part));
}

/** `members` without those that the checker made by crossing the types `written` for one value, and no value has. */
export function withoutCrossed(compiler: Compiler, members: readonly Type[], written: readonly Type[]): Type[] {
  const originals = written.flatMap((type) => membersOf(compiler, type));
  const isCrossed = (member: Type): boolean => {
    const parts = partsOf(compiler, member);
    const isPart = (original: Type): boolean => partsOf(compiler, original).every((part) => parts.includes(part));
    return !originals.includes(member) && originals.some((each) => isHolder(compiler, each) && isPart(each));
  };
  return members.filter((member) => !isEmpty(compiler, member, isCrossed(member)));
}

/** The members of `type` that a value can have, given what each part of `holder` says of it. `undefined` if all can. */
export function possibleMembers(
  compiler: Compiler,
  holder: Type,
  type: Type,
  typesIn: (part: Type) => Type[],
): Type[] | undefined {
  if (compiler.typeKind(holder) !== "intersection") return undefined;
  const members = membersOf(compiler, type);
  if (!members.some((member) => compiler.typeKind(member) === "intersection")) return undefined;
  const possible = withoutCrossed(compiler, members, partsOf(compiler, holder).flatMap(typesIn));
  return possible.length < members.length ? possible : undefined;
}
