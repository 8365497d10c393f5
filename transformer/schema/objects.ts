/** Interfaces, data classes, records and their intersections. */
import type { Compiler, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { docOf } from "../source/comments.ts";
import { documentedAncestor } from "../source/inherited.ts";
import { literalAt } from "../source/literals.ts";
import { allowsUndefined, compare, isCallable, membersOf, presentMembers } from "../source/nodes.ts";
import { hasModifier } from "../source/text.ts";
import { type Draft, FIELD, objectDraft } from "./draft.ts";
import { type Field, fieldsOf, inWrittenOrder, isMark } from "./fields.ts";
import { recordDraft } from "./lists.ts";
import { attempt, readOrLeaveOut } from "./narrowing.ts";
import { applyFilter, type PathFilter, type PathOption } from "./paths.ts";
import { NUMBER } from "./patterns.ts";
import { below, isForeignNode, type Place, type Reading, refuse } from "./reading.ts";
import { applyDoc } from "./tags.ts";
import { unionOf } from "./unions.ts";
import type { Choice, Hint } from "./written/hints.ts";
import { insideOf } from "./written/inside.ts";
import type { Inside } from "./written/unfolding.ts";

/** An object that only marks the type that it is intersected with. */
export const isBrand = (compiler: Compiler, type: Type): boolean =>
  compiler.propertiesOf(type).every(({ entity, unnamed }) => unnamed || entity.name.startsWith("_"));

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

/** The declarations whose comments and written types count. */
const declarationsOf = ({ session: { compiler } }: Reading, field: Field): Syntax[] =>
  field.declarations.filter((each) => !compiler.isStandardLibrary(each.getSourceFile().fileName));

/** A property that a mapped type made has no declaration, and belongs to whoever wrote the place of its holder. */
const isForeignField = (reading: Reading, { declarations }: Field, holder: Place): boolean =>
  declarations.length > 0 ? declarations.every((each) => isForeignNode(reading, each)) : !!holder.isForeign;

const isOptional = (compiler: Compiler, field: Field): boolean =>
  field.optional || allowsUndefined(compiler, field.type);

function placeOfField(reading: Reading, field: Field, holder: Place, filter: PathFilter | undefined): Place {
  const { compiler } = reading.session;
  const [declaration] = declarationsOf(reading, field);
  const place = below(holder, `.${field.entity.name}`);
  place.filter = filter;
  place.isForeign = isForeignField(reading, field, holder);
  if (declaration?.name && !isForeignNode(reading, declaration)) place.at = declaration.name;
  if (compiler.annotationsOf(declaration)?.type) place.inferred = false;
  else if (/^(Parameter|Property(Signature|Declaration))$/.test(compiler.kind(declaration))) place.inferred = true;
  if (holder.optionalPath !== undefined && isOptional(compiler, field)) place.optionalPath = place.path;
  return place;
}

function readField(reading: Reading, field: Field, written: Hint | undefined, place: Place): Draft {
  const { session } = reading;
  const { compiler } = session;
  const declarations = declarationsOf(reading, field);
  const [declaration] = declarations;
  const hint = written?.length ? written : reading.unfold(reading.session.compiler.annotationsOf(declaration)?.type);
  const draft = reading.readType(field.type, hint, place);
  draft[FIELD] = { at: place.at, described: false, isForeign: place.isForeign };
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

type Index = ReturnType<Compiler["indexesOf"]>[number];

function withIndexes(
  reading: Reading,
  draft: Draft,
  indexes: Index[],
  inside: Inside | undefined,
  place: Place,
): Draft {
  const first = indexes[0] as Index;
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

/** A property that the model is offered. */
interface Offered {
  field: Field;
  place: Place;
  /** Whether it is left out, and no fault, if it cannot be sent. */
  isDispensable: boolean;
}

/** Applies the options' paths and `Place.avoid`, neither of which looks at a property's type. */
function offer(reading: Reading, field: Field, holder: Place): Offered | undefined {
  const { name } = field.entity;
  const { skippedBy, isNamed, filter } = applyFilter(holder.filter, name, field.type);
  const place = placeOfField(reading, field, holder, filter);
  const isRequired = !isOptional(reading.session.compiler, field);
  const isDispensable = !isRequired && !!place.isForeign && !isNamed;
  const reason = skippedBy ? SKIPPED[skippedBy] : isDispensable && holder.avoid?.(name);
  if (!reason) return { field, place, isDispensable };
  if (isRequired && skippedBy && skippedBy !== "fixed")
    refuse(reading, "requiredLeftOut", place, { option: skippedBy });
  reading.leftOut.push({ path: place.path, reason });
  return undefined;
}

export const SKIPPED: Record<PathOption, string> = {
  pick: "pick does not name it",
  omit: "omit names it",
  fixed: "fixed supplies it",
};

/** Adds the index signatures to `draft`, unless the object is to be closed. */
function readIndexes(
  reading: Reading,
  type: Type,
  named: { draft: Draft; fields: Field[] },
  inside: Inside | undefined,
  place: Place,
): Draft {
  const { compiler } = reading.session;
  const { draft, fields } = named;
  const indexes = compiler
    .indexesOf(type)
    .filter(({ key, value }) => compiler.typeKind(key) !== "symbol" && compiler.typeKind(value) !== "never");
  if (indexes.length === 0) return draft;
  const inner = fields.length > 0 ? { ...place, filter: undefined } : place;
  const read = (): Draft => withIndexes(reading, draft, indexes, inside, inner);
  const close = (reason: string): Draft => {
    reading.leftOut.push({ path: below(place, ".*").path, reason });
    return draft;
  };
  if (Object.keys(draft.properties ?? {}).length < fields.length) {
    return close("other keys would let in a property that is left out");
  }
  if (!fields.some((field) => isForeignField(reading, field, place))) return read();
  if (indexes.some(({ value }) => /^(unknown|any)$/.test(compiler.typeKind(value)))) {
    return close("the package does not say what other keys do");
  }
  const { draft: open, causes } = attempt(reading, read);
  return causes.length === 0 ? open : close("the values of other keys cannot be sent");
}

export function readObject(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  if (isCallable(compiler, type)) return refuse(reading, "unsupportedType", place, { what: "a function" });
  const all = fieldsOf(compiler, type);
  // An optional method is a property like any other, which can be left out.
  const behaviours = all.flatMap((field) => (field.optional ? [] : (behaviourOf(compiler, field) ?? [])));
  if (behaviours.length > 0) {
    return refuse(reading, "objectWithMethods", place, { member: behaviours.sort()[0] as string });
  }
  if (all.every(({ entity }) => entity.name === "prototype") && compiler.isConstructor(type)) {
    return refuse(reading, "unsupportedType", place, { what: "a class" });
  }

  const isAbsent = (field: Field): boolean =>
    membersOf(compiler, field.type).every((member) => compiler.typeKind(member) === "undefined");
  const inside = choice && insideOf(reading, choice);
  const fields = inWrittenOrder(
    all.filter((field) => !isMark(compiler, field, type) && !isAbsent(field)),
    inside?.members.keys() ?? [],
  );
  const properties: [string, Draft][] = [];
  const required: string[] = [];
  for (const offered of fields.flatMap((field) => offer(reading, field, place) ?? [])) {
    const { field } = offered;
    const { name } = field.entity;
    const member = field.optional && behaviourOf(compiler, field);
    const read = (): Draft =>
      member
        ? refuse(reading, "unsupportedType", offered.place, { what: member })
        : readField(reading, field, inside?.members.get(name)?.hint(), offered.place);
    const draft = offered.isDispensable ? readOrLeaveOut(reading, offered.place, read) : read();
    if (draft) properties.push([name, draft]);
    if (!isOptional(compiler, field)) required.push(name);
  }
  return readIndexes(reading, type, { draft: objectDraft(properties, required), fields }, inside, place);
}
