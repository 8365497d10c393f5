/** Arrays, tuples, and the platform's classes that travel as JSON. */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import { platformName } from "../source/known-names.ts";
import { membersOf, partsOf } from "../source/nodes.ts";
import { type Draft, fingerprint, isAnything } from "./draft.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { below, type Place, type Reading, refuse } from "./reading.ts";
import { type Choice, type Hint, intersect } from "./written/hints.ts";
import { itemsOf } from "./written/inside.ts";

const AFTER_REST = "a tuple with elements after its rest";

const unlessAnything = (draft: Draft): Draft | undefined => (isAnything(draft) ? undefined : draft);

/** An object with any keys that `keys` allows. */
export function recordDraft(keys: Draft, values: Draft): Draft {
  const { description, ...constraints } = keys;
  const isAnyText = keys.type === "string" && Object.keys(constraints).length === 1;
  return { type: "object", propertyNames: isAnyText ? undefined : keys, additionalProperties: unlessAnything(values) };
}

function mapDraft(keys: Draft, values: Draft): Draft {
  if (keys.type === "string" && !keys.revive) return { ...recordDraft(keys, values), revive: "map" };
  const pair: Draft = { type: "array", prefixItems: [keys, values], minItems: 2, maxItems: 2 };
  return { type: "array", items: pair, revive: "map" };
}

export function readPlatformType(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  const hints = choice ? itemsOf(reading, choice) : [];
  const argument = (index: number, step: string): Draft =>
    reading.readType(compiler.typeArgumentsOf(type)[index] as Type, hints[index] ?? [], below(place, step));
  const name = platformName(reading.session, type);
  switch (name) {
    case "Array": {
      const isEmpty = compiler.typeKind(compiler.typeArgumentsOf(type)[0] as Type) === "never";
      if (isEmpty) return place.inferred ? refuse(reading, "implicitAny", place, {}) : { type: "array", maxItems: 0 };
      return { type: "array", items: unlessAnything(argument(0, "[]")) };
    }
    case "Set":
      return { type: "array", items: unlessAnything(argument(0, "[]")), uniqueItems: true, revive: "set" };
    case "Map":
      return mapDraft(argument(0, "[key]"), argument(1, "[]"));
    case "Date":
      return { type: "string", format: "date-time", revive: "date" };
    case "URL":
      return { type: "string", format: "uri", revive: "url" };
    case "Uint8Array":
      return { type: "string", contentEncoding: "base64", revive: "bytes" };
    default:
      return refuse(reading, "unsupportedType", place, { what: name === "AbortSignal" ? "a signal" : "a promise" });
  }
}

export function readTuple(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const elements = reading.session.compiler.elementsOf(type);
  const written = choice ? itemsOf(reading, choice) : [];
  const hints: readonly Hint[] = written.length === elements.length ? written : [];
  const restAt = elements.findIndex(({ arity }) => arity === "rest");
  if (restAt >= 0 && restAt < elements.length - 1) {
    return refuse(reading, "unsupportedType", place, { what: AFTER_REST });
  }
  const drafts = elements.map((element, index) => {
    const draft = reading.readType(element.type, hints[index] ?? [], below(place, `[${index}]`));
    const label = element.label?.name?.text;
    return label && !draft.description ? { ...draft, description: label } : draft;
  });
  const rest = restAt >= 0 ? drafts.pop() : undefined;
  return {
    type: "array",
    prefixItems: drafts.length > 0 ? drafts : undefined,
    items: rest && unlessAnything(rest),
    minItems: elements.filter(({ arity }) => arity === "required").length || undefined,
    maxItems: rest ? undefined : drafts.length,
  };
}

/** The type of the items of an interface or a class that extends `Array`, as of `Array` itself. */
export function arrayItemsOf(compiler: Compiler, type: Type): Type | undefined {
  const index = compiler.indexesOf(type).find(({ key }) => compiler.typeKind(key) === "number");
  const isArrayMethod = ({ entity }: Property): boolean =>
    /^(concat|every)$/.test(entity.name) && compiler.filesOf(entity).some(compiler.isStandardLibrary);
  return index && compiler.propertiesOf(type).filter(isArrayMethod).length === 2 ? index.value : undefined;
}

/** What each list among the parts of `type` asks of the item at `position`, beyond what its properties say. */
function restTypesAt(compiler: Compiler, type: Type, position: number): Type[] {
  return partsOf(compiler, type).flatMap((part) => {
    if (compiler.typeKind(part) !== "tuple") return arrayItemsOf(compiler, part) ?? [];
    const rest = compiler.elementsOf(part).findIndex(({ arity }) => arity === "rest");
    return rest >= 0 && rest <= position
      ? compiler
          .elementsOf(part)
          .slice(rest)
          .map((each) => each.type)
      : [];
  });
}

/**
 * An interface that extends a list, or an intersection of lists. The checker gives their first items as the properties
 * `0`, `1` and so on, and their lengths as the type of `length`.
 */
export function readCombinedList(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  const fields = fieldsOf(compiler, type);
  const isExtra = ({ entity, optional, unnamed }: Field): boolean =>
    !optional &&
    !unnamed &&
    !/^(\d+$|length$|_)/.test(entity.name) &&
    !compiler.filesOf(entity).some(compiler.isStandardLibrary);
  const hasItemsAfterRest = (part: Type): boolean =>
    compiler.typeKind(part) === "tuple" &&
    compiler
      .elementsOf(part)
      .slice(0, -1)
      .some(({ arity }) => arity === "rest");
  if (fields.some(isExtra) || compiler.indexesOf(type).some(({ key }) => compiler.typeKind(key) !== "number"))
    return refuse(reading, "unsupportedType", place, { what: "a list with properties of its own" });
  if (partsOf(compiler, type).some(hasItemsAfterRest))
    return refuse(reading, "unsupportedType", place, { what: AFTER_REST });

  const written = (choice?.atoms ?? []).map((atom) => itemsOf(reading, { atoms: [atom], aliases: [] }));
  const readItem = (position: number, step: string, own: Type[]): Draft => {
    const types = [...own, ...restTypesAt(compiler, type, position)];
    const isWithin = (a: Type, b: Type): boolean =>
      membersOf(compiler, a).every((each) => compiler.typeKind(each) === "undefined" || compiler.isAssignable(each, b));
    const narrowest = types.find((a) => types.every((b) => isWithin(a, b)));
    if (!narrowest)
      return refuse(reading, "unsupportedType", place, { what: "an intersection of lists of different items" });
    const hint = written.reduce((all: Hint, hints) => intersect(all, hints[position] ?? hints.at(-1) ?? []), []);
    return reading.readType(narrowest, hint, below(place, step));
  };

  const byName = new Map(fields.map((field) => [field.entity.name, field]));
  const lengths = membersOf(compiler, byName.get("length")?.type as Type);
  const isBounded = lengths.every((each) => compiler.typeKind(each) === "literal");
  const counts = isBounded ? lengths.map((each) => Number(compiler.literalOf(each))) : [];
  const maxItems = isBounded ? Math.max(...counts) : undefined;
  const first: Field[] = [];
  while (byName.has(`${first.length}`) && first.length !== maxItems) first.push(byName.get(`${first.length}`) as Field);
  const prefixItems = first.map((field, position) => readItem(position, `[${position}]`, [field.type]));
  const required = first.findLastIndex(({ optional }) => !optional) + 1;
  const items = first.length === maxItems ? undefined : readItem(first.length, "[]", []);
  const isUniform = !!items && prefixItems.every((each) => fingerprint(each) === fingerprint(items));
  return {
    type: "array",
    prefixItems: isUniform || prefixItems.length === 0 ? undefined : prefixItems,
    items: items && unlessAnything(items),
    minItems: Math.max(required, isBounded ? Math.min(...counts) : 0) || undefined,
    maxItems,
  };
}
