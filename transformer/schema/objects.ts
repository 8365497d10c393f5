/** Interfaces, data classes, records and their intersections. */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { docOf } from "../source/comments.ts";
import { documentedAncestor } from "../source/inherited.ts";
import { literalAt } from "../source/literals.ts";
import { allowsUndefined, compare, isCallable, membersOf, presentMembers } from "../source/nodes.ts";
import { hasModifier } from "../source/text.ts";
import { type Draft, FIELD, objectDraft } from "./draft.ts";
import type { Choice, Hint } from "./hints.ts";
import { insideOf } from "./inside.ts";
import { recordDraft } from "./lists.ts";
import { NUMBER } from "./patterns.ts";
import { below, type Place, type Reading, refuse } from "./reading.ts";
import { applyDoc } from "./tags.ts";
import type { Inside } from "./unfolding.ts";
import { unionOf } from "./unions.ts";

/** An object that only marks the type that it is intersected with. */
export const isBrand = (compiler: Compiler, type: Type): boolean =>
  compiler.propertiesOf(type).every(({ entity, unnamed }) => unnamed || entity.name.startsWith("_"));

interface Field extends Property {
  type: Type;
  declarations: readonly Syntax[];
}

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

/** What makes an object more than data, if anything does. */
function behaviourOf(compiler: Compiler, { entity, type, declarations }: Field): string | undefined {
  for (const declaration of declarations) {
    const kind = compiler.kind(declaration);
    if (kind === "PropertySignature") continue;
    if (kind.startsWith("Method") && isCallable(compiler, presentMembers(compiler, type)[0] ?? type)) {
      return `the method ${declaration.name?.getText()}`;
    }
    if (kind.endsWith("Accessor")) return `the accessor ${entity.name}`;
    const isHidden = compiler.kind(declaration.name) === "PrivateIdentifier";
    if (isHidden || hasModifier(declaration, "private", "protected"))
      return `the private member ${declaration.name?.text}`;
  }
  return undefined;
}

function readField(reading: Reading, field: Field, written: Hint | undefined, holder: Place): Draft {
  const { session } = reading;
  const { compiler } = session;
  const declarations = field.declarations.filter((each) => !compiler.isStandardLibrary(each.getSourceFile().fileName));
  const [declaration] = declarations;
  const place = below(holder, `.${field.entity.name}`, declaration);
  const isUntyped =
    !declaration?.type && /^(Parameter|Property(Signature|Declaration))$/.test(compiler.kind(declaration));
  const hint = written?.length ? written : reading.unfold(declaration?.type);
  const draft = reading.readType(field.type, hint, isUntyped ? { ...place, inferred: true } : place);
  draft[FIELD] = { at: place.at, described: false };
  const kinds = (type: Type): string =>
    [...new Set(presentMembers(compiler, type).map(compiler.typeKind))].sort().join();
  const inherited = declaration && !docOf(session, declaration) && documentedAncestor(session, declaration);
  for (const each of inherited ? [inherited, ...declarations] : declarations) {
    const doc = docOf(session, each);
    // A mapped type keeps a property's comment even when it replaces the type that the tags were written for.
    const isRetyped = (): boolean => kinds(compiler.typeAt(each)) !== kinds(field.type);
    if (doc) applyDoc(reading, draft, doc, doc.description, doc.tags, place, isRetyped);
  }
  if (field.optional && compiler.kind(declaration) === "Parameter" && declaration?.initializer) {
    draft.default ??= literalAt(compiler, declaration.initializer);
  }
  return draft;
}

function withIndexes(reading: Reading, draft: Draft, type: Type, inside: Inside | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  const indexes = compiler
    .indexesOf(type)
    .filter(({ key, value }) => compiler.typeKind(key) !== "symbol" && compiler.typeKind(value) !== "never");
  const [first] = indexes;
  if (!first) return draft;
  if (indexes.some(({ value }) => value !== first.value)) {
    return refuse(reading, "unsupportedType", place, { what: "an object with index signatures of different types" });
  }
  const inner = below(place, "[]");
  const names = Object.keys(draft.properties ?? {});
  const keyDrafts = indexes.map(({ key }): Draft => {
    const keys = reading.readType(key, inside?.index?.key.hint() ?? [], inner);
    if (keys.type === "string") return keys;
    return { type: "string", pattern: keys.type === "integer" ? "^-?\\d+$" : `^${NUMBER}$` };
  });
  keyDrafts.sort((a, b) => compare(a.pattern ?? "", b.pattern ?? ""));
  const anyKey = keyDrafts.find((keys) => Object.keys(keys).length === 1);
  const keys = anyKey ?? unionOf([...names.map((name): Draft => ({ type: "string", const: name })), ...keyDrafts]);
  const record = recordDraft(keys, reading.readType(first.value, inside?.index?.value.hint() ?? [], inner));
  return names.length > 0 ? { ...draft, ...record } : record;
}

export function readObject(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  if (isCallable(compiler, type)) return refuse(reading, "unsupportedType", place, { what: "a function" });
  const all = compiler.propertiesOf(type).map(
    ({ entity, optional, unnamed }): Field => ({
      entity,
      optional,
      unnamed,
      type: compiler.typeOf(entity),
      declarations: compiler.declarationsOf(entity),
    }),
  );
  const behaviours = all.flatMap((field) => behaviourOf(compiler, field) ?? []);
  if (behaviours.length > 0)
    return refuse(reading, "objectWithMethods", place, { member: behaviours.sort()[0] as string });
  if (all.every(({ entity }) => entity.name === "prototype") && compiler.isConstructor(type)) {
    return refuse(reading, "unsupportedType", place, { what: "a class" });
  }

  const isIntersection = compiler.typeKind(type) === "intersection";
  const isMark = ({ entity, unnamed }: Field): boolean =>
    unnamed || (isIntersection && /^_+brand_*$/i.test(entity.name));
  const isAbsent = (field: Field): boolean =>
    membersOf(compiler, field.type).every((member) => compiler.typeKind(member) === "undefined");
  const inside = choice && insideOf(reading, choice);
  const fields = inWrittenOrder(
    all.filter((field) => !isMark(field) && !isAbsent(field)),
    inside?.members.keys() ?? [],
  );
  const draft = objectDraft(
    fields.map((field) => {
      const { name } = field.entity;
      return [name, readField(reading, field, inside?.members.get(name)?.hint(), place)];
    }),
    fields
      .filter((field) => !field.optional && !allowsUndefined(compiler, field.type))
      .map(({ entity }) => entity.name),
  );
  return withIndexes(reading, draft, type, inside, place);
}
