/** What JSON a value of one type becomes, one level deep. This follows `runtime/results/json.ts`. */
import type { Compiler, TupleElement, Type } from "../../compiler/port.ts";
import type { Syntax } from "../../compiler/syntax.ts";
import { isPlatformEntity } from "../../source/known-names.ts";
import { isCallable, isClass, membersOf, partsOf } from "../../source/nodes.ts";
import type { Session } from "../../source/session.ts";
import type { Draft } from "../draft.ts";
import { arrayItemsOf, type Field, fieldsOf, isAccessor, isMark, isPrivate } from "../fields.ts";
import { primitiveBehind } from "../intersections.ts";

export type Form =
  /** A schema with nothing inside it. `{}` is any value. */
  | { is: "leaf"; draft: Draft }
  /** Left out of an object, and `null` elsewhere. */
  | { is: "absent" }
  /** An `Error` or a `Blob`: a text inside a value, but it may be sent in other ways. */
  | { is: "opaque" }
  | { is: "list"; items: Type }
  | { is: "tuple"; elements: readonly TupleElement[] }
  | { is: "map"; keys: Type; values: Type }
  | { is: "object"; fields: Field[]; others: Type[]; isInstance: boolean; hasSecrets: boolean };

const leaf = (draft: Draft): Form => ({ is: "leaf", draft });

const ANYTHING = leaf({});
const BYTES = leaf({ type: "string", contentEncoding: "base64" });

const PLATFORM_FORMS = new Map<string, Form>([
  ["Date", leaf({ type: "string", format: "date-time" })],
  ["URL", leaf({ type: "string" })],
  ["RegExp", leaf({ type: "string" })],
  ["Uint8Array", BYTES],
  ["Buffer", BYTES],
  ["ArrayBuffer", BYTES],
  ["Blob", { is: "opaque" }],
  ["File", { is: "opaque" }],
]);

function primitiveForm(compiler: Compiler, type: Type): Form {
  const kind = compiler.typeKind(type);
  switch (kind) {
    case "literal": {
      const value = compiler.literalOf(type);
      if (typeof value === "bigint") return leaf({ type: "string", const: String(value) });
      return leaf({ type: typeof value as "string" | "number" | "boolean", const: value });
    }
    case "string":
    case "template":
    case "casing":
    case "bigint":
      return leaf({ type: "string" });
    case "number":
    case "computedEnum":
      return leaf({ type: "number" });
    case "null":
      return leaf({ type: "null" });
    case "undefined":
    case "symbol":
    case "never":
      return { is: "absent" };
    default:
      return ANYTHING;
  }
}

function platformForm({ compiler }: Session, type: Type): Form | undefined {
  const entity = compiler.entityOf(type);
  if (!entity || entity.name.startsWith("__") || !isPlatformEntity(compiler, entity)) return undefined;
  const [first, second] = compiler.typeArgumentsOf(type) as [Type, Type];
  if (/^(Readonly)?(Array|Set|Iterable)$/.test(entity.name)) return { is: "list", items: first };
  if (/^(Readonly)?Map$/.test(entity.name)) return { is: "map", keys: first, values: second };
  return PLATFORM_FORMS.get(entity.name);
}

/** A spread or a mapped type keeps the declarations of a class's members, and at run time its private ones too. */
function isClassMember(compiler: Compiler, declaration: Syntax): boolean {
  const { parent } = declaration;
  return isClass(compiler, compiler.kind(parent) === "Constructor" ? parent.parent : parent);
}

function objectForm(session: Session, type: Type): Form {
  const { compiler } = session;
  if (isCallable(compiler, type)) return { is: "absent" };
  const all = fieldsOf(compiler, type);
  const inherits = (name: string): boolean =>
    all.some(({ entity }) => entity.name === name && isPlatformEntity(compiler, entity));
  if (inherits("stack") || inherits("arrayBuffer")) return { is: "opaque" };
  const primitive = primitiveBehind(compiler, type);
  if (primitive) return primitive === "none" ? ANYTHING : primitiveForm(compiler, primitive);
  const items = arrayItemsOf(compiler, type);
  if (items) return { is: "list", items };
  const isToJson = ({ entity, type }: Field): boolean =>
    entity.name === "toJSON" && membersOf(compiler, type).some((member) => isCallable(compiler, member));
  // A subclass of `Map`, a typed array or a promise is written by rules of its own.
  if (all.some(isToJson) || ["forEach", "then", "next"].some(inherits)) return ANYTHING;

  const others = compiler.indexesOf(type).map(({ value }) => value);
  if (all.length === 0 && others.length === 0 && !isInstanceType(compiler, type)) return ANYTHING;
  const isOfClass = ({ declarations }: Field): boolean => declarations.some((each) => isClassMember(compiler, each));
  const isData = (field: Field): boolean =>
    !isMark(compiler, field, type) &&
    !isPrivate(compiler, field) &&
    !field.declarations.some((each) => compiler.kind(each).startsWith("Method")) &&
    !(isAccessor(compiler, field) && isOfClass(field));
  return {
    is: "object",
    fields: all.filter(isData),
    others,
    isInstance: all.some(isOfClass) || isInstanceType(compiler, type),
    hasSecrets: all.some((field) => isPrivate(compiler, field)),
  };
}

function isInstanceType(compiler: Compiler, type: Type): boolean {
  const entity = compiler.entityOf(type);
  return !!entity && compiler.declarationsOf(entity).some((each) => isClass(compiler, each));
}

/** `type` is no union. */
export function formOf(session: Session, type: Type): Form {
  const { compiler } = session;
  const parts = partsOf(compiler, type).filter((part) => part === type || compiler.typeKind(part) !== "anyObject");
  const primitive = parts.find((part) => !/^(object|tuple)$/.test(compiler.typeKind(part)));
  if (primitive) return primitiveForm(compiler, primitive);
  const tuple = parts.find((part) => compiler.typeKind(part) === "tuple");
  if (tuple) return { is: "tuple", elements: compiler.elementsOf(tuple) };
  return parts.map((part) => platformForm(session, part)).find(Boolean) ?? objectForm(session, type);
}

/** The types directly inside a form. */
export function typesInside(form: Form): Type[] {
  switch (form.is) {
    case "list":
      return [form.items];
    case "tuple":
      return form.elements.map(({ type }) => type);
    case "map":
      return [form.keys, form.values];
    case "object":
      return [...form.fields.map(({ type }) => type), ...form.others];
    default:
      return [];
  }
}

/** The members of `types`, each once. */
export const membersOfAll = (compiler: Compiler, types: readonly Type[]): Type[] => [
  ...new Set(types.flatMap((type) => membersOf(compiler, type))),
];
