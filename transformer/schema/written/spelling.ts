/** Keys that are equal for types that were written alike, so that a type need not be read again. */
import type { Syntax } from "../../compiler/syntax.ts";
import type { Atom, Choice, Hint } from "./hints.ts";
import type { Unfolding } from "./unfolding.ts";

/** A number for any value, equal for the same value. It depends on the order of reading, so it is never emitted. */
export function idOf({ ids }: Unfolding, value: unknown): number {
  if (!ids.has(value)) ids.set(value, ids.size);
  return ids.get(value) as number;
}

function hintId(unfolding: Unfolding, hint: Hint): number {
  const { ids } = unfolding;
  if (!ids.has(hint)) {
    // The default of a type parameter is unfolded in the scope that comes to hold it.
    idOf(unfolding, hint);
    const spellings = hint.map((choice) => spellingOf(unfolding, choice, choice.aliases));
    ids.set(hint, idOf(unfolding, spellings.join("|")));
  }
  return ids.get(hint) as number;
}

const typeArgumentsOf = ({ args = [], scope }: Atom): Hint[] => [...args, ...(scope?.values() ?? [])];

/** All that the written type adds to the checked one: its atoms with their type arguments, and `aliases`. */
export function spellingOf(unfolding: Unfolding, choice: Choice | undefined, aliases: readonly Syntax[]): string {
  const atoms = (choice?.atoms ?? []).map((atom) => {
    const typeArguments = typeArgumentsOf(atom).map((hint) => hintId(unfolding, hint));
    return `${idOf(unfolding, atom.node ?? atom.key)}<${typeArguments}>`;
  });
  return `${atoms.join("&")}${choice?.isCrossed ? "*" : ""}@${aliases.map((alias) => idOf(unfolding, alias))}`;
}

/** Only the aliases that a choice's type arguments were written with. */
export function aliasesInside(unfolding: Unfolding, choice: Choice | undefined): string {
  const choices = choice?.atoms.flatMap(typeArgumentsOf).flat() ?? [];
  return choices.flatMap(({ aliases }) => aliases.map((alias) => idOf(unfolding, alias))).join();
}
