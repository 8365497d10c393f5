/** Each type is read once. One that holds itself becomes a definition, and the uses of any other share a draft. */
import { didYouMean } from "../../runtime/spec/nearest.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { type Draft, definitionName, freeName, NAME, reference } from "./draft.ts";
import type { OpenType, Place, Reading, ReadType } from "./reading.ts";
import { idOf } from "./written/spelling.ts";

export interface Recurring {
  /** One type, or the members of a union. */
  types: readonly Type[];
  /** The interface, class or alias that names it. */
  declaration: Syntax | undefined;
  isList: boolean;
  /** How it was written. `Email[]` and `string[]` are one type to the checker. */
  spelling: string;
  /** The part of that which tells one recursive type from another, as `Tree<Email>` from `Tree<string>`. */
  typeArguments: () => string;
}

/** Types that repeat can have more paths than could be listed. Past this many, each is listed where it is first used. */
const MAX_LEFT_OUT = 2000;

function reuse({ leftOut }: Reading, known: ReadType, { path }: Place): Draft {
  for (const entry of leftOut.length < MAX_LEFT_OUT ? known.leftOut : []) {
    leftOut.push({ ...entry, path: (path + entry.path).replace(/^\./, "") });
  }
  return { ...known.draft };
}

/** A declaration with type parameters gives no name, as that would stand for many schemas. */
function named(draft: Draft, declaration: Syntax | undefined): Draft {
  if (declaration?.name && !declaration.typeParameters) draft[NAME] = declaration.name.text;
  return draft;
}

export function readOnce(reading: Reading, recurring: Recurring, place: Place, read: () => Draft): Draft {
  const { openTypes, finished, definitions, unsendable, leftOut } = reading;
  const ids = new Set(recurring.types.map((type) => idOf(reading, type)));
  // A union can list one type twice, as in `Box<Email> | Box<string>`, and is not inside itself for that.
  const key = `${recurring.types.length > 1 ? "|" : ""}${[...ids].sort()} ${idOf(reading, place.filter)} ${idOf(reading, place.avoid)}`;
  const spelledKey = `${key} ${recurring.spelling} ${!!place.isForeign} ${place.inferred}`;
  const recursiveKey = (): string => `${key} <${recurring.typeArguments()}>`;
  const known = (definitions.size > 0 && finished.get(recursiveKey())) || finished.get(spelledKey);
  if (known) return reuse(reading, known, place);

  const depth = openTypes.findLastIndex((each) => each.key === key);
  const again = openTypes[depth];
  // In `Node[]`, it is `Node` that a reader expects to find defined.
  if (again && (!recurring.isList || openTypes.slice(depth).every((each) => each.isList))) {
    again.name ??= freeName(definitions, recurring.declaration?.name?.text);
    definitions.set(again.name, {});
    return reference(again.name);
  }

  const before = { faults: unsendable.length, leftOut: leftOut.length, finished: finished.size };
  const open: OpenType = { key, isList: recurring.isList };
  openTypes.push(open);
  let draft = named(read(), recurring.declaration);
  openTypes.pop();
  if (unsendable.length > before.faults) {
    // What was read inside a recursive type may refer to it, and it will never be defined.
    if (open.name) for (const inner of [...finished.keys()].slice(before.finished)) finished.delete(inner);
    return draft;
  }
  if (open.name) {
    definitions.set(open.name, draft);
    draft = reference(open.name);
  }
  const inside = (path: string): string =>
    place.path === "" ? path.replace(/^(?=[^[])/, ".") : path.slice(place.path.length);
  const leftOutInside = leftOut.slice(before.leftOut).map((entry) => ({ ...entry, path: inside(entry.path) }));
  finished.set(open.name ? recursiveKey() : spelledKey, { draft, leftOut: leftOutInside });
  return { ...draft };
}

/** The definition that `draft` refers to, or `draft` itself. */
export const resolve = ({ definitions }: Reading, draft: Draft): Draft =>
  (draft.$ref && definitions.get(definitionName(draft.$ref))) || draft;

/** How many lists and unions one step of a path may pass through. A list can hold itself. */
const MAX_WRAPPERS = 4;

/** The properties of the objects that `draft` is, holds or can be. It is given its own copies of them. */
function ownProperties(reading: Reading, draft: Draft, wrappers = MAX_WRAPPERS): Record<string, Draft>[] {
  const target = resolve(reading, draft);
  if (target.properties) {
    target.properties = Object.fromEntries(Object.entries(target.properties).map(([key, each]) => [key, { ...each }]));
    return [target.properties];
  }
  if (wrappers === 0) return [];
  target.anyOf &&= target.anyOf.map((each) => ({ ...each }));
  target.items &&= { ...target.items };
  target.additionalProperties &&= { ...target.additionalProperties };
  const inner = [...(target.anyOf ?? []), target.items, target.additionalProperties];
  return inner.flatMap((each) => (each ? ownProperties(reading, each, wrappers - 1) : []));
}

/**
 * The drafts at a path of property names, which may be changed without touching other uses of their types. With none,
 * `suggestion` names what could have stood where the path goes wrong.
 */
export function draftsAt(
  reading: Reading,
  root: Draft,
  steps: readonly string[],
): { found: Draft[]; suggestion: string } {
  let found = [root];
  for (const step of steps) {
    const holders = [...new Set(found.map((each) => resolve(reading, each)))].flatMap((each) =>
      ownProperties(reading, each),
    );
    found = holders.flatMap((properties) => (Object.hasOwn(properties, step) ? (properties[step] as Draft) : []));
    if (found.length === 0) return { found, suggestion: didYouMean(step, holders.flatMap(Object.keys)) };
  }
  return { found, suggestion: "" };
}
