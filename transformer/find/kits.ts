/** Classes and object literals that have `@tool` on themselves or on their methods. */
import { type KitSpec, type Refusal, SPEC_VERSION } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { holderOf, memberNamed, unwrap } from "../source/nodes.ts";
import { hasModifier, spanOf } from "../source/text.ts";
import { accept, firstError, refusal, storedOptions } from "../signature/compile-tool.ts";
import type { Context } from "../context.ts";
import { isToolKitClass, lineageOf } from "./lineage.ts";
import { lostPause } from "../check/lost-pause.ts";
import { markOf } from "./marks.ts";
import {
  compileMethod,
  isSelected,
  type Method,
  markBehind,
  namesIn,
  publicMethods,
  unknownMethods,
} from "./methods.ts";
import { statedPause, superOptions } from "../check/pauses.ts";
import type { DecoratorUse, Diagnostic } from "../result.ts";
import { mergeOptions, NO_OPTIONS, statesPause } from "./written-options.ts";

/** Stands for a method that `exclude` names, so that the runtime knows the name. */
export const leftOut = (name: string, kit: string): Refusal => ({
  v: SPEC_VERSION,
  error: `"${name}" of "${kit}" was excluded when it was built.`,
});

/** Whether the method's own class or object already has a spec for it. */
export function hasOwnSpec(
  context: Context,
  { name, declaration }: Pick<Method, "name" | "declaration">,
  lineage: readonly Syntax[],
): boolean {
  const { compiler } = context;
  const isMember = /^(Method|Property)(Declaration|Assignment)$/.test(compiler.kind(declaration));
  if (isMember && markOf(context, declaration)) return true;
  const declaredAt = lineage.findLastIndex((each) => memberNamed(each, name));
  return lineage.some((each, at) => {
    const member = memberNamed(each, name);
    return (at <= declaredAt && markOf(context, each)) || (member && markOf(context, member));
  });
}

/** The members of a class that override a pausing tool and do not restate its pause. */
function lostOverrides(context: Context, [node, ...bases]: readonly Syntax[]): Map<string, Diagnostic> {
  const lost = new Map<string, Diagnostic>();
  for (const member of bases.length > 0 ? listOf(node?.members) : []) {
    const name = member.name?.text;
    if (name === undefined || hasModifier(member, "static")) continue;
    const base = bases.find((each) => memberNamed(each, name));
    const option = base && statedPause(context, memberNamed(base, name) as Syntax);
    const isRestated = (each: Syntax): boolean => statesPause(markOf(context, each)?.options ?? NO_OPTIONS);
    if (!option || isRestated(member) || isRestated(member.parent)) continue;
    lost.set(name, lostPause(member.name as Syntax, name, "overrides", `${base.name?.text}.${name}`, option));
  }
  return lost;
}

function claim({ claimed, compiler }: Context, member: Syntax): void {
  claimed.add(member);
  if (member.initializer) claimed.add(unwrap(compiler, member.initializer));
}

const nameOf = ({ compiler }: Context, node: Syntax): string =>
  node.name?.text ?? holderOf(compiler, node).name?.text ?? "object";

function kitSpecOf(
  context: Context,
  node: Syntax,
  type: Type,
  lineage: readonly Syntax[],
  lost: Map<string, Diagnostic>,
): KitSpec | Refusal {
  const kit = nameOf(context, node);
  const mark = lineage.length > 0 ? markOf(context, node) : undefined;
  const isKit = lineage.some((each) => isToolKitClass(context, each));
  const passed = lineage[1] && isToolKitClass(context, lineage[1]) ? superOptions(context, node) : NO_OPTIONS;
  const tag = mark?.tag ?? NO_OPTIONS;
  const defaults = mergeOptions(tag, passed);
  const methods = publicMethods(context, type, node, namesIn(tag, "include"));
  const faults = [...defaults.faults, ...unknownMethods(tag, methods, kit)];
  context.diagnostics.push(...faults, ...lost.values());
  if (mark && !mark.decorator) context.claimed.add(node);

  const specs = new Map<string, KitSpec["methods"][string]>();
  const unmarked: string[] = [];
  for (const method of methods) {
    const { name, declaration } = method;
    const isDeclaredHere = declaration.parent === node;
    const isMarked = isDeclaredHere && !!markOf(context, declaration);
    if (isMarked) for (const each of method.declarations) claim(context, each);
    const isInherited = !isDeclaredHere && hasOwnSpec(context, method, lineage.slice(1));
    const fault = lost.get(name);
    if (fault) specs.set(name, refusal(fault));
    else if (isMarked || (mark && !isInherited && isSelected(tag, name))) {
      const compiled = compileMethod(context, method, kit, defaults);
      specs.set(name, accept(context, isSelected(defaults, name) ? compiled : { ...compiled, listed: undefined }));
    } else if (mark && !isInherited && namesIn(tag, "exclude")?.includes(name)) specs.set(name, leftOut(name, kit));
    else if (!mark && !isKit && !hasOwnSpec(context, method, lineage) && !markBehind(context, method))
      unmarked.push(name);
  }
  const error = firstError(faults);
  if (error) return refusal(error);
  const listsUnmarked = unmarked.length > 0 && { unmarked };
  return { v: SPEC_VERSION, kit, methods: Object.fromEntries(specs), ...listsUnmarked, ...storedOptions(tag.values) };
}

export function analyzeClass(context: Context, node: Syntax): void {
  const { compiler } = context;
  if (hasModifier(node, "declare")) return;
  const members = listOf(node.members);
  const lineage = lineageOf(context, node);
  const lost = lostOverrides(context, lineage);
  const marked = members.filter((member) => markOf(context, member));
  if (marked.length === 0 && lost.size === 0 && !markOf(context, node)) return;

  const json = JSON.stringify(kitSpecOf(context, node, compiler.instanceTypeOf(node), lineage, lost));
  const decorators = marked.flatMap((member): DecoratorUse[] => {
    const decorator = context.claimed.has(member) && markOf(context, member)?.decorator;
    if (!decorator) return [];
    const argument = decorator.expression?.arguments?.[0];
    return [
      { ...spanOf(decorator), method: member.name?.text ?? "", argument: argument ? spanOf(argument) : undefined },
    ];
  });
  context.edits.push({
    kind: "class",
    ...spanOf(node),
    json,
    bodyStart: node.members?.pos ?? node.end - 1,
    decorators,
  });
}

export function analyzeObject(context: Context, node: Syntax): void {
  if (!listOf(node.properties).some((member) => markOf(context, member))) return;
  const spec = kitSpecOf(context, node, context.compiler.typeAt(node), [], new Map());
  context.edits.push({ kind: "define", ...spanOf(node), key: "kit", json: JSON.stringify(spec) });
}
