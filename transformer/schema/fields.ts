/** An object's properties, and what their declarations say about them. */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { compare } from "../source/nodes.ts";
import { hasModifier } from "../source/text.ts";

export interface Field extends Property {
  type: Type;
  declarations: readonly Syntax[];
  /** The members to read in place of those of `type`, where the rest of its object rules some out. */
  members?: Type[] | undefined;
  /** Set when an index signature rules out all of them. */
  hasConflict?: boolean;
}

export const fieldsOf = (compiler: Compiler, type: Type): Field[] =>
  compiler.propertiesOf(type).map(({ entity, optional, unnamed }) => ({
    entity,
    optional,
    unnamed,
    type: compiler.typeOf(entity),
    declarations: compiler.declarationsOf(entity),
  }));

/** The type of the property `name`, or none if `holder` lacks it. */
export const typesOfProperty = (compiler: Compiler, holder: Type, name: string): Type[] =>
  compiler.propertiesOf(holder).flatMap(({ entity }) => (entity.name === name ? [compiler.typeOf(entity)] : []));

/** Whether the standard library declares a property, as it does the methods of a list or a string. */
export const isStandard = (compiler: Compiler, { entity }: Property): boolean =>
  compiler.filesOf(entity).some(compiler.isStandardLibrary);

export function isMapped(compiler: Compiler, type: Type): boolean {
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  return entity?.name === "__type" && compiler.kind(compiler.declarationsOf(entity)[0]) === "MappedType";
}

/** The type of the items of an interface or a class that extends `Array`, as of `Array` itself. */
export function arrayItemsOf(compiler: Compiler, type: Type): Type | undefined {
  const index = compiler.indexesOf(type).find(({ key }) => compiler.typeKind(key) === "number");
  const isArrayMethod = (property: Property): boolean =>
    /^(concat|every)$/.test(property.entity.name) && isStandard(compiler, property);
  return index && compiler.propertiesOf(type).filter(isArrayMethod).length === 2 ? index.value : undefined;
}

/** The property under which typia's tags keep their facts. */
export const TYPIA_TAG = "typia.tag";

/** Whether a property exists only to mark the type `holder`, and no value has it. */
export function isMark(compiler: Compiler, { entity: { name }, unnamed }: Property, holder: Type): boolean {
  if (unnamed || name === TYPIA_TAG) return true;
  return compiler.typeKind(holder) === "intersection" && /^_+brand_*$/i.test(name);
}

export const isPrivate = (compiler: Compiler, { declarations }: Field): boolean =>
  declarations.some(
    (each) => compiler.kind(each.name) === "PrivateIdentifier" || hasModifier(each, "private", "protected"),
  );

export const isAccessor = (compiler: Compiler, { declarations }: Field): boolean =>
  declarations.some((each) => compiler.kind(each).endsWith("Accessor"));

/** Sorts by the hint, then by declaration for fields that are declared together, then by name. */
export function inWrittenOrder<T extends Pick<Field, "entity" | "declarations">>(
  fields: T[],
  names: Iterable<string>,
): T[] {
  const ranks = new Map<string, number>();
  for (const name of names) ranks.set(name, ranks.size);
  const rankOf = ({ entity }: T): number => ranks.get(entity.name) ?? ranks.size;
  if (fields.every(({ entity }) => ranks.has(entity.name))) return fields.sort((a, b) => rankOf(a) - rankOf(b));
  const groups = new Map<Syntax | undefined, string>();
  const groupOf = ({ entity, declarations: [first] }: T): string => (first && groups.get(first.parent)) ?? entity.name;
  for (const field of fields) {
    const holder = field.declarations[0]?.parent;
    if (holder && field.entity.name <= groupOf(field)) groups.set(holder, field.entity.name);
  }
  const positionOf = ({ declarations }: T): number => declarations[0]?.pos ?? 0;
  return fields.sort(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      compare(groupOf(a), groupOf(b)) ||
      positionOf(a) - positionOf(b) ||
      compare(a.entity.name, b.entity.name),
  );
}
