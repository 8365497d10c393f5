/** An instance or an object written in `tool(...)` or in a tool list. */
import { type KitSpec, type Refusal, SPEC_VERSION } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { TOOL_FAULTS } from "../diagnostics/tool-faults.ts";
import { isClass } from "../source/nodes.ts";
import { excerpt, locationOf } from "../source/text.ts";
import { accept, firstError, refusal } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { hasOwnSpec, leftOut } from "./kits.ts";
import { lineageOf } from "./lineage.ts";
import { markOf } from "./marks.ts";
import { compileMethod, isSelected, markBehind, namesIn, publicMethods, unknownMethods } from "./methods.ts";
import { refuseSite, type Site } from "./site-function.ts";
import { signatureHolders } from "./trace.ts";

interface Origin {
  name: string | undefined;
  /** The declaration of a class, an interface or a module. A type that is only written out has none. */
  declaration: Syntax | undefined;
  lineage: Syntax[];
}

export function originOf(context: Context, type: Type): Origin {
  const { compiler } = context;
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  const declarations = entity ? compiler.declarationsOf(entity) : [];
  const classNode = declarations.find((each) => isClass(compiler, each));
  const isNamed = entity && !entity.name.startsWith("__");
  return {
    name: isNamed && /^[\p{ID_Continue}$]+$/u.test(entity.name) ? entity.name : undefined,
    declaration: classNode ?? (isNamed ? declarations[0] : undefined),
    lineage: classNode ? lineageOf(context, classNode) : [],
  };
}

/** Whether an object is in the project's source, and no method of it has a spec. */
export function isUnmarkedObject(context: Context, type: Type, home: Syntax): boolean {
  const { lineage } = originOf(context, type);
  const methods = publicMethods(context, type, home);
  return (
    methods.some(({ declaration }) => declaration.body ?? declaration.initializer) &&
    !methods.some((method) => hasOwnSpec(context, method, lineage))
  );
}

/** The spec to wrap the object with, or nothing when its own is complete. */
export function compileObjectSite(
  context: Context,
  { expression, type, options }: Site,
): KitSpec | Refusal | undefined {
  const { packageOf } = context;
  const { name, declaration = expression, lineage } = originOf(context, type);
  const kit = name ?? excerpt(expression);
  const at = locationOf(expression);
  const { fileName, isDeclarationFile } = declaration.getSourceFile();
  const hasInclude = options.places.has("include");
  const methods = publicMethods(context, type, declaration, namesIn(options, "include"));
  const faults = [...options.faults, ...unknownMethods(options, methods, kit)];
  context.diagnostics.push(...faults);
  const error = firstError(faults);
  if (error) return refusal(error);
  // Whether a compiled class has tools shows only at run time.
  if (isDeclarationFile && !hasInclude) return refusal(diagnose("foreignClass", at, { kit }));

  const missing = methods.filter((method) => isDeclarationFile || !hasOwnSpec(context, method, lineage));
  if (methods.length === 0) return refuseSite(context, diagnose("noMethods", at, { kit }));
  if (missing.length === 0) return undefined;
  const unmarked = missing.filter((method) => !markBehind(context, method)).map((method) => method.name);
  const isTagged = lineage.some((each) => markOf(context, each));
  if (!hasInclude && unmarked.length > 0) {
    if (!isTagged && unmarked.length < methods.length) {
      return refuseSite(context, diagnose("mixedClass", at, { kit, names: unmarked.slice(0, 8).join(", ") }));
    }
    if (packageOf(fileName) !== packageOf(at.fileName))
      return refuseSite(context, diagnose("foreignClass", at, { kit }));
  }

  const isUnread = (option: "include" | "exclude"): boolean => options.places.has(option) && !namesIn(options, option);
  // Where the build cannot tell which methods are wanted, a fault waits until the runtime selects that method.
  const isCertain = !isDeclarationFile && !options.open && !isUnread("include") && !isUnread("exclude");
  const specs = missing.flatMap((method): [string, KitSpec["methods"][string]][] => {
    if (namesIn(options, "exclude")?.includes(method.name)) return [[method.name, leftOut(method.name, kit)]];
    if (!isSelected(options, method.name)) return [];
    const compiled = compileMethod(context, method, kit, options);
    // A function from a declaration file may carry a spec of its own.
    const isCompiled = signatureHolders(context.compiler, method.type)[0]?.getSourceFile().isDeclarationFile;
    const isOwnCode = !isCompiled || !!compiled.faults.find(({ code }) => code === TOOL_FAULTS.toolInsideObject.code);
    return [[method.name, accept(context, isCertain && isOwnCode ? compiled : { ...compiled, faults: [] })]];
  });
  return { v: SPEC_VERSION, kit, methods: Object.fromEntries(specs) };
}
