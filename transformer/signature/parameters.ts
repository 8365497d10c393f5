/** A signature's parameters, as the model and the runtime see them. */
import type { ParameterSource } from "../../runtime/spec/spec.ts";
import type { Compiler, Signature, Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { type Context, isForeignNode } from "../context.ts";
import { isOwn, platformName } from "../source/known-names.ts";
import { allowsUndefined, isObjectType, partsOf, presentMembers } from "../source/nodes.ts";
import type { Session } from "../source/session.ts";

export interface Parameter {
  /** Absent when it is destructured. */
  name: string | undefined;
  type: Type;
  declaration: Syntax | undefined;
  /** The annotation, here or on the function type that this function implements. */
  written: Syntax | undefined;
  optional: boolean;
  rest: boolean;
  /** The tag that hides it from the model. */
  hiddenBy?: string | undefined;
  /** Set when another package declares it. */
  isForeign: boolean;
  inject: Extract<ParameterSource, { inject: string }>["inject"] | undefined;
}

/** The property of a `ToolContext`, also of one that has been extended or picked from. */
function contextProperty(session: Session, type: Type, names: RegExp): Type | undefined {
  const { compiler } = session;
  const [only, other] = presentMembers(compiler, type);
  if (!only || other || !isObjectType(compiler, only) || platformName(session, only)) return undefined;
  const property = compiler.propertiesOf(only).find(({ entity }) => names.test(entity.name) && isOwn(session, entity));
  return property && compiler.typeOf(property.entity);
}

function injected(session: Session, type: Type): Parameter["inject"] {
  const [only, other] = presentMembers(session.compiler, type);
  if (only && !other && platformName(session, only) === "AbortSignal") return "signal";
  return contextProperty(session, type, /^(deps|signal|callId|runId)$/) && "context";
}

const declaredParameters = (declaration: Syntax | undefined): Syntax[] =>
  listOf(declaration?.parameters).filter(({ name }) => name?.text !== "this");

function fromDeclaration(
  compiler: Compiler,
  declaration: Syntax | undefined,
  name: string,
  type: Type,
): Omit<Parameter, "inject" | "isForeign"> {
  const isNamed = !declaration || compiler.kind(declaration.name) === "Identifier";
  return {
    name: isNamed ? (declaration?.name?.text ?? name) : undefined,
    type,
    declaration,
    written: compiler.annotationsOf(declaration)?.type,
    optional:
      !!(compiler.annotationsOf(declaration)?.questionToken || declaration?.initializer) ||
      allowsUndefined(compiler, type),
    rest: !!declaration?.dotDotDotToken,
  };
}

/** `implemented` is the declared type of the variable that holds the function. */
export function parametersOf(context: Context, signature: Signature, implemented?: Signature): Parameter[] {
  const { compiler } = context;
  const declared = declaredParameters(signature.declaration);
  const annotated = declaredParameters(implemented?.declaration);
  const isAsDeclared = declared.length === signature.parameters.length;
  return signature.parameters
    .flatMap(({ entity, type }, index) => {
      const declaration = isAsDeclared ? declared[index] : compiler.declarationsOf(entity)[0];
      const parameter = fromDeclaration(compiler, declaration, entity.name, type);
      parameter.written ??= compiler.annotationsOf(annotated[index])?.type;
      // `(...args: Parameters<typeof fn>)` is how wrappers and `bind` pass on a parameter list.
      const elements = parameter.rest && compiler.typeKind(type) === "tuple" ? compiler.elementsOf(type) : undefined;
      if (!elements?.every(({ label, arity }) => label && arity !== "rest")) return [parameter];
      return elements.map((element) => fromDeclaration(compiler, element.label, "", element.type));
    })
    .map((parameter) => ({
      ...parameter,
      isForeign: isForeignNode(context, parameter.declaration ?? signature.declaration),
      inject: injected(context, parameter.type),
    }));
}

/** The types of `deps` that a function needs a run to supply. */
export function depsOf(session: Session, parameters: readonly Pick<Parameter, "type">[]): Type[] {
  const { compiler } = session;
  return parameters
    .flatMap(({ type }) => contextProperty(session, type, /^deps$/) ?? [])
    .filter((deps) => !/^(unknown|any|generic)$/.test(compiler.typeKind(deps)));
}

/** The names of the properties that a parameter's objects declare, or its constraint's, in a fixed order. */
export const propertyNames = (compiler: Compiler, { type }: Parameter): string[] =>
  presentMembers(compiler, type)
    .flatMap((member) => {
      const isGeneric = partsOf(compiler, member).some((part) => compiler.typeKind(part) === "generic");
      return isGeneric ? presentMembers(compiler, compiler.constraintOf(member)) : [member];
    })
    .filter((member) => isObjectType(compiler, member))
    .flatMap((member) => compiler.propertiesOf(member).map(({ entity }) => entity.name))
    .sort();
