/** Puts what a comment says on a schema. */

import { docOf, within } from "../comments/attached.ts";
import type { Doc, DocTag } from "../comments/doc-comment.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Location } from "../result.ts";
import { isOwnFile } from "../source/known-names.ts";
import { presentMembers } from "../source/nodes.ts";
import type { Session } from "../source/session.ts";
import { locationOf } from "../source/text.ts";
import { isExponential } from "./backtracking.ts";
import { CONSTRAINTS, type Constraint, hasRoom, parseValue } from "./constraints.ts";
import { addNote, type Draft, FIELD, hasType, isAnything } from "./draft.ts";
import { hasFaults, type Place, type Reading } from "./reading.ts";
import { resolve } from "./recursion.ts";
import { type TypeTag, typiaTagsOf } from "./typia.ts";

/** Whether a comment hides its optional property or parameter from the model. Gives the tag that does. */
export const hidingTag = (tags: readonly DocTag[]): string | undefined =>
  tags.find(({ name }) => /^(hidden|ignore|internal)$/.test(name))?.name;

/** The same for a parameter, from its own comment or from its entry in `functionDoc`. */
export function tagHidingParameter(
  session: Session,
  { name, declaration }: { name: string | undefined; declaration: Syntax | undefined },
  functionDoc: Doc | undefined,
): string | undefined {
  // The comment before a lone parameter without brackets is its function's.
  const own = declaration && declaration.pos !== declaration.parent.pos ? docOf(session, declaration) : undefined;
  const entry = functionDoc?.parameters.find((each) => each.name === name);
  return hidingTag([...(own?.tags ?? []), ...(entry?.tags ?? [])]);
}

/** What the model is told of a `@deprecated` among `tags`. */
export function deprecationOf(tags: readonly TypeTag[]): string | undefined {
  const reason = tags.find(({ name }) => name === "deprecated")?.text;
  return reason ? `Deprecated: ${reason}` : reason === "" ? "Deprecated." : undefined;
}

/** The members of `draft`'s union, or `draft`, as copies that this use of the type may change. */
function ownMembers(reading: Reading, draft: Draft): Draft[] {
  const definition = resolve(reading, draft);
  if (definition !== draft && !isAnything(definition))
    Object.assign(draft, { ...definition, ...draft, $ref: undefined });
  if (!draft.anyOf) return [draft];
  draft.anyOf = draft.anyOf.map((each) => ({ ...each }));
  return draft.anyOf.flatMap((each) => (each.anyOf ? ownMembers(reading, each) : each));
}

/** Each of these applies a tag, or says what is wrong with it. */
function applyConstraint(reading: Reading, draft: Draft, constraint: Constraint, text: string): string | undefined {
  const value = constraint.parse(text);
  if (value === undefined) return `it takes ${constraint.takes}`;
  const targets = ownMembers(reading, draft).filter((member) => constraint.fits(member, value as never));
  if (targets.length === 0) return `it fits only ${constraint.fitsWhat}`;
  const holds = targets.map((target) => constraint.apply(target, value as never) !== false && hasRoom(target));
  return holds.includes(false) ? "it contradicts the type or another tag" : undefined;
}

/** `@items.minimum` is `@minimum` for the items of a list. */
function applyToItems(reading: Reading, draft: Draft, { name, text }: TypeTag): string | undefined {
  const lists = ownMembers(reading, draft).filter((member) => hasType(member, "array") && member.items);
  if (lists.length === 0) return "it fits only arrays and sets whose items have a type";
  const faults = lists.map((list) => {
    list.items = { ...list.items };
    return applyTag(reading, list.items, { name: name.slice("items.".length), text });
  });
  return faults.includes(undefined) ? undefined : faults[0];
}

function applyTag(reading: Reading, draft: Draft, tag: TypeTag): string | undefined {
  const { name, text } = tag;
  if (name.startsWith("items.")) return applyToItems(reading, draft, tag);
  if (name.includes(".")) return 'only "items." can come before a tag';
  if (name === "default" || name === "example") {
    const value = parseValue(draft, text);
    // `@example` often shows code, which is no fault.
    if (value === undefined) return name === "default" ? "its value is not of this type" : undefined;
    if (name === "default") draft.default = value;
    else draft.examples = [...(draft.examples ?? []), value];
    return undefined;
  }
  return Object.hasOwn(CONSTRAINTS, name)
    ? applyConstraint(reading, draft, CONSTRAINTS[name] as Constraint, text)
    : undefined;
}

/** Where a tag was written and for what. A package's faulty tag is passed over, as the user cannot mend it. */
interface TagSite {
  at: Location;
  path: string;
  isForeign: boolean;
  /** Asked only about a tag that does not fit. */
  isExcused?: (() => boolean) | undefined;
}

function applyOrReport(reading: Reading, draft: Draft, tag: TypeTag, site: TagSite): void {
  const { tool, faults } = reading;
  const path = site.path || "the root";
  const pattern = /(^|\.)pattern$/.test(tag.name) ? (CONSTRAINTS.pattern?.parse(tag.text) as string) : undefined;
  if (pattern && isExponential(pattern)) {
    if (site.isForeign) addNote(draft, `Should match /${pattern}/.`);
    else faults.push(diagnose("slowPattern", site.at, { tool, path }));
    return;
  }
  const why = applyTag(reading, draft, tag);
  if (why && !site.isForeign && !site.isExcused?.())
    faults.push(diagnose("badTag", site.at, { tag: tag.name, tool, path, why }));
}

/** A type that was refused has no schema for tags to fit. */
const wasRefused = (reading: Reading, draft: Draft): boolean => !draft.type && !draft.anyOf && hasFaults(reading);

/** `isExcused` is asked only about a tag that does not fit. */
export function applyDoc(
  reading: Reading,
  draft: Draft,
  doc: Doc,
  description: string,
  tags: readonly DocTag[],
  { path }: Pick<Place, "path">,
  isExcused?: () => boolean,
): void {
  if (description) {
    draft.description = description;
    if (draft[FIELD]) draft[FIELD] = { ...draft[FIELD], described: true };
  }
  if (tags.length === 0 || wasRefused(reading, draft)) return;
  const deprecation = deprecationOf(tags);
  if (deprecation) addNote(draft, deprecation);
  const isForeign = reading.isForeignFile(doc.at.fileName);
  for (const tag of tags) applyOrReport(reading, draft, tag, { at: within(doc, tag), path, isForeign, isExcused });
}

export function applyTypeTags(reading: Reading, draft: Draft, type: Type, place: Place): Draft {
  for (const tag of wasRefused(reading, draft) ? [] : typiaTagsOf(reading.session.compiler, type)) {
    // A bigint travels as text, which a numeric bound does not fit.
    if (draft.revive === "bigint") addNote(draft, tag.text ? `${tag.name}: ${tag.text}.` : "");
    else
      applyOrReport(reading, draft, tag, { at: locationOf(place.at), path: place.path, isForeign: !!place.isForeign });
  }
  return draft;
}

/**
 * Whether a declaration's type has been turned into one of other kinds, as by `Exclude` or a mapped type. Its comment
 * comes along, with tags that were written for what is gone.
 */
export function isRetyped({ session: { compiler } }: Reading, declaration: Syntax, types: readonly Type[]): boolean {
  const kindOf = (type: Type): string => {
    const kind = compiler.typeKind(type);
    if (kind === "literal") return `literal ${typeof compiler.literalOf(type)}`;
    return kind === "object" && compiler.entityOf(type)?.name.endsWith("Array") ? "array" : kind;
  };
  const kindsOf = (all: readonly Type[]): string =>
    [...new Set(all.flatMap((type) => presentMembers(compiler, type)).map(kindOf))].sort().join();
  return kindsOf([compiler.typeAt(declaration.name ?? declaration)]) !== kindsOf(types);
}

/**
 * Applies the comments of the aliases and interfaces that `types`, the members of a union, were written with. The
 * outermost description wins.
 */
export function applyAliases(
  reading: Reading,
  draft: Draft,
  declarations: readonly Syntax[],
  types: readonly Type[],
  place: Place,
): Draft {
  const { session } = reading;
  for (const declaration of declarations.toReversed()) {
    const { fileName } = declaration.getSourceFile();
    const doc = session.compiler.isStandardLibrary(fileName) ? undefined : docOf(session, declaration);
    if (!doc || (declaration.name?.text === "Int" && isOwnFile(session, fileName))) continue;
    // The comment of a generic type describes the operator, not this value.
    const isGeneric = !!declaration.typeParameters?.length;
    const isExcused = (): boolean => isGeneric || isRetyped(reading, declaration, types);
    applyDoc(reading, draft, doc, isGeneric ? "" : doc.description, doc.tags, place, isExcused);
  }
  return draft;
}
