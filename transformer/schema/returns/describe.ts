/** Writes the schema of a result. It promises only what the compiler enforces, as clients check results against it. */
import type { Returns } from "../../../runtime/spec/spec.ts";
import { docOf } from "../../comments/attached.ts";
import type { Compiler, Entity, Type } from "../../compiler/port.ts";
import { compare, membersOf, partsOf } from "../../source/nodes.ts";
import { isInstalled } from "../../source/packages.ts";
import type { Session } from "../../source/session.ts";
import { withDefinitions } from "../definitions.ts";
import { type Draft, finish, freeName, isAnything, NAME, reference } from "../draft.ts";
import { type Field, inWrittenOrder, isAccessor } from "../fields.ts";
import { byContent, unionOf } from "../unions.ts";
import { type Extent, extentOf } from "./extent.ts";
import { type Form, membersOfAll } from "./forms.ts";

/** A call gives one of `values`, or a list of `yields` if there are any. */
export interface Result {
  values: Type[];
  yields: Type[];
  /** Set when the list comes from a stream, so that it may end in a notice that there is more. */
  isStream?: true;
  /** What a generator yields on its way to a return value. */
  progress?: Type;
}

interface Describing extends Extent {
  readonly session: Session;
  readonly isWritten: boolean;
  readonly drafts: Map<Type, Draft>;
  /** The types being described, each with its name once it is found inside itself. */
  readonly open: Map<Type, string | undefined>;
  readonly definitions: Map<string, Draft>;
}

/** A union of more literals than this is described by their type. */
const MAX_LITERALS = 50;

/** Packages write pages about one property. */
const FIRST_SENTENCE = /^.*?(?:\.(?=\s+[A-Z])|$)/m;

/** The name of a type's own declaration. One with type parameters would give one name to many schemas. */
function nameOf(compiler: Compiler, type: Type): string | undefined {
  const isOwnName = (entity: Entity | undefined): boolean =>
    !!entity &&
    !entity.name.startsWith("__") &&
    entity.name !== "default" &&
    !compiler.filesOf(entity).some(compiler.isStandardLibrary) &&
    compiler.declarationsOf(entity).every((each) => !each.typeParameters);
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  return [compiler.aliasOf(type), entity].find(isOwnName)?.name;
}

/** Orders a union's members before they are described, so that definitions get the same names on every compiler. */
function sortKey({ session: { compiler }, forms }: Describing, type: Type): string {
  const form = forms.get(type) as Form;
  if (form.is !== "object") return form.is;
  const tagOf = ({ type }: Field): string =>
    compiler.typeKind(type) === "literal" ? `${compiler.literalOf(type)}` : "";
  return `object ${nameOf(compiler, type)} ${form.fields.map((field) => `${field.entity.name}:${tagOf(field)}`).sort()}`;
}

/** Drops literals that another member covers or that are too many. */
function withFewLiterals(drafts: Draft[]): Draft[] {
  const isPlain = (draft: Draft): boolean => Object.keys(draft).length === 1;
  const covered = new Set(drafts.filter(isPlain).map(({ type }) => type));
  const isTooMany = drafts.filter((draft) => draft.const !== undefined).length > MAX_LITERALS;
  return drafts.map((draft) =>
    draft.const !== undefined && (isTooMany || covered.has(draft.type)) ? { type: draft.type } : draft,
  );
}

/**
 * The schema of a value of any of `types`, or `undefined` if it is always absent. `absent` stands in for an absent
 * value where that is written, and `extra` are more members of the union.
 */
function describeUnion(
  state: Describing,
  types: readonly Type[],
  absent?: Draft,
  extra: Draft[] = [],
): Draft | undefined {
  const { compiler } = state.session;
  const members = membersOfAll(compiler, types).filter((type) => compiler.typeKind(type) !== "never");
  const keys = new Map(members.length > 1 ? members.map((type) => [type, sortKey(state, type)]) : []);
  members.sort((a, b) => compare(keys.get(a) ?? "", keys.get(b) ?? ""));
  // An open member would let all of the others pass uncut.
  const hasHolder = members.some((type) => !/^(leaf|absent|opaque)$/.test((state.forms.get(type) as Form).is));
  const drafts = members.flatMap((type): Draft[] => {
    const form = state.forms.get(type) as Form;
    if (form.is === "absent") return absent ? [absent] : [];
    if (form.is === "opaque") return [hasHolder ? { type: "string" } : {}];
    const draft = form.is === "leaf" ? form.draft : describeOnce(state, type, form);
    return draft.anyOf ?? [draft];
  });
  drafts.push(...extra);
  if (drafts.length === 0) return undefined;
  if (drafts.some(isAnything)) return {};
  const draft = { ...unionOf(withFewLiterals(drafts).sort(byContent)) };
  const [only, other] = types;
  const name = only && !other && compiler.typeKind(only) === "union" && nameOf(compiler, only);
  if (name) draft[NAME] = name;
  return draft;
}

const NULL: Draft = { type: "null" };

function describeList(state: Describing, items: readonly Type[], extra: Draft[] = []): Draft {
  const draft = describeUnion(state, items, NULL, extra);
  return { type: "array", items: draft && !isAnything(draft) ? draft : undefined };
}

function describeTuple(state: Describing, { elements }: Form & { is: "tuple" }): Draft {
  const types = elements.map(({ type }) => type);
  if (elements.length === 0 || elements.some(({ arity }) => arity !== "required")) return describeList(state, types);
  const prefixItems = types.map((type) => describeUnion(state, [type], NULL) ?? {});
  return { type: "array", prefixItems, minItems: types.length, maxItems: types.length };
}

function describeRecord(state: Describing, values: readonly Type[]): Draft {
  const draft = describeUnion(state, values);
  return { type: "object", additionalProperties: draft && !isAnything(draft) ? draft : undefined };
}

/** A map is an object while all of its keys are strings, as they are when it is empty, and else a list of pairs. */
function describeMap(state: Describing, { keys, values }: Form & { is: "map" }): Draft {
  const { compiler } = state.session;
  const record = describeRecord(state, [values]);
  const prefixItems = [keys, values].map((type) => describeUnion(state, [type], NULL) ?? {});
  const isText = (key: Type): boolean =>
    partsOf(compiler, key).some(
      (part) =>
        /^(string|template|casing)$/.test(compiler.typeKind(part)) ||
        (compiler.typeKind(part) === "literal" && typeof compiler.literalOf(part) === "string"),
    );
  if (membersOf(compiler, keys).every(isText)) return record;
  return { anyOf: [{ type: "array", items: { type: "array", prefixItems, minItems: 2, maxItems: 2 } }, record] };
}

function describeField(state: Describing, field: Field): { draft: Draft; isRequired: boolean } | undefined {
  const { session, forms } = state;
  const { compiler } = session;
  const draft = describeUnion(state, [field.type]);
  if (!draft) return undefined;
  const isOpen = isAnything(draft);
  const [declaration] = field.declarations;
  const fileName = declaration?.getSourceFile().fileName ?? "";
  const isForeign = isInstalled(fileName);
  const text = declaration && !compiler.isStandardLibrary(fileName) && docOf(session, declaration)?.description;
  if (text) draft.description = isForeign ? FIRST_SENTENCE.exec(text)?.[0] : text;
  const mayBeAbsent = membersOf(compiler, field.type).some((member) => forms.get(member)?.is === "absent");
  // No compiler checks a package's types against what its service sends.
  const isUnsure = isForeign || isOpen || isAccessor(compiler, field);
  return { draft, isRequired: !field.optional && !mayBeAbsent && !isUnsure };
}

function describeObject(state: Describing, form: Form & { is: "object" }): Draft {
  const properties: [string, Draft][] = [];
  const required: string[] = [];
  for (const field of inWrittenOrder(form.fields, [])) {
    const described = describeField(state, field);
    if (described) properties.push([field.entity.name, described.draft]);
    if (described?.isRequired) required.push(field.entity.name);
  }
  const isNever = (type: Type): boolean => state.session.compiler.typeKind(type) === "never";
  const hasOthers = !form.others.every(isNever) && !form.hasSecrets;
  const draft: Draft = hasOthers ? describeRecord(state, form.others) : { type: "object" };
  if (properties.length > 0 || !hasOthers) draft.properties = Object.fromEntries(properties);
  if (required.length > 0) draft.required = required;
  if (!hasOthers && (state.isWritten || form.isInstance)) draft.additionalProperties = false;
  return draft;
}

function describeHolder(state: Describing, type: Type, form: Form): Draft {
  if (!state.described.has(type)) return form.is === "map" ? {} : { type: form.is === "object" ? "object" : "array" };
  if (form.is === "list") return describeList(state, [form.items]);
  if (form.is === "tuple") return describeTuple(state, form);
  return form.is === "map" ? describeMap(state, form) : describeObject(state, form as Form & { is: "object" });
}

function describeOnce(state: Describing, type: Type, form: Form): Draft {
  const { drafts, open, definitions } = state;
  const known = drafts.get(type);
  if (known) return known;
  const name = nameOf(state.session.compiler, type);
  if (open.has(type)) {
    // In `Node[]`, it is `Node` that a reader expects to find defined.
    const items = form.is === "list" && state.forms.get(form.items);
    if (items && items.is === "object") return describeHolder(state, type, form);
    const defined = open.get(type) ?? freeName(definitions, name);
    open.set(type, defined);
    definitions.set(defined, {});
    return reference(defined);
  }
  open.set(type, undefined);
  let draft = describeHolder(state, type, form);
  if (name) draft[NAME] = name;
  const defined = open.get(type);
  open.delete(type);
  if (defined) {
    definitions.set(defined, draft);
    draft = reference(defined);
  }
  drafts.set(type, draft);
  return draft;
}

/** `undefined` if the schema would allow any value. The objects of a type that `isWritten` are closed. */
export function describeResult(session: Session, result: Result, isWritten: boolean): Returns | undefined {
  const { values, yields, isStream } = result;
  const extent = extentOf(session, [...values, ...yields]);
  const state: Describing = {
    ...extent,
    session,
    isWritten,
    drafts: new Map(),
    open: new Map(),
    definitions: new Map(),
  };
  const notice: Draft[] = isStream ? [{ type: "string" }] : [];
  const root = describeUnion(state, values, NULL, yields.length > 0 ? [describeList(state, yields, notice)] : []);
  if (!root || isAnything(root)) return undefined;
  return finish(withDefinitions(root, state.definitions));
}
