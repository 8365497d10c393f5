/** Interfaces, data classes, records and their intersections. */
import type { Compiler, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { isPlatformEntity } from "../source/known-names.ts";
import { compare, isCallable, membersOf, partsOf } from "../source/nodes.ts";
import { isBaseUrl, reasonToHide } from "./credentials.ts";
import { type Draft, objectDraft } from "./draft.ts";
import { type Field, fieldsOf, inWrittenOrder, isMark, typesOfProperty } from "./fields.ts";
import { possibleMembers } from "./intersections.ts";
import { recordDraft } from "./lists.ts";
import { attempt } from "./narrowing.ts";
import { NUMBER } from "./patterns.ts";
import { behaviourOf, isForeignField, isOptional, readProperty, type Written } from "./properties.ts";
import { below, type Place, type Reading, refuse } from "./reading.ts";
import { unionOf } from "./unions.ts";
import { warnIfCollapsed } from "./warnings.ts";
import { isAnyType, withinHolder } from "./within.ts";
import { builtFrom } from "./written/builders.ts";
import type { Choice } from "./written/hints.ts";
import { insideOf } from "./written/inside.ts";
import type { Inside } from "./written/unfolding.ts";

type Index = ReturnType<Compiler["indexesOf"]>[number];

/** An object whose named properties have been read. */
interface Named {
  type: Type;
  draft: Draft;
  /** All that it declares, offered or not. */
  fields: Field[];
  inside: Inside | undefined;
}

function withIndexes(reading: Reading, { type, draft, inside }: Named, indexes: Index[], place: Place): Draft {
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
  const { compiler } = reading.session;
  const valuesIn = (part: Type): Type[] => compiler.indexesOf(part).map(({ value }) => value);
  const members = possibleMembers(compiler, type, first.value, valuesIn);
  const record = recordDraft(keys, reading.readType(first.value, inside?.index?.value.hint() ?? [], inner, members));
  return names.length > 0 ? { ...draft, ...record } : record;
}

/** Adds the index signatures of `type`, unless the object is to be closed. */
function readIndexes(reading: Reading, named: Named, place: Place): Draft {
  const { compiler } = reading.session;
  const { type, draft, fields } = named;
  const indexes = compiler
    .indexesOf(type)
    .filter(({ key, value }) => compiler.typeKind(key) !== "symbol" && compiler.typeKind(value) !== "never");
  if (indexes.length === 0) return draft;
  // Paths that reach an object with named properties are about those.
  const read = (): Draft =>
    withIndexes(reading, named, indexes, fields.length > 0 ? { ...place, filter: undefined } : place);
  const close = (reason: string): Draft => {
    reading.leftOut.push({ path: below(place, ".*").path, reason });
    return draft;
  };
  if (Object.keys(draft.properties ?? {}).length < fields.length) {
    return close("other keys would let in a property that is left out");
  }
  if (!fields.some((field) => isForeignField(reading, field, place))) return read();
  if (indexes.some(({ value }) => isAnyType(compiler, value))) {
    return close("the package does not say what other keys do");
  }
  const { draft: open, causes } = attempt(reading, read);
  return causes.length === 0 ? open : close("the values of other keys cannot be sent");
}

/** Refuses an object that is more than data. An optional method is a property like any other, and can be left out. */
function refuseBehaviour(reading: Reading, type: Type, fields: Field[], place: Place): Draft | undefined {
  const { compiler } = reading.session;
  const behaviours = fields.flatMap((field) => (field.optional ? [] : (behaviourOf(compiler, field) ?? [])));
  if (behaviours.length === 0) {
    const isClass = fields.every(({ entity }) => entity.name === "prototype") && compiler.isConstructor(type);
    return isClass ? refuse(reading, "unsupportedType", place, { what: "a class" }) : undefined;
  }
  const entity = compiler.entityOf(type);
  if (entity && !entity.name.startsWith("__") && isPlatformEntity(compiler, entity)) {
    return refuse(reading, "unsupportedType", place, { what: `of the type ${entity.name}` });
  }
  const member = behaviours.sort().find((each) => !each.includes("[")) ?? (behaviours[0] as string);
  return refuse(reading, "objectWithMethods", place, { member });
}

/** The type `{}`, which any value has but null. As the whole input, it means that there are no arguments. */
function isAnyValue(compiler: Compiler, type: Type, place: Place): boolean {
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  const isBraces = entity?.name === "__type" && compiler.declarationsOf(entity).length === 0;
  return isBraces && place.path !== "";
}

const ANY_BUT_NULL = ["string", "number", "boolean", "array", "object"] as const;

export function readObject(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  if (isCallable(compiler, type)) return refuse(reading, "unsupportedType", place, { what: "a function" });
  const all = fieldsOf(compiler, type);
  if (all.length === 0 && !place.isForeign && isAnyValue(compiler, type, place)) {
    return { anyOf: ANY_BUT_NULL.map((each) => ({ type: each })) };
  }
  const refused = refuseBehaviour(reading, type, all, place);
  if (refused) return refused;

  const inside = choice && insideOf(reading, choice);
  const fields = all.filter((field) => !isMark(compiler, field, type));
  const built = fields.some(({ declarations }) => declarations.length === 0)
    ? builtFrom(
        reading,
        fields.map(({ entity }) => entity.name),
      )
    : undefined;
  const partsWith = (name: string): number =>
    partsOf(compiler, type).flatMap((part) => typesOfProperty(compiler, part, name)).length;
  const writtenFor = (name: string): Written => {
    const member = inside?.members.get(name);
    // A mapped type may seem to have a key that it has not, and must not add its bounds to another part's property.
    const isSure = !member?.parts || member.parts === partsWith(name);
    return {
      hint: () => (member && isSure ? member.hint() : []),
      origins: () => [...(member?.origins() ?? []), ...(built?.has(name) ? [built.get(name) as Syntax] : [])],
    };
  };

  const hasBaseUrl = fields.some((field) => isBaseUrl(field.entity.name) && isForeignField(reading, field, place));
  const holder = hasBaseUrl ? { ...place, avoid: reasonToHide } : place;
  const properties: [string, Draft][] = [];
  const required: string[] = [];
  for (const field of inWrittenOrder(fields, built?.keys() ?? inside?.members.keys() ?? [])) {
    const { name } = field.entity;
    if (membersOf(compiler, field.type).every((member) => compiler.typeKind(member) === "undefined")) continue;
    const draft = readProperty(reading, withinHolder(compiler, type, field), writtenFor(name), holder);
    if (draft) properties.push([name, draft]);
    if (draft && !isOptional(compiler, field)) required.push(name);
  }
  const draft = readIndexes(reading, { type, draft: objectDraft(properties, required), fields, inside }, place);
  if (fields.length === 0 && choice) warnIfCollapsed(reading, draft, choice, place);
  return draft;
}
