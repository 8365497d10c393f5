/** How much of a return type is described. Large types are read breadth first, and their deeper parts stay open. */
import type { Type } from "../../compiler/port.ts";
import type { Session } from "../../source/session.ts";
import { MAX_LEVELS, MAX_RESULT_SCHEMAS } from "../limits.ts";
import { type Form, formOf, membersOfAll, typesInside } from "./forms.ts";

export interface Extent {
  /** Of each type that was reached. */
  forms: Map<Type, Form>;
  /** The types whose insides are described. */
  described: Set<Type>;
}

/** The types of one level by how many they hold, the smallest first. */
function bySize(level: readonly Type[], forms: Extent["forms"]): [size: number, types: Type[]][] {
  const groups = new Map<number, Type[]>();
  for (const type of level) {
    const size = typesInside(forms.get(type) as Form).length;
    const group = groups.get(size) ?? [];
    group.push(type);
    groups.set(size, group);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

/**
 * Compilers list a union's members in different orders, so types of one level and size are taken all or not at all.
 * The first object on each path is described whatever its size: a row with very many columns must still be cut.
 */
export function extentOf(session: Session, roots: readonly Type[]): Extent {
  const extent: Extent = { forms: new Map(), described: new Set() };
  const { forms, described } = extent;
  let left = MAX_RESULT_SCHEMAS;
  let hasObject = false;
  let inside = roots;
  for (let depth = 0; inside.length > 0; depth++) {
    const level = membersOfAll(session.compiler, inside).filter((type) => !forms.has(type));
    for (const type of level) forms.set(type, formOf(session, type));
    const taken: Type[] = [];
    for (const [size, types] of depth < MAX_LEVELS ? bySize(level, forms) : []) {
      const isFree = size === 0 || (!hasObject && left > -MAX_RESULT_SCHEMAS * MAX_LEVELS);
      if (!isFree && size * types.length > left) break;
      left -= size * types.length;
      taken.push(...types);
    }
    for (const type of taken) described.add(type);
    hasObject ||= taken.some((type) => forms.get(type)?.is === "object");
    inside = taken.flatMap((type) => typesInside(forms.get(type) as Form));
  }
  return extent;
}
