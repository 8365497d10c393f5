/** An instance or an object written in `tool(...)` or in a tool list. */
import { isChosen, namedKeys, narrowingOf } from "../../runtime/spec/merge.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { isClass, isInside } from "../source/nodes.ts";
import { excerpt, locationOf } from "../source/text.ts";
import { type Finding, firstError, type KitRequest, layersOverMark, refusal, type ToolRequest } from "./findings.ts";
import { constructorOptions, isToolKitClass, lineageOf, storedTags } from "./lineage.ts";
import { markOf } from "./marks.ts";
import {
  excluded,
  hasOwnSpec,
  type Method,
  markBehind,
  methodRequest,
  publicMethods,
  specifiedMethod,
  toolInside,
  unknownMethods,
} from "./methods.ts";
import { mayBeCompiled, refuseSite, type Site, slotAround } from "./site.ts";
import { signatureHolders, trace } from "./trace.ts";
import { NO_OPTIONS, type WrittenOptions } from "./written-options.ts";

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
    // A package's object type has no name, as with `octokit.rest.issues`, and is still that package's.
    declaration: classNode ?? declarations.find((each) => isNamed || each.getSourceFile().isDeclarationFile),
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

/** The object at a site, and what the build knows of it. */
interface Instance {
  kit: string;
  declaration: Syntax;
  lineage: Syntax[];
  /** Its methods that have a spec from their class, and those that need one from the site. */
  specified: Method[];
  missing: Method[];
  layers: WrittenOptions[];
}

const choosesByName = ({ places }: WrittenOptions): boolean => places.has("include") || places.has("methods");

/** Nothing is exposed by accident: where marks or a package are involved, the site must name the methods. */
function faultInChoice(context: Context, { expression, options }: Site, instance: Instance): Diagnostic | undefined {
  const { kit, declaration, lineage, specified, missing } = instance;
  const at = locationOf(expression);
  const { fileName, isDeclarationFile } = declaration.getSourceFile();
  if (isDeclarationFile && !choosesByName(options)) return diagnose("foreignClass", at, { kit });
  if (specified.length + missing.length === 0) return diagnose("noMethods", at, { kit });
  const unmarked = missing.filter((method) => !markBehind(context, method)).map(({ name }) => name);
  if (choosesByName(options) || unmarked.length === 0) return undefined;
  const isMixed = unmarked.length < specified.length + missing.length;
  if (isMixed && !lineage.some((each) => markOf(context, each))) {
    return diagnose("mixedClass", at, { kit, names: unmarked.slice(0, 8).join(", ") });
  }
  const isForeign = context.packageOf(fileName) !== context.packageOf(at.fileName);
  return isForeign ? diagnose("foreignClass", at, { kit }) : undefined;
}

/** Whether a method's faults fail the build. Otherwise they wait until the runtime selects it. */
function isCertain(context: Context, { options }: Site, instance: Instance, method: Method): boolean {
  const isUnread = (option: "include" | "exclude" | "methods"): boolean =>
    options.places.has(option) && !options.values[option];
  const isNamed = namedKeys(options.values)?.includes(method.name) && !isUnread("exclude");
  if (!isNamed && (options.open || isUnread("include") || isUnread("exclude") || isUnread("methods"))) return false;
  const declared = [instance.declaration, ...signatureHolders(context.compiler, method.type)];
  return !declared.some((each) => each.getSourceFile().isDeclarationFile && mayBeCompiled(context, each));
}

/** A tool that has a spec from its class, under the layers of this site. */
function restacked(context: Context, { expression }: Site, instance: Instance, method: Method): ToolRequest {
  const request = methodRequest(context, specifiedMethod(context, method, instance.lineage), instance.layers);
  const inClass = { ...request, kitLayers: [] };
  return { ...request, listedAt: expression, reports: layersOverMark(request).length > 0 ? inClass : "none" };
}

function findMethods(context: Context, site: Site, instance: Instance): Finding {
  const { expression, options } = site;
  const { kit, layers } = instance;
  const methods: KitRequest["methods"] = new Map();
  const others: ToolRequest[] = [];
  const faults: Diagnostic[] = [];
  for (const method of instance.missing) {
    if (options.values.exclude?.includes(method.name)) methods.set(method.name, excluded(method.name, kit));
    if (!isChosen(options.values, method.name)) continue;
    const inside = toolInside(context, method, kit);
    const request = methodRequest(context, method, layers);
    // A package's file is no place to point at.
    if (request.at.getSourceFile().isDeclarationFile) request.at = expression;
    if (inside) faults.push(inside);
    if (!isCertain(context, site, instance, method)) request.reports = "none";
    methods.set(method.name, inside ? refusal(inside) : { ...request, listedAt: site.call ? expression : request.at });
  }
  for (const method of instance.specified) {
    const request = restacked(context, site, instance, method);
    if (layersOverMark(request).some(({ values }) => narrowingOf(values))) methods.set(method.name, request);
    else others.push(request);
  }
  if (methods.size === 0 && instance.missing.length === 0) return { others, faults };
  return { emit: { slot: slotAround(context, expression), subject: { kit, methods } }, others, faults };
}

export function findObjectSite(context: Context, site: Site): Finding {
  const { compiler } = context;
  const { expression, type, options } = site;
  const { name, declaration = expression, lineage } = originOf(context, type);
  const kit = name ?? excerpt(expression);
  const { isDeclarationFile } = declaration.getSourceFile();
  const isToolKit = lineage.some((each) => isToolKitClass(context, each));
  if (isToolKit && isDeclarationFile) return {};

  const { end } = trace(compiler, expression);
  const creation = compiler.kind(end) === "NewExpression" ? end : undefined;
  const passed = constructorOptions(context, lineage, creation);
  const isGivenHere = [...passed.expressions.values()].some((each) => !lineage.some((one) => isInside(each, one)));
  const changesTools = site.wantsAll || options !== NO_OPTIONS || isGivenHere || passed.methods.size > 0;
  if (isToolKit && !changesTools) return {};

  const all = publicMethods(context, type, declaration, options);
  const faults = [...options.faults, ...(isToolKit ? passed.faults : unknownMethods(options, all, kit))];
  const error = firstError(faults);
  if (error) return { ...refuseSite(context, site, error), faults };

  const isSpecified = (method: Method): boolean => !isDeclarationFile && hasOwnSpec(context, method, lineage);
  const instance: Instance = {
    kit,
    declaration,
    lineage,
    specified: all.filter(isSpecified),
    missing: isToolKit ? [] : all.filter((method) => !isSpecified(method)),
    layers: [...storedTags(context, isDeclarationFile ? [] : lineage), passed, options],
  };
  const fault = isToolKit ? undefined : faultInChoice(context, site, instance);
  if (!fault) return findMethods(context, site, changesTools ? instance : { ...instance, specified: [] });
  // Whether a compiled class has tools shows only at run time.
  const isDeferred = isDeclarationFile && !choosesByName(options) && mayBeCompiled(context, declaration);
  return { ...refuseSite(context, site, fault), faults: isDeferred ? [] : [fault] };
}
