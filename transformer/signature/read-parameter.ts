/** One parameter's schema, narrowed by the options and, for a package's, by the build. */

import { docOf } from "../comments/attached.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { reasonToHide } from "../schema/credentials.ts";
import { type Draft, FIELD, objectDraft } from "../schema/draft.ts";
import { withoutKeys } from "../schema/hidden.ts";
import { readWritten, tryWritten } from "../schema/index.ts";
import { leaveOut, reportUnsendable, whatOf } from "../schema/narrowing.ts";
import { type PathFilter, withoutBrackets } from "../schema/paths.ts";
import { isForeignNode, type Place, type Reading, type Unsendable } from "../schema/reading.ts";
import { applyDoc } from "../schema/tags.ts";
import { literalAt } from "../source/literals.ts";
import { locationOf } from "../source/text.ts";
import { isUntypedOptions, mustBeFixed, REFUSED_KEYS } from "./credentials.ts";
import { type Parameter, propertyNames } from "./parameters.ts";

/** The reading of one tool's parameters. */
export interface InputReading {
  reading: Reading;
  /** The paths of all its options. */
  filter: PathFilter;
  /** Where a fault is reported that has no place of its own. */
  at: Syntax;
}

/** How one parameter stands in the input. */
export interface Placing {
  /** Empty when its properties are the input's own. */
  path: string;
  filter: PathFilter | undefined;
  /** Whether it is left out, and no fault, if it cannot be sent. */
  isDispensable: boolean;
}

/** Whether `pick` names this path or one inside it. */
export const isPicked = ({ pending }: PathFilter, path: string): boolean =>
  pending.some(({ rule }) => rule.option === "pick" && `${withoutBrackets(rule.path)}.`.startsWith(`${path}.`));

export const reachesFixed = ({ pending }: PathFilter, path: string): boolean =>
  pending.some(({ rule }) => rule.option === "fixed" && `${withoutBrackets(rule.path)}.`.startsWith(`${path}.`));

/** The user cannot change a package's type, so these faults name the options that get around it. */
function reportInPackage({ reading, at }: InputReading, causes: readonly Unsendable[]): void {
  const { tool, faults } = reading;
  // Every member of a union can fail at one path, and the first says enough.
  for (const cause of new Map(causes.toReversed().map((each) => [each.place.path, each])).values()) {
    const { path } = cause.place;
    if (cause.fault === "requiredLeftOut") reading.unsendable.push(cause);
    else if (cause.fault === "tooBig")
      faults.push(diagnose("packageTooBig", locationOf(at), { tool, under: path && `${path}.` }));
    else {
      const fixable = path.replace(/\[.*/, "");
      faults.push(diagnose("packageParameter", locationOf(at), { tool, path, fixable, what: whatOf(cause) }));
    }
  }
  reportUnsendable(reading);
}

/** The reader leaves out a package's optional credentials. A required one must be given by `fixed`, or named by `pick`. */
function settleCredentials(input: InputReading, draft: Draft, parameter: Parameter, path: string): Draft {
  const { reading, filter, at } = input;
  if (!parameter.isForeign) return draft;
  if (draft.anyOf)
    return { ...draft, anyOf: draft.anyOf.map((each) => settleCredentials(input, each, parameter, path)) };
  if (isUntypedOptions(parameter, draft)) {
    const reason = "it may carry a credential or redirect the request";
    for (const key of REFUSED_KEYS) reading.leftOut.push({ path: `${path}.${key}`, reason });
    return withoutKeys({ ...draft, type: "object", additionalProperties: {} }, REFUSED_KEYS);
  }
  for (const name of draft.required?.filter(reasonToHide) ?? []) {
    const inner = path === "" ? name : `${path}.${name}`;
    const isOffered = draft.properties?.[name]?.[FIELD]?.isForeign && !isPicked(filter, inner);
    if (isOffered && mustBeFixed(name, propertyNames(reading.session.compiler, parameter))) {
      reading.faults.push(diagnose("requiredCredential", locationOf(at), { tool: reading.tool, path: inner }));
    }
  }
  return draft;
}

function readType(input: InputReading, parameter: Parameter, place: Place, isDispensable: boolean): Draft | undefined {
  const { reading } = input;
  const written = parameter.written ?? parameter.declaration?.initializer;
  if (!parameter.isForeign) return readWritten(reading, parameter.type, written, place);
  const { draft, causes } = tryWritten(reading, parameter.type, written, place);
  if (causes[0] && isDispensable && causes[0].fault !== "tooBig") {
    leaveOut(reading, place, "it", causes[0]);
    return undefined;
  }
  reportInPackage(input, causes);
  // Its properties would be at the root once `pick` has made it small enough.
  return place.path === "" && causes.some(({ fault }) => fault === "tooBig") ? objectDraft([], []) : draft;
}

/** `undefined` for a parameter that is left out. */
export function readParameter(input: InputReading, parameter: Parameter, placing: Placing): Draft | undefined {
  const { reading } = input;
  const { session } = reading;
  const { declaration, isForeign } = parameter;
  const { path } = placing;
  const filter = placing.filter?.pending.length ? placing.filter : undefined;
  const at = declaration?.name && !isForeignNode(reading, declaration) ? declaration.name : input.at;
  const optionalPath = parameter.optional ? path : "";
  // A type that is read with `avoid` is not shared with its other uses, so it is given only where it has an effect.
  const avoid = propertyNames(session.compiler, parameter).some(reasonToHide) ? reasonToHide : undefined;
  const place = {
    path,
    at,
    level: 0,
    inferred: !parameter.written,
    isForeign,
    filter,
    avoid,
    optionalPath,
  };
  const read = readType(input, parameter, place, placing.isDispensable);
  if (!read) return undefined;
  const draft = settleCredentials(input, read, parameter, path);
  draft[FIELD] = { at, described: false, isForeign };
  // The comment before a lone parameter without brackets is its function's.
  const doc = declaration && declaration.pos !== declaration.parent.pos ? docOf(session, declaration) : undefined;
  if (doc) applyDoc(reading, draft, doc, doc.description, doc.tags, place);
  const value = declaration?.initializer && literalAt(session.compiler, declaration.initializer);
  if (value !== undefined && parameter.name !== undefined) draft.default = value;
  return draft;
}
