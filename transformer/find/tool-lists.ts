/** The values that are written where toolwright takes tools. */
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { isOwn, isOwnFile, platformName } from "../source/known-names.ts";
import {
  declarationsNamedBy,
  isCallable,
  isClass,
  isInside,
  isObjectType,
  membersOf,
  presentMembers,
  unwrap,
} from "../source/nodes.ts";
import { excerpt, locationOf } from "../source/text.ts";
import { type Finding, requestsIn, type ToolRequest } from "./findings.ts";
import { isMadeByUs, isToolKitClass } from "./lineage.ts";
import { isToolCall } from "./marks.ts";
import type { Site } from "./site.ts";
import { findFunctionSite, isUnmarkedSource, withSiteOptions } from "./site-function.ts";
import { findObjectSite, isUnmarkedObject, originOf } from "./site-object.ts";
import { signatureHolders, trace } from "./trace.ts";
import { findUnreadable, isUnreadable } from "./unreadable.ts";
import { NO_OPTIONS, optionsInCode } from "./written-options.ts";

/** The expressions whose values a list may hold: its elements, and each side of a choice. */
export function entriesOf(context: Context, written: Syntax): Syntax[] {
  const { compiler } = context;
  const node = unwrap(compiler, written);
  const all = (...nodes: (Syntax | undefined)[]): Syntax[] =>
    nodes.flatMap((each) => (each ? entriesOf(context, each) : []));
  switch (compiler.kind(node)) {
    case "ArrayLiteralExpression":
      return listOf(node.elements).flatMap((element) => all(element));
    case "SpreadElement":
      return all(node.expression);
    case "ConditionalExpression":
      return all(node.whenTrue, node.whenFalse);
    case "BinaryExpression":
      return /^(\|\||\?\?)$/.test(node.operatorToken?.getText() ?? "") ? all(node.left, node.right) : all(node.right);
    default:
      return [written];
  }
}

/** The types that a value may be, or may hold as a list. */
export function typesIn(context: Context, type: Type, levels = 3): { type: Type; isListed: boolean }[] {
  const { compiler } = context;
  return presentMembers(compiler, type).flatMap((member): ReturnType<typeof typesIn> => {
    const isList = compiler.typeKind(member) === "tuple" || /^(Array|Set)$/.test(platformName(context, member) ?? "");
    if (!isList) return isObjectType(compiler, member) ? [{ type: member, isListed: false }] : [];
    const items = levels > 0 ? compiler.typeArgumentsOf(member) : [];
    return items.flatMap((item) => typesIn(context, item, levels - 1)).map((each) => ({ ...each, isListed: true }));
  });
}

/**
 * The class in a container's `app.get(Service)`. Such a generic call takes its type from the place where it stands,
 * which here says only "an object" or "a function".
 */
function classAskedFor({ compiler }: Context, expression: Syntax): Syntax | undefined {
  const { expression: callee, arguments: values, typeArguments } = unwrap(compiler, expression);
  if (!callee || !values || typeArguments) return undefined;
  const isGeneric = compiler.signaturesOf(compiler.typeAt(callee)).some((each) => each.declaration?.typeParameters);
  return isGeneric ? declarationsNamedBy(compiler, values[0]).find((each) => isClass(compiler, each)) : undefined;
}

/** An assertion can narrow what is exposed, but one to `any` hides nothing from the build. */
export function typeOfEntry(context: Context, expression: Syntax): Type {
  const { compiler } = context;
  const type = compiler.typeAt(expression);
  const kind = compiler.typeKind(type);
  const isHidden = /^(any|never|unknown)$/.test(kind);
  const signature = kind === "object" ? compiler.signaturesOf(type)[0]?.declaration : undefined;
  const isOurs = signature && isOwnFile(context, signature.getSourceFile().fileName);
  const isAnySource = membersOf(compiler, type).some((member) => compiler.typeKind(member) === "anyObject");
  const asked = (isHidden || isOurs || isAnySource) && classAskedFor(context, expression);
  if (asked) return compiler.instanceTypeOf(asked);
  return isHidden ? compiler.typeAt(unwrap(compiler, expression)) : type;
}

function findIndirect(context: Context, expression: Syntax, types: readonly Type[]): Finding {
  const { compiler } = context;
  const names = types.flatMap((type) => {
    if (isMadeByUs(context, type)) return [];
    if (!isCallable(compiler, type)) {
      return isUnmarkedObject(context, type, expression) ? (originOf(context, type).name ?? excerpt(expression)) : [];
    }
    return isUnmarkedSource(context, type)
      ? (signatureHolders(compiler, type)[0]?.name?.text ?? excerpt(expression))
      : [];
  });
  return { faults: names.sort().map((name) => diagnose("indirectValue", locationOf(expression), { name })) };
}

/** How a value is reached. */
interface Reach extends Pick<Site, "call" | "wantsAll"> {
  /** The lists and calls of `tool` that were followed to it, which can name each other in a ring. */
  followed: ReadonlySet<Syntax>;
}

export const DIRECTLY: Reach = { call: undefined, wantsAll: false, followed: new Set() };

/** The tools that a list or a call of `tool` gives, where a constant leads to one. */
function toolsBehind(context: Context, expression: Syntax, { followed }: Reach): ToolRequest[] {
  const { end } = trace(context.compiler, expression);
  if (followed.has(end)) return [];
  const reach = { call: undefined, wantsAll: true, followed: new Set([...followed, end]) };
  const isList = context.compiler.kind(end) === "ArrayLiteralExpression";
  const inList = isList ? entriesOf(context, end).map((entry) => findEntry(context, entry, reach)) : [];
  const findings = isToolCall(context, end) ? findInToolCall(context, end, reach) : inList;
  return findings.flatMap(requestsIn).map((request) => ({ ...request, reports: "none" }));
}

export function findEntry(context: Context, expression: Syntax, reach: Reach): Finding {
  const { compiler } = context;
  const { call, wantsAll } = reach;
  const entryType = typeOfEntry(context, expression);
  if (isUnreadable(context, entryType)) return findUnreadable(context, expression, entryType, call);
  const found = typesIn(context, entryType);
  const [only] = found;
  if (!only) return {};
  if (found.length > 1 || only.isListed) {
    const types = found.map(({ type }) => type);
    return {
      ...findIndirect(context, expression, types),
      others: wantsAll ? toolsBehind(context, expression, reach) : [],
    };
  }
  const { type } = only;
  const isFunction = isCallable(compiler, type);
  if (platformName(context, type) === "Promise") {
    return { faults: [diagnose("promiseAsTool", locationOf(expression), { name: excerpt(expression) })] };
  }
  if (platformName(context, type)) return {};
  if (!isFunction && compiler.isConstructor(type)) {
    return { faults: [diagnose("classAsTool", locationOf(expression), { name: excerpt(expression) })] };
  }
  const isMade =
    isMadeByUs(context, type) && !originOf(context, type).lineage.some((each) => isToolKitClass(context, each));
  if (isMade && !(isFunction && call)) return { others: wantsAll ? toolsBehind(context, expression, reach) : [] };

  const options = optionsInCode(compiler, call?.arguments?.[1], isFunction ? "tool" : "kit");
  const site = { expression, type, options, call, wantsAll };
  if (!isMade) return isFunction ? findFunctionSite(context, site) : findObjectSite(context, site);
  const [inner] = toolsBehind(context, expression, reach);
  return inner ? withSiteOptions(context, inner, site) : { faults: options.faults };
}

/** Nothing unless `written` is a record that holds finished tools. One of unmarked functions is read as any object is. */
export function findInRecord(context: Context, written: Syntax): Finding[] | undefined {
  const { compiler } = context;
  const [only, other] = typesIn(context, typeOfEntry(context, written));
  if (!only || other || only.isListed || isCallable(compiler, only.type)) return undefined;
  if (isMadeByUs(context, only.type) || originOf(context, only.type).lineage.length > 0) return undefined;
  const values = compiler.propertiesOf(only.type).map(({ entity }) => compiler.typeOf(entity));
  const literal = unwrap(compiler, written);
  const properties = listOf(literal.properties);
  const hasOwnMethods = values.some((type) => signatureHolders(compiler, type).some((each) => isInside(each, literal)));
  const listsFunctions = properties.length > 0 && !hasOwnMethods;
  const isFinished = (type: Type): boolean =>
    isMadeByUs(context, type) || (listsFunctions && isCallable(compiler, type) && !isUnmarkedSource(context, type));
  if (compiler.indexesOf(only.type).length === 0 && !values.some(isFinished)) return undefined;
  return properties.flatMap(({ initializer }) => (initializer ? findEntry(context, initializer, DIRECTLY) : []));
}

function isGroup(context: Context, expression: Syntax): boolean {
  const { compiler } = context;
  if (compiler.kind(unwrap(compiler, expression)) === "ArrayLiteralExpression") return true;
  const [first] = typesIn(context, typeOfEntry(context, expression));
  const entity = first && compiler.typeKind(first.type) === "object" ? compiler.entityOf(first.type) : undefined;
  return !!first?.isListed || (entity?.name === "ToolGroup" && isOwn(context, entity));
}

/** What a call of `tool(source, options)` makes tools of. */
export function findInToolCall(context: Context, call: Syntax, reach: Reach): Finding[] {
  const [source, written] = listOf(call.arguments);
  if (!source) return [];
  const entries = entriesOf(context, source);
  if (!isGroup(context, source)) return entries.map((entry) => findEntry(context, entry, { ...reach, call }));

  const options = optionsInCode(context.compiler, written, "kit");
  const wantsAll = reach.wantsAll || options !== NO_OPTIONS;
  const findings = entries.map((entry) => {
    const finding = findEntry(context, entry, { ...reach, wantsAll });
    for (const request of requestsIn(finding)) {
      request.groups = [...request.groups, options];
      request.listedAt = entry;
    }
    return finding;
  });
  return [...findings, { faults: options.faults }];
}
