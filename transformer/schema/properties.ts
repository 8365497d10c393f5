/** One property of an object: whether the model is offered it, its schema, and the comments that describe it. */

import { docOf } from "../comments/attached.ts";
import type { Doc, DocTag } from "../comments/doc-comment.ts";
import { documentedAncestor } from "../comments/inherited.ts";
import type { Compiler, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { literalAt } from "../source/literals.ts";
import { allowsUndefined, isCallable, presentMembers } from "../source/nodes.ts";
import { HOLDS_TRANSPORT, holdsTransport, reasonToHide } from "./credentials.ts";
import { type Draft, FIELD } from "./draft.ts";
import { type Field, isAccessor, isPrivate } from "./fields.ts";
import { markHidden } from "./hidden.ts";
import { attempt, hasNoValue, leaveOut } from "./narrowing.ts";
import { applyFilter, type PathFilter, type PathOption } from "./paths.ts";
import { below, isForeignNode, type Place, type Reading, refuse } from "./reading.ts";
import { applyDoc, hidingTag, isRetyped } from "./tags.ts";
import { type Hint, intersect } from "./written/hints.ts";

/** What the written type says of a property. */
export interface Written {
  hint(): Hint;
  /** For a property that a mapped type made: the declarations of the one that it was made from. */
  origins(): readonly Syntax[];
}

interface Comment {
  declaration: Syntax;
  doc: Doc;
  text: string;
  tags: readonly DocTag[];
}

export const SKIPPED: Record<PathOption, string> = {
  pick: "pick does not name it",
  omit: "omit names it",
  fixed: "fixed supplies it",
};

/** What makes an object more than data, if this property does. */
export function behaviourOf(compiler: Compiler, field: Field): string | undefined {
  const { entity, type, declarations } = field;
  const [declaration] = declarations;
  if (declarations.every((each) => compiler.kind(each) === "PropertySignature")) return undefined;
  const method = declarations.find((each) => compiler.kind(each).startsWith("Method"));
  if (method && isCallable(compiler, presentMembers(compiler, type)[0] ?? type)) {
    return `the method ${method.name?.getText()}`;
  }
  if (isAccessor(compiler, field)) return `the accessor ${entity.name}`;
  return isPrivate(compiler, field) ? `the private member ${declaration?.name?.text}` : undefined;
}

/** A property that a mapped type made has no declaration, and belongs to whoever wrote the place of its holder. */
export const isForeignField = (reading: Reading, { declarations }: Field, holder: Place): boolean =>
  declarations.length > 0 ? declarations.every((each) => isForeignNode(reading, each)) : !!holder.isForeign;

export const isOptional = (compiler: Compiler, field: Field): boolean =>
  field.optional || allowsUndefined(compiler, field.type);

/** The weakest first: an ancestor's, a constructor's `@param`, and those of the declarations themselves. */
function commentsOf({ session }: Reading, declarations: readonly Syntax[]): Comment[] {
  const [first] = declarations;
  const inherited = first && !docOf(session, first) && documentedAncestor(session, first);
  const comments: Comment[] = [];
  for (const declaration of inherited ? [inherited, ...declarations] : declarations) {
    const outer = session.compiler.kind(declaration) === "Parameter" ? docOf(session, declaration.parent) : undefined;
    const entry = outer?.parameters.find(({ name }) => name === declaration.name?.text);
    if (outer && entry) comments.push({ declaration, doc: outer, text: entry.text, tags: entry.tags });
    const doc = docOf(session, declaration);
    if (doc) comments.push({ declaration, doc, text: doc.description, tags: doc.tags });
  }
  return comments;
}

function placeOf(
  reading: Reading,
  field: Field,
  declaration: Syntax | undefined,
  holder: Place,
  filter?: PathFilter,
): Place {
  const { compiler } = reading.session;
  const place = below(holder, `.${field.entity.name}`);
  place.filter = filter;
  place.isForeign = isForeignField(reading, field, holder);
  if (declaration?.name && !isForeignNode(reading, declaration)) place.at = declaration.name;
  if (compiler.annotationsOf(declaration)?.type) place.inferred = false;
  else if (/^(Parameter|Property(Signature|Declaration))$/.test(compiler.kind(declaration))) place.inferred = true;
  if (holder.optionalPath !== undefined && isOptional(compiler, field)) place.optionalPath = place.path;
  return place;
}

function readValue(reading: Reading, field: Field, hint: Hint, comments: readonly Comment[], place: Place): Draft {
  const { compiler } = reading.session;
  const behaviour = field.optional && behaviourOf(compiler, field);
  if (behaviour) return refuse(reading, "unsupportedType", place, { what: behaviour });
  if (field.hasConflict) return refuse(reading, "indexConflict", place, {});
  const draft = reading.readType(field.type, hint, place, field.members);
  draft[FIELD] = { at: place.at, described: false, isForeign: place.isForeign };
  const types: Type[] = [field.type];
  for (const { declaration, doc, text, tags } of comments) {
    applyDoc(reading, draft, doc, text, tags, place, () => isRetyped(reading, declaration, types));
  }
  const [declaration] = field.declarations;
  if (field.optional && compiler.kind(declaration) === "Parameter" && declaration?.initializer) {
    draft.default ??= literalAt(compiler, declaration.initializer);
  }
  return draft;
}

/** The schema of a property of the object at `holder`, or `undefined` if it is left out. */
export function readProperty(reading: Reading, field: Field, written: Written, holder: Place): Draft | undefined {
  const { compiler } = reading.session;
  const { name } = field.entity;
  const declarations = (field.declarations.length > 0 ? field.declarations : written.origins()).filter(
    (each) => !compiler.isStandardLibrary(each.getSourceFile().fileName),
  );
  const { skippedBy, isNamed, isPicked, filter } = applyFilter(holder.filter, name, field.type);
  const place = placeOf(reading, field, declarations[0], holder, filter);
  const skip = (reason: string): undefined => void reading.leftOut.push({ path: place.path, reason });
  const isRequired = !isOptional(compiler, field);
  if (skippedBy) {
    if (isRequired && skippedBy !== "fixed") refuse(reading, "requiredLeftOut", place, { option: skippedBy });
    return skip(SKIPPED[skippedBy]);
  }

  const comments = commentsOf(reading, declarations);
  const read = (): Draft => {
    let hint = written.hint();
    if (hint.length === 0 && field.declarations.length > 0) {
      hint = declarations.reduce(
        (all: Hint, each) => intersect(all, reading.unfold(compiler.annotationsOf(each)?.type), true),
        [],
      );
    }
    return readValue(reading, field, hint, comments, place);
  };
  const isTransport = place.isForeign && holdsTransport(compiler, field);
  if (isTransport) place.avoid = reasonToHide;
  if (isRequired || isPicked) return read();
  const danger = place.isForeign && (holder.avoid?.(name) ?? (isTransport && HOLDS_TRANSPORT));
  if (danger) skip(danger);
  // A path of `fixed` may lead through what the model is not offered.
  if (isNamed) return danger ? markHidden(read()) : read();
  if (danger) return undefined;
  const tag = hidingTag(comments.flatMap(({ tags }) => tags));
  if (tag) return skip(`it is marked @${tag}`);

  const { draft, causes } = attempt(reading, read);
  if (!causes[0]) return draft;
  if (causes.every(hasNoValue)) return undefined;
  if (place.isForeign) leaveOut(reading, place, "it", causes[0]);
  else reading.unsendable.push(...causes);
  return place.isForeign ? undefined : draft;
}
