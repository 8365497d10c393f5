/** A type that holds itself becomes a definition. Nothing else does. */
import type { Type } from "../compiler/port.ts";
import type { Draft } from "./draft.ts";
import type { OpenType, Reading } from "./reading.ts";

export interface Recurring {
  /** One type, or the members of a union. */
  types: readonly Type[];
  name: string | undefined;
  isList: boolean;
  /** What tells `Tree<Int>` from `Tree<number>`, which are one type to the checker. */
  tagged: () => string;
}

const reference = (name: string): Draft => ({ $ref: `#/$defs/${name}` });

function freeName({ definitions }: Reading, wanted = ""): string {
  const stem = wanted.replace(/\W/g, "").replace(/^__.*/, "") || "Type";
  let name = stem;
  for (let count = 2; definitions.has(name); count++) name = stem + count;
  definitions.set(name, {});
  return name;
}

export function readOnce(reading: Reading, { types, name, isList, tagged }: Recurring, read: () => Draft): Draft {
  const { typeIds, openTypes, defined } = reading;
  for (const type of types) if (!typeIds.has(type)) typeIds.set(type, typeIds.size);
  const key = [...new Set(types.map((type) => typeIds.get(type)))].sort().join();
  const known = defined.size > 0 ? defined.get(`${key} ${tagged()}`) : undefined;
  if (known) return reference(known);

  const place = openTypes.findLastIndex((each) => each.key === key);
  const again = openTypes[place];
  // In `Node[]`, it is `Node` that a reader expects to find defined.
  if (again && (!isList || openTypes.slice(place).every((each) => each.isList))) {
    again.name ??= freeName(reading, name);
    return reference(again.name);
  }
  const open: OpenType = { key, isList };
  openTypes.push(open);
  const draft = read();
  openTypes.pop();
  if (!open.name) return draft;
  reading.definitions.set(open.name, draft);
  defined.set(`${key} ${tagged()}`, open.name);
  return reference(open.name);
}

/** The definition that `draft` refers to, or `draft` itself. */
export const resolve = ({ definitions }: Reading, draft: Draft): Draft =>
  (draft.$ref && definitions.get(draft.$ref.slice("#/$defs/".length))) || draft;

/** The root of a schema, with its definitions in an order that does not depend on the compiler. */
export function withDefinitions({ definitions }: Reading, root: Draft): Draft {
  if (definitions.size === 0) return root;
  return {
    ...root,
    $defs: Object.fromEntries([...definitions.keys()].sort().map((name) => [name, definitions.get(name) as Draft])),
  };
}
