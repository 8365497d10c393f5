/** Turns a checked type into a schema, or reports why it has none. */
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { platformName } from "../source/known-names.ts";
import { compare, partsOf } from "../source/nodes.ts";
import type { Draft } from "./draft.ts";
import { type Choice, type Hint, MOST_SCHEMAS, TooBig } from "./hints.ts";
import { readPlatformType, readTuple } from "./lists.ts";
import { type Match, matchMembers } from "./match.ts";
import { isBrand, readObject } from "./objects.ts";
import { readPrimitive } from "./primitives.ts";
import { type Place, type Reading, refuse } from "./reading.ts";
import { readOnce } from "./recursion.ts";
import { applyAliases } from "./tags.ts";
import { unionOf } from "./unions.ts";

const isHolder = ({ session: { compiler } }: Reading, type: Type): boolean =>
  partsOf(compiler, type).every((part) => /^(object|tuple)$/.test(compiler.typeKind(part)));

/** The aliases that a choice's type arguments were written with. */
function aliasesInside(choice: Choice | undefined): string {
  const inAtoms = choice?.atoms.flatMap(({ args = [], scope }) => [...args, ...(scope?.values() ?? [])].flat()) ?? [];
  return inAtoms.flatMap(({ aliases }) => aliases.map(({ pos }) => pos)).join();
}

function readHolder(reading: Reading, { type, choice }: Match, aliases: Syntax[], place: Place): Draft {
  const { session } = reading;
  const { compiler } = session;
  const parts = partsOf(compiler, type);
  const special = parts.find((part) => compiler.typeKind(part) === "tuple" || platformName(session, part));
  const read = (): Draft => {
    if (!special) return readObject(reading, type, choice, place);
    if (!parts.every((part) => part === special || isBrand(compiler, part))) {
      return refuse(reading, "unsupportedType", place, { what: "an intersection with a list or a built-in class" });
    }
    const readSpecial = compiler.typeKind(special) === "tuple" ? readTuple : readPlatformType;
    return readSpecial(reading, special, choice, place);
  };
  const entity = parts.length === 1 && !special ? compiler.entityOf(type) : undefined;
  const isNamed = entity && !entity.name.startsWith("__");
  const name = isNamed ? entity.name : aliases[0]?.name?.text;
  return readOnce(reading, { types: [type], name, isList: !!special, tagged: () => aliasesInside(choice) }, () =>
    applyAliases(reading, read(), isNamed ? [...aliases, ...compiler.declarationsOf(entity)] : aliases, place),
  );
}

function count(reading: Reading): void {
  if (++reading.schemas > MOST_SCHEMAS) throw new TooBig();
}

function readMember(reading: Reading, match: Match, aliases: Syntax[], place: Place): Draft {
  count(reading);
  if (isHolder(reading, match.type)) return readHolder(reading, match, aliases, place);
  return applyAliases(reading, readPrimitive(reading, match, place), aliases, place);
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

function readUnion(reading: Reading, matches: Match[], shared: Syntax[], place: Place): Draft {
  const read = matches
    .map((match) => ({ match, key: sortKey(reading, match.type) }))
    .sort((a, b) => a.match.rank - b.match.rank || compare(a.key, b.key))
    .map(({ match, key }) => {
      const isNull = reading.session.compiler.typeKind(match.type) === "null";
      const aliases = isNull ? [] : (match.choice?.aliases.filter((alias) => !shared.includes(alias)) ?? []);
      return { rank: match.rank, key, draft: readMember(reading, match, aliases, place) };
    });
  const byContent = (a: Draft, b: Draft): number =>
    typeof a.const === "number" && typeof b.const === "number"
      ? a.const - b.const
      : compare(JSON.stringify(a), JSON.stringify(b));
  read.sort((a, b) => a.rank - b.rank || compare(a.key, b.key) || byContent(a.draft, b.draft));
  return applyAliases(reading, unionOf(read.map(({ draft }) => draft)), shared, place);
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
  const matches = matchMembers(reading, type, hint);
  const [first] = matches;
  if (!first) return refuse(reading, "unsupportedType", place, { what: "a type with no JSON value" });
  if (matches.length === 1) return readMember(reading, first, first.choice?.aliases ?? [], place);

  const present = matches.filter((match) => compiler.typeKind(match.type) !== "null");
  if (present.length === 1) return readUnion(reading, matches, [], place);
  const aliases = present[0]?.choice?.aliases ?? [];
  const shared = aliases.filter((alias) => present.every(({ choice }) => choice?.aliases.includes(alias)));
  const read = (): Draft => readUnion(reading, matches, shared, place);
  if (!present.some((match) => isHolder(reading, match.type))) return read();
  const types = matches.map((match) => match.type);
  const tagged = (): string => [...new Set(present.map(({ choice }) => aliasesInside(choice)))].sort().join();
  return readOnce(reading, { types, name: shared[0]?.name?.text, isList: false, tagged }, read);
}
