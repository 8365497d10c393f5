/** The members of a union: which are read, in what order, and which are left out. */
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { compare, membersOf, partsOf } from "../source/nodes.ts";
import { isHolder } from "./intersections.ts";
import { type Attempt, hasNoValue, leaveOut } from "./narrowing.ts";
import { isForeignNode, type Place, type Reading } from "./reading.ts";
import type { Match } from "./written/match.ts";

/** The members of a union but `undefined`. A package's type parameter stands for the members of its constraint. */
export function membersToRead(reading: Reading, all: readonly Type[], place: Place): Type[] {
  const { compiler } = reading.session;
  const isOpen = (part: Type): boolean => {
    if (compiler.typeKind(part) !== "generic") return false;
    const entity = compiler.entityOf(part);
    return !!place.isForeign || (!!entity && compiler.filesOf(entity).some(reading.isForeignFile));
  };
  const members = all.flatMap((member) =>
    partsOf(compiler, member).some(isOpen) ? membersOf(compiler, compiler.constraintOf(member)) : [member],
  );
  return [...new Set(members)].filter((member) => !/^(undefined|never)$/.test(compiler.typeKind(member)));
}

/** A key that orders the members that nothing written orders, before they are read. It is equal on every compiler. */
function sortKey({ session: { compiler } }: Reading, type: Type): string {
  const kind = compiler.typeKind(type);
  if (kind === "literal") {
    const value = compiler.literalOf(type);
    return `literal ${typeof value === "number" ? "" : value}`;
  }
  if (!/^(object|intersection|tuple)$/.test(kind)) return kind === "null" ? "~" : kind;
  const name = kind === "object" ? compiler.entityOf(type)?.name : "";
  return `object ${name?.startsWith("__") ? "" : name}`;
}

/** Breaks ties in the order of reading, on which the names of definitions and the order of faults depend. */
function outline({ session: { compiler } }: Reading, type: Type): string {
  if (!isHolder(compiler, type)) return partsOf(compiler, type).map(compiler.typeKind).sort().join();
  return compiler
    .propertiesOf(type)
    .map(({ entity, unnamed }) => (unnamed ? "" : entity.name))
    .sort()
    .join();
}

/** The order in which members were written, and else one that is the same on every compiler. */
export const byRank = (reading: Reading, a: Match, b: Match): number =>
  a.rank - b.rank || compare(sortKey(reading, a.type), sortKey(reading, b.type));

export const inReadingOrder = (reading: Reading, matches: readonly Match[]): Match[] =>
  matches.toSorted((a, b) => byRank(reading, a, b) || compare(outline(reading, a.type), outline(reading, b.type)));

/** Whether a package wrote the union that a member stands in, and not only the member. */
function isInForeignUnion(reading: Reading, { choice }: Match, matches: Match[], place: Place): boolean {
  const isShared = (alias: Syntax): boolean =>
    matches.some((other) => other.choice !== choice && other.choice?.aliases.includes(alias));
  return !!place.isForeign || !!choice?.aliases.some((alias) => isForeignNode(reading, alias) && isShared(alias));
}

export interface ReadMember extends Attempt {
  match: Match;
}

/** The members that can be sent. The faults of the others stand, unless they may be left out and a member remains. */
export function sendableMembers(reading: Reading, members: ReadMember[], place: Place): ReadMember[] {
  const sendable = members.filter(({ causes }) => causes.length === 0);
  const remains = sendable.some(({ draft }) => draft.type !== "null");
  const matches = members.map(({ match }) => match);
  for (const { match, causes } of members) {
    if (!causes[0] || (sendable.length > 0 && causes.some(hasNoValue))) continue;
    const isAskedFor = causes.every(({ fault }) => fault === "requiredLeftOut");
    if (remains && (isAskedFor || isInForeignUnion(reading, match, matches, place))) {
      leaveOut(reading, place, "a member of its union", causes[0]);
    } else reading.unsendable.push(...causes);
  }
  return sendable;
}
