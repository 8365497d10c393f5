/** Arrays, tuples, and the platform's classes that travel as JSON. */
import type { Compiler, Type } from "../compiler/port.ts";
import { platformName } from "../source/known-names.ts";
import { membersOf, partsOf } from "../source/nodes.ts";
import { type Draft, fingerprint, isAnything } from "./draft.ts";
import { arrayItemsOf, type Field, fieldsOf, isMapped, isStandard, TYPIA_TAG, typesOfProperty } from "./fields.ts";
import { withoutCrossed } from "./intersections.ts";
import { NO_VALUE } from "./narrowing.ts";
import { below, type Place, type Reading, refuse } from "./reading.ts";
import { commonMembers } from "./within.ts";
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
      const hasNoItems = compiler.typeKind(compiler.typeArgumentsOf(type)[0] as Type) === "never";
      if (hasNoItems)
        return place.inferred ? refuse(reading, "implicitAny", place, {}) : { type: "array", maxItems: 0 };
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

/** What each of the parts of `type` asks of the item at `position`. */
function itemTypesAt(compiler: Compiler, type: Type, position: number): Type[] {
  return partsOf(compiler, type).flatMap((part) => {
    const own = typesOfProperty(compiler, part, String(position));
    if (compiler.typeKind(part) !== "tuple") return own.concat(arrayItemsOf(compiler, part) ?? []);
    if (own.length > 0) return own;
    const last = compiler.elementsOf(part).at(-1);
    return last?.arity === "rest" ? last.type : [];
  });
}

/**
 * An interface that extends a list, or an intersection of lists. The checker gives their first items as the properties
 * `0`, `1` and so on, and their lengths as the type of `length`.
 */
export function readCombinedList(reading: Reading, type: Type, choice: Choice | undefined, place: Place): Draft {
  const { compiler } = reading.session;
  const fields = fieldsOf(compiler, type);
  const isCopy = isMapped(compiler, type);
  // A mapped type can make a property optional, but the methods that it copies still ask for the original.
  const isExtra = (field: Field): boolean =>
    (isCopy || !field.optional) &&
    !field.unnamed &&
    !/^(\d+$|length$|_)/.test(field.entity.name) &&
    field.entity.name !== TYPIA_TAG &&
    !isStandard(compiler, field);
  const hasItemsAfterRest = (part: Type): boolean =>
    compiler.typeKind(part) === "tuple" &&
    compiler
      .elementsOf(part)
      .slice(0, -1)
      .some(({ arity }) => arity === "rest");
  if (fields.some(isExtra) || compiler.indexesOf(type).some(({ key }) => compiler.typeKind(key) !== "number")) {
    // Nobody wrote such a list if it is a mapped type's copy of an impossible intersection.
    const what = isCopy ? NO_VALUE : "a list with properties of its own";
    return refuse(reading, "unsupportedType", place, { what });
  }
  if (partsOf(compiler, type).some(hasItemsAfterRest))
    return refuse(reading, "unsupportedType", place, { what: AFTER_REST });

  const hints = (choice?.atoms ?? []).map((atom) => itemsOf(reading, { atoms: [atom], aliases: [] }));
  const readItem = (position: number, step: string, item: Type): Draft => {
    const written = itemTypesAt(compiler, type, position);
    const members = commonMembers(compiler, withoutCrossed(compiler, membersOf(compiler, item), written), written);
    if (members.length === 0) {
      return refuse(reading, "unsupportedType", place, { what: "an intersection of lists of different items" });
    }
    const hint = hints.reduce((all: Hint, each) => intersect(all, each[position] ?? each.at(-1) ?? []), []);
    return reading.readType(item, hint, below(place, step), members);
  };

  const byName = new Map(fields.map((field) => [field.entity.name, field]));
  const lengths = membersOf(compiler, byName.get("length")?.type as Type);
  const isBounded = lengths.every((each) => compiler.typeKind(each) === "literal");
  const counts = isBounded ? lengths.map((each) => Number(compiler.literalOf(each))) : [];
  const maxItems = isBounded ? Math.max(...counts) : undefined;
  if (byName.get(`${maxItems}`)?.optional === false) {
    return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
  }
  const first: Field[] = [];
  while (byName.has(`${first.length}`) && first.length !== maxItems) first.push(byName.get(`${first.length}`) as Field);
  const prefixItems = first.map((field, position) => readItem(position, `[${position}]`, field.type));
  const required = first.findLastIndex(({ optional }) => !optional) + 1;
  const items =
    first.length === maxItems ? undefined : readItem(first.length, "[]", arrayItemsOf(compiler, type) as Type);
  const isUniform = !!items && prefixItems.every((each) => fingerprint(each) === fingerprint(items));
  return {
    type: "array",
    prefixItems: isUniform || prefixItems.length === 0 ? undefined : prefixItems,
    items: items && unlessAnything(items),
    minItems: Math.max(required, isBounded ? Math.min(...counts) : 0) || undefined,
    maxItems,
  };
}
