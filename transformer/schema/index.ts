/**
 * Types to schemas. A `Reading` spans one tool, so that its parameters share definitions and limits:
 * `startReading`, then `readWritten` for each parameter, then `shapeOf` for the object that holds them all.
 *
 * **Narrowing.** A type is never widened. Where another package wrote it, it is narrowed without being asked:
 * - an optional property, or a member of a union, that cannot be sent is left out;
 * - a type parameter stands for its constraint;
 * - an object with named properties is closed, if its index signature takes any value or none that can be sent.
 *
 * A property is a package's if the package declares it, wherever it is used. For a parameter, the caller says so with
 * `Place.isForeign`. In the user's own declarations the same types are faults, which offer `omit`.
 *
 * **Paths.** `Place.filter` (from `pathFilter`) takes properties away before their types are looked at. Taking away a
 * required one is a fault, unless `fixed` supplies it or a union has other members. An object that loses a property is
 * closed, so the model cannot send it.
 *
 * **Results.** `leftOutOf` gives all that was taken away, with paths that start at `Place.path`. `wrongPaths` gives the
 * paths that named nothing. `draft[FIELD]` says whether a property is described, and whether it is a package's.
 *
 * **Sharing.** A type is read once, and its uses share all below their first level. Change only a draft that
 * `readWritten` or `draftsAt` gave you.
 */
import type { Shape } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { compare } from "../source/nodes.ts";
import { isInstalled } from "../source/packages.ts";
import type { Session } from "../source/session.ts";
import { locationOf } from "../source/text.ts";
import { withDefinitions } from "./definitions.ts";
import { type Draft, finish } from "./draft.ts";
import { MAX_LEVELS, MAX_SCHEMAS, TooBig } from "./limits.ts";
import { type Attempt, attempt, reportUnsendable } from "./narrowing.ts";
import { readType } from "./read-type.ts";
import { type LeftOut, type Place, type Reading, refuse } from "./reading.ts";
import { warnOfLostRules } from "./warnings.ts";
import { unfold } from "./written/unfold.ts";

export function startReading(session: Session, tool: string, faults: Diagnostic[]): Reading {
  const reading: Reading = {
    session,
    tool,
    faults,
    unsendable: [],
    leftOut: [],
    onMissing: (name) => faults.push(diagnose("unresolvedName", locationOf(name), { tool, name: name.text ?? "" })),
    insides: new WeakMap(),
    accessed: new Map(),
    open: new Set(),
    builders: new Set(),
    ids: new Map(),
    steps: 0,
    definitions: new Map(),
    finished: new Map(),
    openTypes: [],
    schemas: 0,
    isForeignFile: (fileName) => isInstalled(fileName) || session.compiler.isStandardLibrary(fileName),
    unfold: (node, scope) => unfold(reading, node, scope),
    readType: (type, hint, place, members) => readType(reading, type, hint, place, members),
  };
  return reading;
}

function readWithinLimits(reading: Reading, type: Type, written: Syntax | undefined, place: Place): Draft {
  try {
    const known = reading.builders.size;
    const draft = readType(reading, type, unfold(reading, written), place);
    if (!place.isForeign) warnOfLostRules(reading, [...reading.builders].slice(known), place);
    return draft;
  } catch (error) {
    if (!(error instanceof TooBig)) throw error;
    reading.open.clear();
    reading.finished.clear();
    reading.openTypes.length = 0;
    reading.steps = 0;
    reading.schemas = 0;
    return refuse(reading, "tooBig", place, { schemas: MAX_SCHEMAS, levels: MAX_LEVELS });
  }
}

/** Reads a parameter's type, or that of `schemaOf`. `written` is its annotation, where it has one. */
export function readWritten(reading: Reading, type: Type, written: Syntax | undefined, place: Place): Draft {
  const draft = readWithinLimits(reading, type, written, place);
  reportUnsendable(reading);
  return draft;
}

/** As `readWritten`, but the caller decides what becomes of the types that cannot be sent. */
export const tryWritten = (reading: Reading, type: Type, written: Syntax | undefined, place: Place): Attempt =>
  attempt(reading, () => readWithinLimits(reading, type, written, place));

/** What the model is not offered, by path, with each entry once. */
export function leftOutOf({ leftOut }: Reading): LeftOut[] {
  const distinct = new Map(leftOut.map((entry) => [`${entry.path} ${entry.reason}`, entry]));
  return [...distinct].sort(([a], [b]) => compare(a, b)).map(([, entry]) => entry);
}

export function shapeOf(reading: Reading, root: Draft): Shape {
  return finish(withDefinitions(root, reading.definitions));
}
