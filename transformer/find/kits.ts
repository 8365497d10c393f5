/** Classes and object literals that have `@tool` on themselves or on their methods. */
import { isChosen } from "../../runtime/spec/merge.ts";
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import type { DecoratorUse, Diagnostic, Slot } from "../result.ts";
import { holderOf, isInside, unwrap } from "../source/nodes.ts";
import { hasModifier, spanOf } from "../source/text.ts";
import { type Finding, firstError, isRequest, type KitRequest, refusal, type ToolRequest } from "./findings.ts";
import { constructorOptions, isToolKitClass, lineageOf, storedTags } from "./lineage.ts";
import { markOf } from "./marks.ts";
import {
  excluded,
  hasOwnSpec,
  markBehind,
  methodRequest,
  publicMethods,
  specifiedMethod,
  toolInside,
  unknownMethods,
} from "./methods.ts";
import { lostOverrides } from "./pauses.ts";
import { NO_OPTIONS, storedOptions } from "./written-options.ts";

/** A class or an object literal. The lineage of an object is empty. */
interface Holder {
  node: Syntax;
  type: Type;
  lineage: readonly Syntax[];
  /** By name: the members that override a pausing tool without its pause. */
  lost: ReadonlyMap<string, Diagnostic>;
}

function claim({ claimed, compiler }: Context, member: Syntax): void {
  claimed.add(member);
  if (member.initializer) claimed.add(unwrap(compiler, member.initializer));
}

/** `slotOf` is asked once the marked members have been claimed. */
function findKit(context: Context, { node, type, lineage, lost }: Holder, slotOf: () => Slot): Finding {
  const kit = node.name?.text ?? holderOf(context.compiler, node).name?.text ?? "object";
  const mark = lineage.length > 0 ? markOf(context, node) : undefined;
  const tag = mark?.tag ?? NO_OPTIONS;
  const passed = constructorOptions(context, lineage);
  const layers = [...storedTags(context, lineage.slice(1)), tag, passed];
  const methods = publicMethods(context, type, node, tag);
  const kitFaults = [...tag.faults, ...passed.faults, ...unknownMethods(tag, methods, kit)];
  const faults = [...kitFaults, ...lost.values()];
  const isToolKit = lineage.some((each) => isToolKitClass(context, each));
  const addsOptions = tag.places.size > 0 || [...passed.expressions.values()].some((each) => isInside(each, node));
  if (mark && !mark.decorator) context.claimed.add(node);

  const specs: KitRequest["methods"] = new Map();
  const others: ToolRequest[] = [];
  const unmarked: string[] = [];
  for (const method of methods) {
    const { name, declaration } = method;
    const isDeclaredHere = declaration.parent === node;
    const isMarked = isDeclaredHere && !!markOf(context, declaration);
    if (isMarked) for (const each of method.declarations) claim(context, each);
    const isInherited = !isDeclaredHere && hasOwnSpec(context, method, lineage.slice(1));
    const isExposedByTag = mark && !isInherited;
    const isTool = isMarked || (isExposedByTag && isChosen(tag.values, name));
    const fault = lost.get(name) ?? (isTool ? toolInside(context, method, kit) : undefined);
    if (fault) {
      faults.push(fault);
      specs.set(name, refusal(fault));
    } else if (isTool) {
      specs.set(name, { ...methodRequest(context, method, layers), isDeclaredHere });
    } else if (isExposedByTag) {
      if (tag.values.exclude?.includes(name)) specs.set(name, excluded(name, kit));
    } else if (hasOwnSpec(context, method, lineage)) {
      const inherited = addsOptions && methodRequest(context, specifiedMethod(context, method, lineage), layers);
      if (inherited) others.push({ ...inherited, listedAt: node.name ?? node, reports: "none" });
    } else if (!isToolKit && !markBehind(context, method)) unmarked.push(name);
  }
  const subject = { kit, methods: specs, ...(unmarked.length > 0 && { unmarked }), ...storedOptions(tag) };
  const error = firstError(kitFaults);
  if (!error) return { emit: { slot: slotOf(), subject }, others, faults };
  return { emit: { slot: slotOf(), subject: refusal(error) }, others: [...specs.values()].filter(isRequest), faults };
}

function decoratorUse(context: Context, member: Syntax): DecoratorUse[] {
  const decorator = context.claimed.has(member) && markOf(context, member)?.decorator;
  if (!decorator) return [];
  const argument = decorator.expression?.arguments?.[0];
  return [{ ...spanOf(decorator), method: member.name?.text ?? "", argument: argument && spanOf(argument) }];
}

export function findClass(context: Context, node: Syntax): Finding | undefined {
  if (hasModifier(node, "declare")) return undefined;
  const lineage = lineageOf(context, node);
  const lost = lostOverrides(context, lineage);
  const marked = listOf(node.members).filter((member) => markOf(context, member));
  if (marked.length === 0 && lost.size === 0 && !markOf(context, node)) return undefined;
  return findKit(context, { node, type: context.compiler.instanceTypeOf(node), lineage, lost }, () => ({
    kind: "class",
    ...spanOf(node),
    bodyStart: node.members?.pos ?? node.end - 1,
    decorators: marked.flatMap((member) => decoratorUse(context, member)),
  }));
}

export function findObject(context: Context, node: Syntax): Finding | undefined {
  if (!listOf(node.properties).some((member) => markOf(context, member))) return undefined;
  const holder = { node, type: context.compiler.typeAt(node), lineage: [], lost: new Map() };
  return findKit(context, holder, () => ({ kind: "define", ...spanOf(node), key: "kit" }));
}
