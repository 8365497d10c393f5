/**
 * The checker gives a type's shape, but forgets the order of a union and the alias of a primitive. A hint is what the
 * written type says of those two things. README.md has a worked example.
 */
import type { Entity, LiteralValue } from "../../compiler/port.ts";
import type { Syntax } from "../../compiler/syntax.ts";
import { MAX_SCHEMAS, TooBig } from "../limits.ts";

/** What each type parameter, by its declaration, was given. */
export type Scope = ReadonlyMap<Syntax, Hint>;

/** One written type that is no union, intersection or alias. Its `key` is what `keysOf` gives for its checked type. */
export interface Atom {
  key: unknown;
  value?: LiteralValue;
  /** An array, tuple, object or mapped type, or the literal expression behind a `typeof`. */
  node?: Syntax;
  scope?: Scope;
  /** An interface or a class, and its type arguments. */
  entity?: Entity;
  args?: Hint[];
}

/** One member of a written union: the intersection of its atoms. */
export interface Choice {
  atoms: Atom[];
  /** The declarations of the aliases and enums that led here, outermost first. */
  aliases: Syntax[];
  /** Set when the checker put these atoms together, by crossing unions or declarations, and nobody wrote them so. */
  isCrossed?: boolean;
}

/** The choices in the order written. Empty where nothing written shows them. */
export type Hint = readonly Choice[];

export const NO_SCOPE: Scope = new Map();

export const hintOf = (atom: Atom): Hint => [{ atoms: [atom], aliases: [] }];

export const literalKey = (value: LiteralValue): string => `${typeof value}:${value}`;

export const literalOf = ({ atoms }: Choice): LiteralValue | undefined =>
  atoms.find(({ value }) => value !== undefined)?.value;

export const literalHint = (value: LiteralValue): Hint => hintOf({ key: literalKey(value), value });

const isUnionWithObjects = (hint: Hint): boolean =>
  hint.length > 1 &&
  hint.some(({ atoms }) => atoms.some(({ key }) => typeof key !== "string" || /^(Array|tuple)$/.test(key)));

/** The hint for an intersection, which the checker distributes over its parts' unions. */
export function intersect(left: Hint, right: Hint, areDeclarations = false): Hint {
  if (left.length === 0 || right.length === 0) return [...left, ...right];
  if (left.length * right.length > MAX_SCHEMAS) throw new TooBig();
  const crosses = areDeclarations || isUnionWithObjects(left) || isUnionWithObjects(right);
  return left.flatMap((a) =>
    right.map((b) => ({
      atoms: [...a.atoms, ...b.atoms],
      aliases: [...a.aliases, ...b.aliases],
      isCrossed: a.isCrossed || b.isCrossed || (crosses && !arePrimitives(a, b)),
    })),
  );
}

/** Whether both are primitives, perhaps branded. Crossing those puts no new object beside a primitive. */
const arePrimitives = (a: Choice, b: Choice): boolean =>
  [a, b].every(({ atoms }) =>
    atoms.some(({ key }) => typeof key === "string" && !/^(Array|Set|Map|tuple|anyObject)$/.test(key)),
  );
