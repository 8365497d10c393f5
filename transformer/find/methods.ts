/** The methods of a class or an object that can be tools. */
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { compileGuarded } from "../check/lost-pause.ts";
import type { Entity, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { inWrittenOrder } from "../schema/fields.ts";
import { type Compiled, withFault } from "../signature/compile-tool.ts";
import { isCallable, presentMembers } from "../source/nodes.ts";
import { hasModifier, locationOf } from "../source/text.ts";
import { isMadeByUs, isToolKitClass } from "./lineage.ts";
import { firstMark, type Mark, markOf } from "./marks.ts";
import { signatureHolders, type Trace, trace } from "./trace.ts";
import { NO_OPTIONS, type WrittenOptions } from "./written-options.ts";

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

/** In the order written. Those from outside the package of `home` count only when `include` names them. */
export function publicMethods(context: Context, type: Type, home: Syntax, include?: readonly string[]): Method[] {
  const { compiler, packageOf } = context;
  const isAtHome = (file: string): boolean =>
    packageOf(file) === packageOf(home.getSourceFile().fileName) && !compiler.isStandardLibrary(file);
  const methods = compiler.propertiesOf(type).flatMap(({ entity, unnamed }): Method[] => {
    if (unnamed || !(include?.includes(entity.name) || compiler.filesOf(entity).some(isAtHome))) return [];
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

const OFFER = ' Or leave the method out with "exclude".';

export function compileMethod(context: Context, method: Method, kit: string, defaults: WrittenOptions): Compiled {
  const { name, type, declaration } = method;
  const source = sourceOf(context, method);
  const mark = firstMark(context, source.holders);
  const { tag = NO_OPTIONS, options = NO_OPTIONS } = mark ?? {};
  const at = declaration.name ?? declaration;
  const own = firstMark(context, source.holders.slice(0, source.exact))?.options ?? NO_OPTIONS;
  const compiled = compileGuarded(context, { method: name, at, type, source, tag, options, defaults }, own);
  if (isMadeByUs(context, type)) {
    return withFault({ ...compiled, faults: [] }, diagnose("toolInsideObject", locationOf(at), { name, kit }));
  }
  const offer = (fault: Diagnostic): Diagnostic =>
    fault.severity === "error" ? { ...fault, message: fault.message + OFFER } : fault;
  return mark ? compiled : { ...compiled, faults: compiled.faults.map(offer) };
}

export const namesIn = ({ values }: WrittenOptions, option: "include" | "exclude"): string[] | undefined =>
  Array.isArray(values[option]) ? (values[option] as string[]) : undefined;

export const isSelected = (options: WrittenOptions, name: string): boolean =>
  (namesIn(options, "include")?.includes(name) ?? true) && !namesIn(options, "exclude")?.includes(name);

/** A misspelt name in `exclude` would expose the method that it meant. */
export function unknownMethods(options: WrittenOptions, methods: readonly Method[], kit: string): Diagnostic[] {
  const names = new Set(methods.map(({ name }) => name));
  return (["include", "exclude"] as const).flatMap((option) => {
    const at = options.places.get(option);
    const unknown = namesIn(options, option)?.filter((name) => !names.has(name)) ?? [];
    return at
      ? unknown.map((name) => diagnose("unknownMethod", at, { option, name, kit, suggestion: didYouMean(name, names) }))
      : [];
  });
}
