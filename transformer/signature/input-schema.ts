/** Joins a function's parameters into the one object that the model fills in. */
import type { ParameterSource } from "../../runtime/spec/spec.ts";
import type { Compiler } from "../compiler/port.ts";
import { listOf } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { type Draft, FIELD, objectDraft } from "../schema/draft.ts";
import { applyFilter } from "../schema/paths.ts";
import { SKIPPED } from "../schema/properties.ts";
import type { Reading } from "../schema/reading.ts";
import { resolve } from "../schema/recursion.ts";
import { applyDoc } from "../schema/tags.ts";
import { docOf } from "../source/comments.ts";
import { literalAt } from "../source/literals.ts";
import { isCallable, isObjectType, presentMembers } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import { isTransport, reasonToHide } from "./credentials.ts";
import { markHidden } from "./hidden.ts";
import { type Parameter, propertyNames } from "./parameters.ts";
import { type InputReading, isPicked, reachesFixed, readParameter } from "./read-parameter.ts";

export interface Input {
  root: Draft & { properties: Record<string, Draft> };
  sources: ParameterSource[];
  /** The parameters that gave their properties instead of themselves. A destructured one has no name. */
  spread: (string | undefined)[];
}

const API_KEY = /^[\w.-]{1,64}$/;

/** The source of a parameter that is left out. No property has this name, so the function gets `undefined`. */
const NOTHING = "";

/** Why an optional parameter is not offered, as far as that shows before its type is read. */
function reasonsToSetAside(compiler: Compiler, parameters: readonly Parameter[]): Map<Parameter, string> {
  const reasons = new Map<Parameter, string>();
  for (const parameter of parameters.filter(({ isForeign, optional, inject }) => isForeign && optional && !inject)) {
    const isCallback = presentMembers(compiler, parameter.type).every((member) => isCallable(compiler, member));
    const reason = isCallback ? "it is a function" : reasonToHide(parameter.name ?? "");
    if (reason) reasons.set(parameter, reason);
  }
  for (const parameter of parameters) {
    if (parameter.hiddenBy) reasons.set(parameter, `it is marked @${parameter.hiddenBy}`);
  }
  const rest = parameters.filter((parameter) => !parameter.inject && !reasons.has(parameter));
  const last = rest.at(-1);
  if (last && isTransport(compiler, last, rest.length === 1))
    reasons.set(last, "it holds the options of the transport");
  return reasons;
}

/** The parameters whose properties may go to the root: a destructured one, and an object that is the only one. */
export function spreadable(compiler: Compiler, parameters: readonly Parameter[]): Set<Parameter> {
  const aside = reasonsToSetAside(compiler, parameters);
  const offered = parameters.filter((parameter) => !parameter.inject && !aside.has(parameter));
  const isSoleObject = ({ type, optional, rest, isForeign }: Parameter): boolean => {
    const [member, other] = presentMembers(compiler, type);
    const isObject = !!member && !other && isObjectType(compiler, member);
    return offered.length === 1 && isObject && !rest && (!optional || isForeign);
  };
  return new Set(offered.filter((parameter) => parameter.name === undefined || isSoleObject(parameter)));
}

/** The properties of a plain object, with the defaults and comments of the pattern that destructures it. */
function spreadOf(reading: Reading, draft: Draft, { name, declaration, isForeign }: Parameter): Draft | undefined {
  const { session } = reading;
  const object = resolve(reading, draft);
  const isNullable = (name === undefined || isForeign) && Array.isArray(object.type);
  if ((object.type !== "object" && !isNullable) || object.additionalProperties !== false) return undefined;
  if (isForeign && !Object.keys(object.properties ?? {}).every((key) => API_KEY.test(key))) return undefined;
  const properties = new Map(Object.entries(object.properties ?? {}).map(([key, each]) => [key, { ...each }]));
  const required = new Set(object.required);
  for (const element of name === undefined ? listOf(declaration?.name?.elements) : []) {
    const path = (element.propertyName ?? element.name)?.text ?? "";
    const property = element.dotDotDotToken ? undefined : properties.get(path);
    if (!property) continue;
    const doc = docOf(session, element);
    if (doc) applyDoc(reading, property, doc, doc.description, doc.tags, { path });
    if (!element.initializer) continue;
    required.delete(path);
    const value = literalAt(session.compiler, element.initializer);
    if (value !== undefined) property.default = value;
  }
  return objectDraft([...properties], [...required]);
}

/** The root object while parameters are added to it. */
interface Root {
  properties: Map<string, Draft>;
  required: string[];
}

function addProperty({ reading, at }: InputReading, root: Root, name: string, draft: Draft, isRequired: boolean): void {
  const report = (fault: "badKey" | "collidingNames"): void => {
    reading.faults.push(diagnose(fault, locationOf(draft[FIELD]?.at ?? at), { tool: reading.tool, name }));
  };
  if (!API_KEY.test(name)) report("badKey");
  if (root.properties.has(name)) report("collidingNames");
  root.properties.set(name, draft);
  if (isRequired) root.required.push(name);
}

/** Adds a parameter under its name, and gives that name, or `NOTHING` if nothing will supply it. */
function addNamed(input: InputReading, root: Root, parameter: Parameter, name: string, aside?: string): string {
  const { reading, at } = input;
  const { skippedBy, isNamed, filter } = applyFilter(input.filter, name, parameter.type);
  const isOptional = parameter.optional || parameter.rest;
  const isHidden = aside !== undefined && !isPicked(input.filter, name);
  const isFixed = reachesFixed(input.filter, name);
  const reason = isHidden && skippedBy !== "fixed" ? aside : skippedBy && SKIPPED[skippedBy];
  if (reason) reading.leftOut.push({ path: name, reason });
  if (skippedBy && skippedBy !== "fixed" && !isOptional) {
    reading.faults.push(
      diagnose("requiredLeftOut", locationOf(at), { tool: reading.tool, path: name, option: skippedBy }),
    );
  }
  if (skippedBy === "fixed") return name;
  if (reason && !isFixed) return NOTHING;

  const isDispensable = parameter.isForeign && isOptional && !isNamed;
  const draft = readParameter(input, parameter, { path: name, filter, isDispensable });
  const isEmptied = draft?.additionalProperties === false && Object.keys(draft.properties ?? {}).length === 0;
  if (!draft || (isDispensable && isEmptied)) return NOTHING;
  const isRequired = !parameter.optional && (!parameter.rest || !!draft.minItems);
  addProperty(input, root, name, reason ? markHidden(draft) : draft, isRequired);
  return name;
}

/** Whether a parameter's source gives it nothing. */
const isEmpty = (source: ParameterSource): boolean => source === NOTHING || Object(source).rest === NOTHING;

/**
 * `spread` are the parameters to try at the root. Paths depend on that, and whether an object is plain shows only once
 * it is read. So if one is not, it is returned, and the caller reads again without it.
 */
export function readInput(
  input: InputReading,
  parameters: readonly Parameter[],
  spread: ReadonlySet<Parameter>,
): Input | { notPlain: Parameter } {
  const { reading, filter, at } = input;
  const aside = reasonsToSetAside(reading.session.compiler, parameters);
  const root: Root = { properties: new Map(), required: [] };
  const descriptions: string[] = [];
  const sources: ParameterSource[] = [];
  for (const [index, parameter] of parameters.entries()) {
    if (parameter.inject) sources.push({ inject: parameter.inject });
    else if (spread.has(parameter)) {
      const draft = readParameter(input, parameter, { path: "", filter, isDispensable: false }) as Draft;
      const object = spreadOf(reading, draft, parameter);
      if (!object) return { notPlain: parameter };
      const { properties = {}, required = [] } = object;
      for (const [key, each] of Object.entries(properties)) addProperty(input, root, key, each, required.includes(key));
      if (draft[FIELD]?.described) descriptions.push(draft.description as string);
      const fixed = propertyNames(reading.session.compiler, parameter).filter((name) => reachesFixed(filter, name));
      sources.push({ pick: [...new Set([...Object.keys(properties), ...fixed])] });
    } else {
      const faults = reading.faults.length;
      const fallback = parameters.filter(({ name }) => name === undefined).length > 1 ? `input${index + 1}` : "input";
      const name = addNamed(input, root, parameter, parameter.name ?? fallback, aside.get(parameter));
      if (parameter.name === undefined && !parameter.isForeign && reading.faults.length === faults) {
        const place = locationOf(parameter.declaration?.name ?? at);
        reading.faults.push(diagnose("unnamedParameter", place, { tool: reading.tool }));
      }
      sources.push(parameter.rest ? { rest: name } : name);
    }
  }
  // Some functions count their arguments.
  while (sources.length > 0 && isEmpty(sources.at(-1) as ParameterSource)) sources.pop();
  const given = sources.filter((source) => !isEmpty(source) && !Object(source).inject);
  const isWhole = (source: ParameterSource): boolean => given.length === 1 && !!Object(source).pick;
  const draft = objectDraft([...root.properties], root.required) as Input["root"];
  if (descriptions.length > 0) draft.description = descriptions.join("\n");
  return {
    root: draft,
    sources: sources.map((source) => (isWhole(source) ? { all: true } : source)),
    spread: [...spread].map(({ name }) => name),
  };
}
