/** Turns a checked type into a schema, or reports why it has none. */
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { platformName } from "../source/known-names.ts";
import { membersOf, partsOf } from "../source/nodes.ts";
import type { Draft } from "./draft.ts";
import { arrayItemsOf } from "./fields.ts";
import { isBrand, isEmpty, isHolder, primitiveBehind } from "./intersections.ts";
import { MAX_SCHEMAS, TooBig } from "./limits.ts";
import { readCombinedList, readPlatformType, readTuple } from "./lists.ts";
import { byRank, inReadingOrder, membersToRead, type ReadMember, sendableMembers } from "./members.ts";
import { attempt, NO_VALUE } from "./narrowing.ts";
import { readObject } from "./objects.ts";
import { isInt, readPrimitive } from "./primitives.ts";
import { type Place, type Reading, refuse } from "./reading.ts";
import { type Recurring, readOnce } from "./recursion.ts";
import { applyAliases, applyTypeTags } from "./tags.ts";
import { byContent, unionOf } from "./unions.ts";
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
    const primitive = primitiveBehind(compiler, type);
    if (primitive === "none") return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
    if (primitive) return isInt(compiler, type) ? { type: "integer" } : readType(reading, primitive, [], place);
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
  if (isEmpty(reading.session.compiler, type, match.choice?.isCrossed))
    return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
  if (isHolder(reading.session.compiler, type)) return readHolder(reading, match, aliases, place);
  const draft = applyTypeTags(reading, readPrimitive(reading, match, place), type, place);
  return applyAliases(reading, draft, aliases, [type], place);
}

function readUnion(reading: Reading, matches: Match[], shared: Syntax[], place: Place): Draft {
  const members = inReadingOrder(reading, matches).map((match): ReadMember => {
    const isNull = reading.session.compiler.typeKind(match.type) === "null";
    const aliases = isNull ? [] : (match.choice?.aliases.filter((alias) => !shared.includes(alias)) ?? []);
    return { match, ...attempt(reading, () => readMember(reading, match, aliases, place)) };
  });
  const faults = reading.unsendable.length;
  const sendable = sendableMembers(reading, members, place);
  if (reading.unsendable.length > faults) return {};
  sendable.sort((a, b) => byRank(reading, a.match, b.match) || byContent(a.draft, b.draft));
  const draft = { ...unionOf(sendable.map((member) => member.draft)) };
  const types = sendable.map(({ match }) => match.type);
  return applyAliases(reading, draft, shared, types, place);
}

/**
 * `undefined` is left out: whether a value may be absent is its holder's business. `members`, if given, are read in
 * place of the type's own.
 */
export function readType(reading: Reading, type: Type, hint: Hint, place: Place, members?: readonly Type[]): Draft {
  const { compiler } = reading.session;
  const kind = compiler.typeKind(type);
  // Most members are a plain `string` or `number`, with no alias that could have tags.
  if (!members && (kind === "string" || kind === "number") && hint.length === 1 && hint[0]?.aliases.length === 0) {
    count(reading);
    return { type: kind };
  }
  const matches = matchMembers(reading, membersToRead(reading, members ?? membersOf(compiler, type), place), hint);
  const [first] = matches;
  if (!first) return refuse(reading, "unsupportedType", place, { what: NO_VALUE });
  if (matches.length === 1) return readMember(reading, first, first.choice?.aliases ?? [], place);

  const present = matches.filter((match) => compiler.typeKind(match.type) !== "null");
  if (present.length === 1) return readUnion(reading, matches, [], place);
  const aliases = present[0]?.choice?.aliases ?? [];
  const shared = aliases.filter((alias) => present.every(({ choice }) => choice?.aliases.includes(alias)));
  const recurring: Recurring = {
    types: matches.map((match) => match.type),
    declaration: shared[0],
    isList: false,
    spelling: matches.map(({ choice, rank }) => rank + spellingOf(reading, choice, choice?.aliases ?? [])).join("|"),
    typeArguments: () => [...new Set(present.map(({ choice }) => aliasesInside(reading, choice)))].sort().join(),
  };
  return readOnce(reading, recurring, place, () => readUnion(reading, matches, shared, place));
}
