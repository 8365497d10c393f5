/** Turns a checked type into a schema, or reports why it has none. */
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { platformName } from "../source/known-names.ts";
import { compare, membersOf, partsOf } from "../source/nodes.ts";
import { type Draft, fingerprint } from "./draft.ts";
import { isBrand, isEmpty, isHolder } from "./intersections.ts";
import { MAX_SCHEMAS, TooBig } from "./limits.ts";
import { arrayItemsOf, readCombinedList, readPlatformType, readTuple } from "./lists.ts";
import { type Attempt, attempt, hasNoValue, leaveOut, NO_VALUE } from "./narrowing.ts";
import { readObject } from "./objects.ts";
import { readPrimitive } from "./primitives.ts";
import { isForeignNode, type Place, type Reading, refuse } from "./reading.ts";
import { named, type Recurring, readOnce } from "./recursion.ts";
import { applyAliases, applyTypeTags } from "./tags.ts";
import { unionOf } from "./unions.ts";
import type { Hint } from "./written/hints.ts";
import { type Match, matchMembers } from "./written/match.ts";
import { aliasesInside, spellingOf } from "./written/spelling.ts";

function readHolder(reading: Reading, { type, choice }: Match, aliases: Syntax[], place: Place): Draft {
  const { session } = reading;
  const { compiler } = session;
  const parts = partsOf(compiler, type);
  const special = parts.find((part) => compiler.typeKind(part) === "tuple" || platformName(session, part));
  const read = (): Draft => {
    if (special && parts.every((part) => part === special || isBrand(compiler, part))) {
      const readSpecial = compiler.typeKind(special) === "tuple" ? readTuple : readPlatformType;
      return readSpecial(reading, special, choice, place);
    }
    if (arrayItemsOf(compiler, type)) return readCombinedList(reading, type, choice, place);
    if (!special) return readObject(reading, type, choice, place);
    return refuse(reading, "unsupportedType", place, { what: "an intersection with a built-in class" });
  };
  const entity = parts.length === 1 && !special ? compiler.entityOf(type) : undefined;
  const own = entity && !entity.name.startsWith("__") ? compiler.declarationsOf(entity) : [];
  const recurring: Recurring = {
    types: [type],
    declaration: own[0] ?? aliases[0],
    isList: !!special,
    spelling: spellingOf(reading, choice, aliases),
    typeArguments: () => aliasesInside(reading, choice),
  };
  return readOnce(reading, recurring, place, () =>
    applyAliases(reading, applyTypeTags(reading, read(), type, place), [...aliases, ...own], [type], place),
  );
}

function count(reading: Reading): void {
  if (++reading.schemas > MAX_SCHEMAS) throw new TooBig();
}

function readMember(reading: Reading, match: Match, aliases: Syntax[], place: Place): Draft {
  count(reading);
  const { type } = match;
  if (isEmpty(reading.session.compiler, match)) return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
  if (isHolder(reading.session.compiler, type)) return readHolder(reading, match, aliases, place);
  const draft = applyTypeTags(reading, readPrimitive(reading, match, place), type, place);
  return applyAliases(reading, draft, aliases, [type], place);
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

/** Whether a package wrote the union that a member stands in, and not only the member. */
function isInForeignUnion(reading: Reading, { choice }: Match, matches: Match[], place: Place): boolean {
  const isShared = (alias: Syntax): boolean =>
    matches.some((other) => other.choice !== choice && other.choice?.aliases.includes(alias));
  return !!place.isForeign || !!choice?.aliases.some((alias) => isForeignNode(reading, alias) && isShared(alias));
}

interface ReadMember extends Attempt {
  match: Match;
  key: string;
}

/** The members that can be sent. The faults of the others stand, unless they may be left out and a member remains. */
function sendableMembers(reading: Reading, members: ReadMember[], place: Place): ReadMember[] {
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

function byContent(a: Draft, b: Draft): number {
  if (typeof a.const === "number" && typeof b.const === "number") return a.const - b.const;
  return compare(fingerprint(a), fingerprint(b));
}

function readUnion(reading: Reading, matches: Match[], shared: Syntax[], place: Place): Draft {
  const byRank = (a: { match: Match; key: string }, b: typeof a): number =>
    a.match.rank - b.match.rank || compare(a.key, b.key);
  const members = matches
    .map((match) => ({ match, key: sortKey(reading, match.type) }))
    .sort((a, b) => byRank(a, b) || compare(outline(reading, a.match.type), outline(reading, b.match.type)))
    .map(({ match, key }): ReadMember => {
      const isNull = reading.session.compiler.typeKind(match.type) === "null";
      const aliases = isNull ? [] : (match.choice?.aliases.filter((alias) => !shared.includes(alias)) ?? []);
      return { match, key, ...attempt(reading, () => readMember(reading, match, aliases, place)) };
    });
  const faults = reading.unsendable.length;
  const sendable = sendableMembers(reading, members, place);
  sendable.sort((a, b) => byRank(a, b) || byContent(a.draft, b.draft));
  if (reading.unsendable.length > faults) return {};
  const draft = { ...unionOf(sendable.map((member) => member.draft)) };
  return applyAliases(
    reading,
    draft,
    shared,
    sendable.map(({ match }) => match.type),
    place,
  );
}

/** The members of a union but `undefined`. A package's type parameter stands for the members of its constraint. */
function membersToRead(reading: Reading, type: Type, place: Place): Type[] {
  const { compiler } = reading.session;
  const isOpen = (part: Type): boolean => {
    if (compiler.typeKind(part) !== "generic") return false;
    const entity = compiler.entityOf(part);
    return !!place.isForeign || (!!entity && compiler.filesOf(entity).some(reading.isForeignFile));
  };
  const members = membersOf(compiler, type).flatMap((member) =>
    partsOf(compiler, member).some(isOpen) ? membersOf(compiler, compiler.constraintOf(member)) : [member],
  );
  return [...new Set(members)].filter((member) => !/^(undefined|never)$/.test(compiler.typeKind(member)));
}

/** `undefined` is left out: whether a value may be absent is its holder's business. */
export function readType(reading: Reading, type: Type, hint: Hint, place: Place): Draft {
  const { compiler } = reading.session;
  const kind = compiler.typeKind(type);
  // Most members are a plain `string` or `number`, with no alias that could have tags.
  if ((kind === "string" || kind === "number") && hint.length === 1 && hint[0]?.aliases.length === 0) {
    count(reading);
    return { type: kind };
  }
  const matches = matchMembers(reading, membersToRead(reading, type, place), hint);
  const [first] = matches;
  if (!first) return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
  if (matches.length === 1) return readMember(reading, first, first.choice?.aliases ?? [], place);

  const present = matches.filter((match) => compiler.typeKind(match.type) !== "null");
  if (present.length === 1) return readUnion(reading, matches, [], place);
  const aliases = present[0]?.choice?.aliases ?? [];
  const shared = aliases.filter((alias) => present.every(({ choice }) => choice?.aliases.includes(alias)));
  const read = (): Draft => readUnion(reading, matches, shared, place);
  if (!present.some((match) => isHolder(compiler, match.type))) return named(read(), shared[0]);
  const recurring: Recurring = {
    types: matches.map((match) => match.type),
    declaration: shared[0],
    isList: false,
    spelling: matches.map(({ choice, rank }) => rank + spellingOf(reading, choice, choice?.aliases ?? [])).join("|"),
    typeArguments: () => [...new Set(present.map(({ choice }) => aliasesInside(reading, choice)))].sort().join(),
  };
  return readOnce(reading, recurring, place, read);
}
