/**
 * A function's return type as the schema of the JSON that its result becomes. The runtime sends only the `properties`
 * of a closed object, so this decides what a model may see. It never reports a fault: what it cannot describe is open.
 *
 * `forms.ts` says what JSON one type becomes, `extent.ts` how much of a large type is described, and `describe.ts`
 * writes the schema.
 */
import type { ToolSpec } from "../../../runtime/spec/spec.ts";
import type { Compiler, Entity, Signature, Type } from "../../compiler/port.ts";
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { trace } from "../../find/trace.ts";
import { isPlatformEntity } from "../../source/known-names.ts";
import { isClass, membersOf, presentMembers } from "../../source/nodes.ts";
import type { Session } from "../../source/session.ts";
import { firstWord, hasModifier } from "../../source/text.ts";
import { describeResult, type Result } from "./describe.ts";
import { formOf, typesInside } from "./forms.ts";

const ITERATOR = /^(Async)?(Generator|Iterable|IterableIterator|Iterator|IteratorObject)$/;
const STREAM = /^((Async)?(IterableIterator|IteratorObject)|AsyncIterable|ReadableStream)$/;

const isOfKind = (compiler: Compiler, type: Type, kinds: RegExp): boolean =>
  membersOf(compiler, type).every((member) => kinds.test(compiler.typeKind(member)));

/** Whether a function's own body has a `return` with a value. */
function returnsValue(compiler: Compiler, node: Syntax): boolean {
  if (compiler.kind(node) === "ReturnStatement") return !!node.expression;
  return !!node.forEachChild((child) => !child.parameters && returnsValue(compiler, child));
}

/** Whether the runtime runs a value of this type to its end, as it does a generator or a stream. */
function isDrained(compiler: Compiler, type: Type): boolean {
  const names = compiler.propertiesOf(type).map(({ entity }) => entity.name);
  const has = (symbol: string): boolean => names.some((name) => name.startsWith(`__@${symbol}`));
  return has("asyncIterator") || (has("iterator") && names.includes("next"));
}

/** What a generator of this type gives: its return value, else its yields. `undefined` if it is no known generator. */
function resultOfGenerator(compiler: Compiler, type: Type, body: Syntax | undefined): Result | undefined {
  const entity = compiler.entityOf(type);
  if (!entity || !ITERATOR.test(entity.name) || !compiler.filesOf(entity).some(compiler.isStandardLibrary)) {
    return undefined;
  }
  const [yielded, returned] = compiler.typeArgumentsOf(type) as [Type, Type?];
  if (!entity.name.endsWith("Generator") && !body?.asteriskToken) return undefined;
  // `Generator<T>` leaves its return type as `any`, so only the body tells whether there is a value.
  if (!returned || isOfKind(compiler, returned, /^(any|unknown)$/)) {
    return body && returnsValue(compiler, body) ? undefined : { values: [], yields: [yielded] };
  }
  const members = membersOf(compiler, returned);
  const values = members.filter((member) => compiler.typeKind(member) !== "undefined");
  return { values, yields: values.length < members.length ? [yielded] : [], progress: yielded };
}

/** The list that a stream or an iterator of objects becomes. One of text or bytes has nothing to cut. */
function resultOfStream(session: Session, type: Type): Result | undefined {
  const { compiler } = session;
  const entity = compiler.entityOf(type);
  if (!entity || !STREAM.test(entity.name) || !isPlatformEntity(compiler, entity)) return undefined;
  const [item] = compiler.typeArgumentsOf(type);
  const holdsMore = (member: Type): boolean => typesInside(formOf(session, member)).length > 0;
  return item && membersOf(compiler, item).some(holdsMore) ? { values: [], yields: [item], isStream: true } : undefined;
}

/** `undefined` when the result can be anything. */
function resultOf(session: Session, type: Type, body: Syntax | undefined, isWritten: boolean): Result | undefined {
  const { compiler } = session;
  const result: Result = { values: [], yields: [] };
  for (const member of membersOf(compiler, type)) {
    const isObject = isOfKind(compiler, member, /^(object|intersection)$/);
    let generated = isObject ? resultOfGenerator(compiler, member, body) : undefined;
    if (isObject && !generated && isWritten) generated = resultOfStream(session, member);
    if (isObject && !generated && isDrained(compiler, member)) return undefined;
    if (generated?.isStream) result.isStream = true;
    if (generated?.progress && generated.values.length > 0) result.progress = generated.progress;
    result.values.push(...(generated?.values ?? [member]));
    result.yields.push(...(generated?.yields ?? []));
  }
  // A union that is left whole keeps its name.
  const isWhole =
    result.yields.length === 0 && result.values.every((value, at) => value === membersOf(compiler, type)[at]);
  return isWhole ? { values: [type], yields: [] } : result;
}

/** The runtime sends nothing for a method's own instance. Only the method's declaration tells that from another one. */
function returnsThis(compiler: Compiler, method: Syntax | undefined, type: Type): boolean {
  if (!method || !isClass(compiler, method.parent) || compiler.typeKind(type) !== "object") return false;
  const entity = compiler.entityOf(type);
  if (!entity || !compiler.declarationsOf(entity).some((each) => isClass(compiler, each))) return false;
  const declared = compiler.signaturesOf(compiler.typeAt(method))[0]?.awaitedType();
  const holder = declared && compiler.typeKind(declared) === "generic" ? compiler.entityOf(declared) : undefined;
  return !!holder && compiler.declarationsOf(holder).includes(method.parent);
}

/** The signatures that the interfaces of a class, or the abstract methods of its base, give to one of its methods. */
function implementedBy(compiler: Compiler, method: Syntax | undefined): Signature[] {
  const isAbstract = (entity: Entity): boolean =>
    compiler.declarationsOf(entity).some((declaration) => hasModifier(declaration, "abstract"));
  const demandedBy = (clause: Syntax): Entity[] =>
    listOf(clause.types)
      .flatMap((base) => compiler.propertiesOf(compiler.typeAt(base)))
      .map(({ entity }) => entity)
      .filter((entity) => entity.name === method?.name?.text)
      .filter((entity) => firstWord(clause) === "implements" || isAbstract(entity));
  return listOf(method?.parent.heritageClauses)
    .flatMap(demandedBy)
    .flatMap((entity) => presentMembers(compiler, compiler.typeOf(entity)))
    .map((type) => compiler.signaturesOf(type))
    .flatMap((signatures) => (signatures.length === 1 ? signatures : []));
}

/** The signatures of the functions that a call, such as `retried(logged(fn))`, is given. */
function wrappedBy(compiler: Compiler, call: Syntax | undefined): Signature[] {
  return listOf(call?.arguments).flatMap((argument) => {
    const { ending, end } = trace(compiler, argument);
    if (ending === "call") return end === argument ? wrappedBy(compiler, end) : [];
    return ending === "function" ? compiler.signaturesOf(compiler.typeAt(argument)) : [];
  });
}

/**
 * The `returns` or `void` of a spec. `own` is the function's signature, and `declared` that of the variable or
 * property that holds it. A written type wins over an inferred one, and the holder's over the function's. `maker` is
 * the call that made the function, if one did: a wrapper that passes a result on keeps the type written for it.
 */
export function readReturns(
  session: Session,
  own: Signature,
  declared?: Signature,
  maker?: Syntax,
): Pick<ToolSpec, "returns" | "yields" | "void"> {
  const { compiler } = session;
  const saysMuch = (signature: Signature | undefined): boolean =>
    !!signature?.isReturnWritten && !isOfKind(compiler, signature.awaitedType(), /^(any|unknown|undefined|anyObject)$/);
  const isPassedOn = (signature: Signature): boolean =>
    saysMuch(signature) && signature.awaitedType() === own.awaitedType();
  const written =
    [declared, own].find(saysMuch) ??
    implementedBy(compiler, own.declaration).find(saysMuch) ??
    wrappedBy(compiler, maker).find(isPassedOn);
  const type = (written ?? own).awaitedType();
  if (isOfKind(compiler, type, /^undefined$/) || returnsThis(compiler, own.declaration, type)) return { void: true };
  const result = resultOf(session, type, own.declaration, !!written);
  const returns = result && describeResult(session, result, !!written);
  if (!returns) return {};
  if (!result.progress) return { returns };
  const yields = describeResult(session, { values: [result.progress], yields: [] }, !!written);
  return { returns, yields: yields ?? { schema: {} } };
}
