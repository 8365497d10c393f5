/** Arrays, tuples, and the platform's classes that travel as JSON. */
import type { Compiler, Property, Type } from "../compiler/port.ts";
import { platformName } from "../source/known-names.ts";
import { partsOf } from "../source/nodes.ts";
import type { Session } from "../source/session.ts";
import { type Draft, isAnything } from "./draft.ts";
import { below, type Place, type Reading, refuse } from "./reading.ts";
import type { Choice, Hint } from "./written/hints.ts";
import { itemsOf } from "./written/inside.ts";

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
  const hints: Hint[] = written.length === elements.length ? written : [];
  const restAt = elements.findIndex(({ arity }) => arity === "rest");
  if (restAt >= 0 && restAt < elements.length - 1) {
    return refuse(reading, "unsupportedType", place, { what: "a tuple with elements after its rest" });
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

/** One array or tuple among the parts of a type. */
export interface ListPart {
  /** The types of its first elements, and how many of those must be there. */
  first: Type[];
  required: number;
  /** The type of the elements after them, if there can be any. */
  rest: Type | undefined;
}

/** Whether a property is one that every array has. */
const isArrayMember = (compiler: Compiler, { entity }: Property): boolean =>
  compiler.filesOf(entity).some(compiler.isStandardLibrary);

/** The parts of `type` that are interfaces or classes which extend `Array`. */
export function listPartsOf({ compiler }: Session, type: Type): ListPart[] {
  return partsOf(compiler, type).flatMap((part) => {
    if (compiler.typeKind(part) !== "object") return [];
    const inherited = compiler.propertiesOf(part).filter((each) => /^(concat|every)$/.test(each.entity.name));
    if (inherited.length < 2 || !inherited.every((each) => isArrayMember(compiler, each))) return [];
    const index = compiler.indexesOf(part).find(({ key }) => compiler.typeKind(key) === "number");
    return index ? [{ first: [], required: 0, rest: index.value }] : [];
  });
}
