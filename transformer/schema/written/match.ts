/** Pairs the members of a checked type with the written choices that they came from. */

import { docOf } from "../../comments/attached.ts";
import type { LiteralValue, Type } from "../../compiler/port.ts";
import { platformName } from "../../source/known-names.ts";
import { membersOf, partsOf, presentMembers } from "../../source/nodes.ts";
import { type Atom, type Choice, type Hint, literalKey } from "./hints.ts";
import { insideOf, itemsOf } from "./inside.ts";
import type { Unfolding } from "./unfolding.ts";

export interface Match {
  type: Type;
  choice: Choice | undefined;
  /** The choice's place in the hint; after all of them when there is none. */
  rank: number;
  /** Stands in for `type`, for a literal that the checker has merged into it. */
  value?: LiteralValue | undefined;
}

/** The keys of the atoms that can stand for `type`, the most exact first. */
function keysOf({ session }: Unfolding, type: Type): unknown[] {
  const { compiler } = session;
  const kind = compiler.typeKind(type);
  if (kind === "literal") {
    const value = compiler.literalOf(type);
    return [literalKey(value), typeof value === "boolean" ? "boolean" : "template"];
  }
  if (kind !== "object") return [kind];
  const entity = compiler.entityOf(type);
  const platform = platformName(session, type);
  if (platform || !entity) return [platform, entity];
  return entity.name.startsWith("__") ? [...compiler.declarationsOf(entity)] : [entity];
}

/** How far inside to look, to tell `Box<A>` from `Box<B>`. */
const LEVELS_COMPARED = 3;

function fitsInside(unfolding: Unfolding, choice: Choice, type: Type, levels: number): boolean {
  const { compiler } = unfolding.session;
  const fits = (inner: Type | undefined, hint: Hint | undefined): boolean =>
    !inner ||
    !hint?.length ||
    presentMembers(compiler, inner).every((member) => candidates(unfolding, indexed(hint), member, levels - 1).length);
  const items = itemsOf(unfolding, choice);
  if (items.length > 0) {
    const types = compiler.typeArgumentsOf(type);
    const isSameLength = compiler.typeKind(type) !== "tuple" || compiler.elementsOf(type).length === items.length;
    return isSameLength && items.every((hint, index) => fits(types[index], hint));
  }
  const { members, index } = insideOf(unfolding, choice);
  return (
    fits(compiler.indexesOf(type)[0]?.value, index?.value.hint()) &&
    compiler
      .propertiesOf(type)
      .every(
        ({ entity }) => members.has(entity.name) && fits(compiler.typeOf(entity), members.get(entity.name)?.hint()),
      )
  );
}

function indexed(hint: Hint): Map<unknown, Choice[]> {
  const byKey = new Map<unknown, Choice[]>();
  for (const choice of hint) {
    for (const { key } of choice.atoms) {
      if (!byKey.get(key)?.push(choice)) byKey.set(key, [choice]);
    }
  }
  return byKey;
}

function candidates(unfolding: Unfolding, byKey: Map<unknown, Choice[]>, type: Type, levels: number): Choice[] {
  const { compiler } = unfolding.session;
  const lists = partsOf(compiler, type)
    .map((part) => keysOf(unfolding, part).flatMap((key) => byKey.get(key) ?? []))
    .filter((list) => list.length > 0);
  const found = [...new Set(lists[0])].filter((choice) => lists.every((list) => list.includes(choice)));
  const isHolder = partsOf(compiler, type).every((part) => /^(object|tuple|anyObject)$/.test(compiler.typeKind(part)));
  const isSure = levels === 0 || !isHolder || (levels === LEVELS_COMPARED && found.length < 2);
  return isSure ? found : found.filter((choice) => fitsInside(unfolding, choice, type, levels));
}

/** To the checker, `Email | "none"` is only `string`. The tags of `Email` must not shut the rest out. */
function absorbedBy({ session }: Unfolding, type: Type, matches: Match[], hint: Hint): Match[] {
  const { compiler } = session;
  const kind = compiler.typeKind(type);
  if (kind !== "string" && kind !== "number") return [];
  return hint.flatMap((choice, rank): Match[] => {
    const { value, key, node, scope } = choice.atoms[0] as Atom;
    const isTemplate = key === "template" && kind === "string" && !scope?.size;
    const isNarrower = (match: Match): unknown =>
      match.choice?.aliases.some((alias) => !choice.aliases.includes(alias) && docOf(session, alias)?.tags.length);
    if (choice.atoms.length > 1 || !(typeof value === kind || isTemplate) || !matches.every(isNarrower)) return [];
    const members = node ? membersOf(compiler, compiler.typeAt(node)) : [type];
    return members.map((member) => ({ type: member, choice, rank, value }));
  });
}

/**
 * A match for each of a union's `members`. A member comes more than once when the checker has merged choices
 * that differ in their tags, as in `Int[] | number[]`.
 */
export function matchMembers(unfolding: Unfolding, members: readonly Type[], hint: Hint): Match[] {
  const byKey = indexed(hint);
  const ranks = new Map(hint.map((choice, rank) => [choice, rank]));
  return members.flatMap((member): Match[] => {
    const found = candidates(unfolding, byKey, member, LEVELS_COMPARED);
    if (found.length === 0) return [{ type: member, choice: undefined, rank: hint.length }];
    const matches = found.map((choice) => ({ type: member, choice, rank: ranks.get(choice) as number }));
    return hint.length > found.length ? [...matches, ...absorbedBy(unfolding, member, matches, hint)] : matches;
  });
}
