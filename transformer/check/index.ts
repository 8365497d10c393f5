/** The fourth phase: the faults that show only once a tool's comment, types and options are all known. */
import { userFields, withoutFields } from "../../runtime/spec/model-view.ts";
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { checkOptions } from "../../runtime/spec/options.ts";
import { fitStrict } from "../../runtime/spec/strict.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { type Candidate, type Finding, firstError, layersOverMark } from "../find/findings.ts";
import { asOwnOptions } from "../find/written-options.ts";
import type { Diagnostic } from "../result.ts";
import { FIELD } from "../schema/draft.ts";
import type { ToolTypes } from "../signature/index.ts";
import { locationOf } from "../source/text.ts";
import { checkDeps } from "./deps.ts";
import { checkArgumentNames, checkLooseOptions } from "./guards.ts";
import { checkDefinedTool, checkLostPause } from "./lost-pause.ts";

/** Faults that depend on which fields the model sees. */
function checkView({ own, values, at }: Candidate, tool: string, types: ToolTypes): Diagnostic[] {
  const { schema } = types.fields;
  const { properties } = types.root;
  const names = Object.keys(properties);
  const place = own.places.get("userInputFields") ?? locationOf(at);
  const faults = userFields(schema, own.values)
    .filter((name) => !names.includes(name))
    .map((name) => diagnose("unknownField", place, { tool, name, suggestion: didYouMean(name, names) }));
  if (!values.strict || firstError([...faults, ...types.faults])) return faults;
  return fitStrict(withoutFields(schema, userFields(schema, values))).obstacles.map(({ path, what }) => {
    const field = properties[path.split(/[.[]/)[0] as string]?.[FIELD];
    return diagnose("notStrict", locationOf(field?.at ?? at), { tool, path, what });
  });
}

/** Layers that are each valid can contradict each other, as a cache does a pause. */
function checkLayers(candidate: Candidate): Diagnostic[] {
  const { places } = asOwnOptions(layersOverMark(candidate));
  if (places.size === 0) return [];
  return checkOptions(candidate.values, "tool").map(({ option, message }) =>
    diagnose("badOption", places.get(option) ?? locationOf(candidate.at), { message }),
  );
}

/** `types` is absent when the function has no one signature. */
export function checkTypes(context: Context, candidate: Candidate, tool: string, types?: ToolTypes): Diagnostic[] {
  if (!types) return [diagnose("overloads", locationOf(candidate.at), { tool })];
  if (candidate.isBroken) return [];
  return [
    ...checkLayers(candidate),
    ...checkView(candidate, tool, types),
    ...checkArgumentNames(context, candidate, tool, types),
  ];
}

/** Faults that would let a tool run without a pause that its author meant. */
export function checkPauses(context: Context, candidate: Candidate, tool: string): Diagnostic[] {
  if (candidate.own.faults.length > 0) return [];
  return [...checkLooseOptions(context, candidate, tool), ...checkLostPause(context, candidate, tool)];
}

/** The faults of a finding that are in none of its tools. */
export function checkFinding(context: Context, { faults = [], onAgent, definedBy }: Finding): Diagnostic[] {
  return [
    ...faults,
    ...(onAgent ? checkDeps(context, onAgent.agent, onAgent.entry) : []),
    ...(definedBy ? checkDefinedTool(context, definedBy) : []),
  ];
}
