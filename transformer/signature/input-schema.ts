/** Joins a function's parameters into the one object that the model fills in. */
import type { ParameterSource } from "../../runtime/spec/spec.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { type Draft, FIELD, objectDraft } from "../schema/draft.ts";
import { markHidden } from "../schema/hidden.ts";
import { applyFilter } from "../schema/paths.ts";
import { SKIPPED } from "../schema/properties.ts";
import { locationOf } from "../source/text.ts";
import { mustBeSupplied } from "./credentials.ts";
import { API_KEY, reasonsToSetAside, spreadOf } from "./layout.ts";
import { type Parameter, propertyNames } from "./parameters.ts";
import { type InputReading, isPicked, reachesFixed, readParameter } from "./read-parameter.ts";

export interface Input {
  root: Draft & { properties: Record<string, Draft> };
  sources: ParameterSource[];
  /** The parameters that gave their properties instead of themselves. A destructured one has no name. */
  spread: (string | undefined)[];
}

/** The source of a parameter that is left out. No property has this name, so the function gets `undefined`. */
const NOTHING = "";

/** The root object while parameters are added to it. */
interface Root {
  properties: Map<string, Draft>;
  required: string[];
  descriptions: string[];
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

/** Adds a parameter's properties, or gives `undefined` if it is no plain object. */
function addSpread(input: InputReading, root: Root, parameter: Parameter): ParameterSource | undefined {
  const { reading, filter } = input;
  const draft = readParameter(input, parameter, { path: "", filter, isDispensable: false }) as Draft;
  const object = spreadOf(reading, draft, parameter);
  if (!object) return undefined;
  const { properties = {}, required = [] } = object;
  for (const [key, each] of Object.entries(properties)) addProperty(input, root, key, each, required.includes(key));
  if (draft[FIELD]?.described) root.descriptions.push(draft.description as string);
  const declared = filter.pending.length > 0 ? propertyNames(reading.session.compiler, parameter) : [];
  const fixed = declared.filter((name) => reachesFixed(filter, name));
  return { pick: [...new Set([...Object.keys(properties), ...fixed])] };
}

/** A package's destructured parameter that is no plain object gets a name. The user's own is an error. */
function addUnnamed(input: InputReading, root: Root, parameter: Parameter, aside?: string): string {
  const { faults, tool } = input.reading;
  const faultsBefore = faults.length;
  const name = addNamed(
    input,
    root,
    parameter,
    root.properties.has("input") ? `input${root.properties.size}` : "input",
    aside,
  );
  if (!parameter.isForeign && faults.length === faultsBefore) {
    faults.push(diagnose("unnamedParameter", locationOf(parameter.declaration?.name ?? input.at), { tool }));
  }
  return name;
}

const isEmpty = (source: ParameterSource): boolean => source === NOTHING || Object(source).rest === NOTHING;

/** Without the empty ones at the end, as some functions count their arguments. A sole object takes the whole input. */
function simplified(sources: readonly ParameterSource[]): ParameterSource[] {
  const kept = sources.slice(0, sources.findLastIndex((source) => !isEmpty(source)) + 1);
  const given = kept.filter((source) => !isEmpty(source) && !Object(source).inject);
  return kept.map((source) => (given.length === 1 && Object(source).pick ? { all: true } : source));
}

/**
 * `spread` are the parameters to try at the root. Paths depend on that, and whether an object is plain shows only once
 * it is read. So if one is not, it is returned, and the caller reads again without it.
 */
export function readInput(
  input: InputReading,
  parameters: readonly Parameter[],
  spread: ReadonlySet<Parameter>,
): Input | { notPlain: Parameter } {
  const { session, faults, tool } = input.reading;
  const { compiler } = session;
  const aside = reasonsToSetAside(compiler, parameters);
  const root: Root = { properties: new Map(), required: [], descriptions: [] };
  const add = (parameter: Parameter): ParameterSource | undefined => {
    const { inject, name, rest } = parameter;
    if (inject) return { inject };
    if (spread.has(parameter)) return addSpread(input, root, parameter);
    const reason = aside.get(parameter);
    const key =
      name === undefined ? addUnnamed(input, root, parameter, reason) : addNamed(input, root, parameter, name, reason);
    return rest ? { rest: key } : key;
  };
  const sources: ParameterSource[] = [];
  for (const parameter of parameters) {
    const source = add(parameter);
    if (source === undefined) return { notPlain: parameter };
    sources.push(source);
    const path = parameter.name ?? "";
    if (root.properties.has(path) && !isPicked(input.filter, path) && mustBeSupplied(compiler, parameter, parameters)) {
      faults.push(diagnose("requiredCredential", locationOf(input.at), { tool, path }));
    }
  }
  const draft = objectDraft([...root.properties], root.required) as Input["root"];
  if (root.descriptions.length > 0) draft.description = root.descriptions.join("\n");
  return { root: draft, sources: simplified(sources), spread: [...spread].map(({ name }) => name) };
}
