/**
 * Where two types bind one value and the checker makes no intersection of them: a property under an index signature, and
 * an item of two lists. The checker lets `{ a: string } & Record<string, number>` stand, and refuses every value of it.
 */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import { isObjectType, membersOf, partsOf } from "../source/nodes.ts";
import { arrayItemsOf, type Field, isMapped, isStandard, typesOfProperty } from "./fields.ts";
import { isEmpty, isHolder, possibleMembers } from "./intersections.ts";
import { MAX_LEVELS } from "./limits.ts";
import { templatePattern } from "./patterns.ts";

export const isAnyType = (compiler: Compiler, type: Type): boolean => /^(unknown|any)$/.test(compiler.typeKind(type));

const definedMembers = (compiler: Compiler, type: Type): Type[] =>
  membersOf(compiler, type).filter(
    (member) => !/^(undefined|never)$/.test(compiler.typeKind(member)) && !isEmpty(compiler, member),
  );

/** The types that the index signatures of `holder` ask of the property `name`. */
function indexValuesAt(compiler: Compiler, holder: Type, name: string): Type[] {
  const covers = (key: Type): boolean => {
    if (compiler.typeKind(key) === "number") return String(Number(name)) === name;
    const pattern = templatePattern(compiler, key);
    return pattern !== undefined && new RegExp(pattern, "u").test(name);
  };
  return compiler.indexesOf(holder).flatMap(({ key, value }) => (covers(key) ? [value] : []));
}

type IsWithin = (inner: Type, outer: Type) => boolean;

/** Of a type whose properties are all optional, the compiler refuses a value that has only other properties. */
function mayMissWeakType(compiler: Compiler, inner: Type, outer: Type): boolean {
  const wanted = compiler.propertiesOf(outer);
  const isWeak =
    wanted.length > 0 && wanted.every(({ optional }) => optional) && compiler.indexesOf(outer).length === 0;
  if (!isWeak) return false;
  const isWanted = ({ entity }: Property): boolean => wanted.some((each) => each.entity.name === entity.name);
  const given = compiler.propertiesOf(inner);
  const hasOthers = !given.every(isWanted) || compiler.indexesOf(inner).length > 0;
  return hasOthers && !given.some((property) => !property.optional && isWanted(property));
}

function isObjectWithin(compiler: Compiler, inner: Type, outer: Type, isWithin: IsWithin): boolean {
  const properties = new Map(compiler.propertiesOf(inner).map((each) => [each.entity.name, each]));
  const meets = ({ entity, optional }: Property): boolean => {
    const own = properties.get(entity.name);
    if (!optional && (!own || own.optional)) return false;
    const types = own ? [compiler.typeOf(own.entity)] : indexValuesAt(compiler, inner, entity.name);
    return types.every((type) => isWithin(type, compiler.typeOf(entity)));
  };
  const obeysIndexes = ({ entity }: Property): boolean =>
    indexValuesAt(compiler, outer, entity.name).every((value) => isWithin(compiler.typeOf(entity), value));
  return (
    !mayMissWeakType(compiler, inner, outer) &&
    compiler.propertiesOf(outer).every(meets) &&
    compiler.propertiesOf(inner).every(obeysIndexes) &&
    compiler.indexesOf(inner).every((a) => compiler.indexesOf(outer).every((b) => isWithin(a.value, b.value)))
  );
}

/** An object with no members from the standard library, so no list, `Date` or branded primitive. */
const isData = (compiler: Compiler, type: Type): boolean =>
  isObjectType(compiler, type) &&
  compiler.signaturesOf(type).length === 0 &&
  !compiler.propertiesOf(type).some((property) => isStandard(compiler, property));

function isMemberWithin(compiler: Compiler, inner: Type, outer: Type, isWithin: IsWithin): boolean {
  if (isAnyType(compiler, outer)) return true;
  if (isAnyType(compiler, inner)) return false;
  if (isData(compiler, outer)) {
    if (isData(compiler, inner)) return isObjectWithin(compiler, inner, outer, isWithin);
    if (compiler.typeKind(inner) === "anyObject" && compiler.propertiesOf(outer).length > 0) return false;
  }
  // What is sent of a branded primitive is the primitive, which is no object.
  if (!isHolder(compiler, inner) && (isHolder(compiler, outer) || compiler.typeKind(outer) === "anyObject")) {
    return partsOf(compiler, inner).some((part) => !isHolder(compiler, part) && compiler.isAssignable(part, outer));
  }
  const itemsOf = (type: Type): Type | undefined =>
    compiler.typeKind(type) === "object" ? arrayItemsOf(compiler, type) : undefined;
  const [items, outerItems] = [itemsOf(inner), itemsOf(outer)];
  const isPlainList = outerItems && compiler.propertiesOf(outer).every((each) => isStandard(compiler, each));
  return items && isPlainList ? isWithin(items, outerItems) : compiler.isAssignable(inner, outer);
}

/**
 * Whether every value that the schema of `inner` accepts is an `outer`. Assignability does not say that: a record is
 * assignable to `{ a?: 1 }` and lets in any `a`, while an interface is assignable to no record though its schema is closed.
 */
function isWithin(compiler: Compiler, inner: Type, outer: Type): boolean {
  const known = new Map<Type, Map<Type, boolean>>();
  const compare = (member: Type, target: Type, level: number): boolean => {
    const results = known.get(member) ?? new Map<Type, boolean>();
    known.set(member, results);
    if (!results.has(target)) {
      // A recursive type meets this pair again, and finds no new objection there.
      results.set(target, true);
      const deeper: IsWithin = (a, b) => compareUnions(a, b, level + 1);
      results.set(target, level < MAX_LEVELS && isMemberWithin(compiler, member, target, deeper));
    }
    return results.get(target) as boolean;
  };
  const compareUnions = (a: Type, b: Type, level: number): boolean => {
    const targets = definedMembers(compiler, b);
    const fits = (member: Type): boolean =>
      targets.includes(member) || targets.some((target) => compare(member, target, level));
    return definedMembers(compiler, a).every(fits);
  };
  return compareUnions(inner, outer, 0);
}

/** What is left of a union's `members` where a value must be of each of `bounds` too. */
export function commonMembers(compiler: Compiler, members: readonly Type[], bounds: readonly Type[]): Type[] {
  let common = members.flatMap((member) => definedMembers(compiler, member));
  for (const bound of bounds) {
    const kept = common.filter((member) => isWithin(compiler, member, bound));
    const dropped = common.filter((member) => !kept.includes(member));
    // Of `string` and `"x" | 1`, the `"x"` remains.
    const remains = (other: Type): boolean => dropped.some((member) => isWithin(compiler, other, member));
    common = [...kept, ...definedMembers(compiler, bound).filter(remains)];
  }
  return common;
}

/** `field` without the members that the other parts of `holder`, or its index signatures, rule out. */
export function withinHolder(compiler: Compiler, holder: Type, field: Field): Field {
  const { entity, type } = field;
  const possible = possibleMembers(compiler, holder, type, (part) => typesOfProperty(compiler, part, entity.name));
  const values = indexValuesAt(compiler, holder, entity.name);
  // The checker has held a single declaration to its own index signature.
  const isBound = values.length > 0 && (compiler.typeKind(holder) === "intersection" || isMapped(compiler, holder));
  if (!isBound || values.every((value) => isWithin(compiler, type, value))) {
    return possible ? { ...field, members: possible } : field;
  }
  const members = commonMembers(compiler, possible ?? membersOf(compiler, type), values);
  return { ...field, members, hasConflict: members.length === 0 };
}
