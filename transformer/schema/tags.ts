/** Puts what a comment says on a schema. */
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { DocTag } from "../docs/doc-comment.ts";
import { type Doc, docOf, within } from "../source/comments.ts";
import { isOwnFile } from "../source/known-names.ts";
import { isInstalled } from "../source/packages.ts";
import { CONSTRAINTS, hasRoom, parseValue } from "./constraints.ts";
import { type Draft, FIELD, isAnything } from "./draft.ts";
import { hasFaults, type Place, type Reading } from "./reading.ts";
import { resolve } from "./recursion.ts";

/** Applies a tag, or says what is wrong with it. */
function applyTag(reading: Reading, draft: Draft, { name, text }: DocTag): string | undefined {
  if (name === "default" || name === "example") {
    const value = parseValue(draft, text);
    // `@example` often shows code, which is no fault.
    if (value === undefined) return name === "default" ? "its value is not of this type" : undefined;
    if (name === "default") draft.default = value;
    else draft.examples = [...(draft.examples ?? []), value];
    return undefined;
  }
  const constraint = Object.hasOwn(CONSTRAINTS, name) ? CONSTRAINTS[name] : undefined;
  if (!constraint) return undefined;
  const value = constraint.parse(text);
  if (value === undefined) return `it takes ${constraint.takes}`;
  const definition = resolve(reading, draft);
  if (definition !== draft && !isAnything(definition)) {
    // The tag holds for this use alone, so this use gets its own copy of the definition's first level.
    Object.assign(draft, { ...definition, ...draft, $ref: undefined });
  }
  if (draft.anyOf) draft.anyOf = draft.anyOf.map((each) => ({ ...each }));
  const targets = (draft.anyOf ?? [draft]).filter(constraint.fits);
  if (targets.length === 0) return `it fits only ${constraint.fitsWhat}`;
  const holds = targets.map((target) => constraint.apply(target, value as never) !== false && hasRoom(target));
  return holds.includes(false) ? "it contradicts the type or another tag" : undefined;
}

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
  // A type that was refused has no schema for tags to fit.
  if (hasFaults(reading) && !draft.type && !draft.anyOf) return;
  for (const tag of tags) {
    const why = applyTag(reading, draft, tag);
    if (!why || isInstalled(doc.at.fileName) || isExcused?.()) continue;
    const values = { tag: tag.name, tool: reading.tool, path: path || "the root", why };
    reading.faults.push(diagnose("badTag", within(doc, tag), values));
  }
}

/** Applies the comments of the aliases and interfaces that a type was written with. The outermost description wins. */
export function applyAliases(reading: Reading, draft: Draft, declarations: readonly Syntax[], place: Place): Draft {
  const { session } = reading;
  for (const declaration of declarations.toReversed()) {
    const { fileName } = declaration.getSourceFile();
    const doc = session.compiler.isStandardLibrary(fileName) ? undefined : docOf(session, declaration);
    if (!doc || (declaration.name?.text === "Int" && isOwnFile(session, fileName))) continue;
    // The comment of a generic type describes the operator, not this value.
    const isGeneric = !!declaration.typeParameters?.length;
    applyDoc(reading, draft, doc, isGeneric ? "" : doc.description, doc.tags, place, () => isGeneric);
  }
  return draft;
}
