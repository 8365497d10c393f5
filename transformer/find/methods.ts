/** The methods of a class or an object that can be tools. */
import { namedKeys } from "../../runtime/spec/merge.ts";
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { type Refusal, SPEC_VERSION } from "../../runtime/spec/spec.ts";
import type { Entity, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic, Location } from "../result.ts";
import { inWrittenOrder } from "../schema/fields.ts";
import { isCallable, isMember, memberNamed, presentMembers } from "../source/nodes.ts";
import { hasModifier, locationOf } from "../source/text.ts";
import type { ToolRequest } from "./findings.ts";
import { isMadeByUs, isToolKitClass } from "./lineage.ts";
import { firstMark, markOf, NO_MARK } from "./marks.ts";
import { signatureHolders, type Trace, trace } from "./trace.ts";
import type { Mark, WrittenOptions } from "./written-options.ts";

export interface Method {
  name: string;
  entity: Entity;
  type: Type;
  declarations: readonly Syntax[];
  declaration: Syntax;
}

function isPublicMethod(context: Context, { name, declaration }: Method): boolean {
  const kind = context.compiler.kind(declaration);
  // A function that the constructor is handed is the object's dependency, not its method.
  const isHanded =
    kind === "Parameter" ||
    (kind === "PropertyDeclaration" && !declaration.initializer && !declaration.getSourceFile().isDeclarationFile);
  return (
    !name.startsWith("_") &&
    !isHanded &&
    !kind.endsWith("Accessor") &&
    !hasModifier(declaration, "private", "protected") &&
    !isToolKitClass(context, declaration.parent)
  );
}

/** In the order written. Those from outside the package of `home` count only when `options` name them. */
export function publicMethods(context: Context, type: Type, home: Syntax, options?: WrittenOptions): Method[] {
  const named = options && namedKeys(options.values);
  const { compiler, packageOf } = context;
  const isAtHome = (file: string): boolean =>
    packageOf(file) === packageOf(home.getSourceFile().fileName) && !compiler.isStandardLibrary(file);
  const methods = compiler.propertiesOf(type).flatMap(({ entity, unnamed }): Method[] => {
    if (unnamed || !(named?.includes(entity.name) || compiler.filesOf(entity).some(isAtHome))) return [];
    const [member, other] = presentMembers(compiler, compiler.typeOf(entity));
    const declarations = member && !other && isCallable(compiler, member) ? compiler.declarationsOf(entity) : [];
    const declaration = declarations.find((each) => markOf(context, each)) ?? declarations[0];
    return declaration ? [{ name: entity.name, entity, type: member as Type, declarations, declaration }] : [];
  });
  return inWrittenOrder(
    methods.filter((method) => isPublicMethod(context, method)),
    [],
  );
}

function sourceOf({ compiler }: Context, { declaration, type }: Method): Trace {
  const source = trace(compiler, declaration);
  // A module's re-export leads nowhere by itself, but its type shows the function.
  const [original] = source.ending === "unknown" ? signatureHolders(compiler, type) : [];
  return original && compiler.kind(declaration) === "Other" ? trace(compiler, original) : source;
}

/** The method's own mark, or that of the function that it holds. */
export const markBehind = (context: Context, method: Method): Mark | undefined =>
  firstMark(context, sourceOf(context, method).holders);

/** Whether the method's own class or object already has a spec for it. */
export function hasOwnSpec(context: Context, { name, declaration }: Method, lineage: readonly Syntax[]): boolean {
  if (isMember(context.compiler, declaration) && markOf(context, declaration)) return true;
  const declaredAt = lineage.findLastIndex((each) => memberNamed(each, name));
  return lineage.some((each, at) => {
    const member = memberNamed(each, name);
    return (at <= declaredAt && markOf(context, each)) || (member && markOf(context, member));
  });
}

/** The method that a spec was made from. An override with no mark runs under the spec of what it overrides. */
export function specifiedMethod(context: Context, method: Method, lineage: readonly Syntax[]): Method {
  const members = lineage.flatMap((each) => memberNamed(each, method.name) ?? []);
  const declaration = members.find((member) => markOf(context, member) ?? markOf(context, member.parent));
  if (!declaration || method.declarations.includes(declaration)) return method;
  return { ...method, declaration, type: context.compiler.typeAt(declaration) };
}

export function methodRequest(context: Context, method: Method, kitLayers: WrittenOptions[]): ToolRequest {
  const { name, type, declaration } = method;
  const source = sourceOf(context, method);
  const mark = firstMark(context, source.holders);
  const at = declaration.name ?? declaration;
  const isNamed = kitLayers.some(({ values }) => namedKeys(values));
  return {
    method: name,
    at,
    type,
    source,
    declaration,
    mark: mark ?? NO_MARK,
    isMarkBorrowed: !firstMark(context, source.holders.slice(0, source.exact)),
    added: [],
    kitLayers,
    groups: [],
    listedAt: at,
    reports: "all",
    otherFix: mark || isNamed ? undefined : ' Or leave the method out with "exclude".',
  };
}

/** Stands for a method that `exclude` names, so that the runtime knows the name. */
export const excluded = (name: string, kit: string): Refusal => ({
  v: SPEC_VERSION,
  error: `"${name}" of "${kit}" was excluded when it was built.`,
});

/** A misspelt name in `exclude` would expose the method that it meant. */
export function unknownMethods(options: WrittenOptions, methods: readonly Method[], kit: string): Diagnostic[] {
  const names = new Set(methods.map(({ name }) => name));
  const { include = [], exclude = [] } = options.values;
  return Object.entries({ include, exclude, methods: [...options.methods.keys()] }).flatMap(([option, listed]) =>
    listed
      .filter((name) => !names.has(name))
      .map((name) => {
        const values = { option, name, kit, suggestion: didYouMean(name, names) };
        return diagnose("unknownMethod", options.places.get(option) as Location, values);
      }),
  );
}

/** A member that holds what `tool(...)` made has options that the build cannot carry over. */
export const toolInside = (
  context: Context,
  { name, type, declaration }: Method,
  kit: string,
): Diagnostic | undefined =>
  isMadeByUs(context, type)
    ? diagnose("toolInsideObject", locationOf(declaration.name ?? declaration), { name, kit })
    : undefined;
