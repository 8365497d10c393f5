/** A site whose type names no function and no methods, as `any` and `object` do. It works only if it holds a tool. */
import { posix } from "node:path";
import type { Compiler, Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { isPlatformEntity } from "../source/known-names.ts";
import { declarationsNamedBy, isCallable, isObjectType, unwrap } from "../source/nodes.ts";
import { isInstalled, type Package } from "../source/packages.ts";
import { excerpt, locationOf } from "../source/text.ts";
import type { Finding } from "./findings.ts";
import { isMadeByUs } from "./lineage.ts";
import { firstMark } from "./marks.ts";
import { mayBeCompiled } from "./site.ts";
import { isUnmarkedObject } from "./site-object.ts";
import { trace } from "./trace.ts";

/** `a` in `a.b.c`, or the call in `f().b`. */
function rootOf(compiler: Compiler, expression: Syntax): Syntax {
  const node = unwrap(compiler, expression);
  return compiler.kind(node).endsWith("AccessExpression") ? rootOf(compiler, node.expression as Syntax) : node;
}

function hasName(node: Syntax, name: string): boolean {
  return node.name?.text === name || !!node.forEachChild((child) => hasName(child, name));
}

/** The module that a value is imported from. It is read from the text, as the checker knows nothing of an untyped one. */
function moduleOf(compiler: Compiler, expression: Syntax): string | undefined {
  const root = rootOf(compiler, expression);
  const call = rootOf(compiler, trace(compiler, root).end);
  if (call.expression?.text === "require") return call.arguments?.[0]?.text;
  const statement = listOf(root.getSourceFile().statements).find(
    (each) => compiler.kind(each) === "ImportDeclaration" && hasName(each, root.text ?? ""),
  );
  const isShadowed = declarationsNamedBy(compiler, root).some(
    (each) =>
      /^(Parameter|Variable|Binding)/.test(compiler.kind(each)) && each.getSourceFile() === root.getSourceFile(),
  );
  return isShadowed ? undefined : /["']([^"']+)["']/.exec(statement?.getText() ?? "")?.[1];
}

function installedPackageOf({ compiler, packageOf }: Context, expression: Syntax): Package | undefined {
  const name = /^(@[^/]+\/)?[^./][^/]*/.exec(moduleOf(compiler, expression) ?? "")?.[0];
  let folder = expression.getSourceFile().fileName;
  while (name && folder !== posix.dirname(folder)) {
    folder = posix.dirname(folder);
    const found = packageOf(posix.join(folder, "node_modules", name, "package.json"));
    if (found.folder.endsWith(`/node_modules/${name}`)) return found;
  }
  return undefined;
}

/** Whether the value behind an expression has a spec, where the build can tell. */
function hasSpec(context: Context, expression: Syntax): boolean | undefined {
  const { compiler } = context;
  const { end, ending, holders, isCopy } = trace(compiler, expression);
  if (ending === "function") return !isCopy && !!firstMark(context, holders);
  const home = installedPackageOf(context, expression);
  if (home?.usesToolwright) return true;
  const { isDeclarationFile, fileName } = end.getSourceFile();
  // What a package declares as `any` may be a value that the user put there.
  if (isDeclarationFile && isInstalled(fileName)) return mayBeCompiled(context, end) ? true : undefined;
  if (home) return false;

  const type = compiler.typeAt(end);
  if (isMadeByUs(context, type)) return true;
  if (!isObjectType(compiler, type) || isCallable(compiler, type)) return undefined;
  return !isUnmarkedObject(context, type, end);
}

export function isUnreadable({ compiler }: Context, type: Type): boolean {
  const kind = compiler.typeKind(type);
  const entity = kind === "object" ? compiler.entityOf(type) : undefined;
  const isBareFunction = entity?.name === "Function" && isPlatformEntity(compiler, entity);
  return isBareFunction || /^(any|unknown|unresolved|anyObject)$/.test(kind);
}

/**
 * A value that is known to have no spec is an error. Any other may be a tool that was loaded or passed in, and is left
 * to run time, except an `any` or a `Function` in `tool(...)`: its author expects the build to read it. In JavaScript,
 * every parameter is an `any`.
 */
export function findUnreadable(context: Context, expression: Syntax, type: Type, call: Syntax | undefined): Finding {
  const isAny = context.compiler.typeKind(type) !== "anyObject";
  const isExpectedToBeRead = !!call && isAny && /\.[cm]?tsx?$/.test(context.fileName);
  if (hasSpec(context, expression) ?? !isExpectedToBeRead) return {};
  return { faults: [diagnose("unreadableSource", locationOf(expression), { name: excerpt(expression) })] };
}
