/** Types to schemas. A `Reading` spans one tool, so that its parameters share definitions and limits. */
import type { Shape } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import type { Session } from "../source/session.ts";
import { locationOf } from "../source/text.ts";
import { type Draft, finish } from "./draft.ts";
import { MOST_LEVELS, MOST_SCHEMAS, TooBig } from "./hints.ts";
import { readType } from "./read-type.ts";
import { type Place, type Reading, refuse } from "./reading.ts";
import { resolve, withDefinitions } from "./recursion.ts";
import { unfold } from "./unfold.ts";

export function startReading(session: Session, tool: string, faults: Diagnostic[]): Reading {
  const reading: Reading = {
    session,
    tool,
    faults,
    onMissing: (name) => faults.push(diagnose("unresolvedName", locationOf(name), { tool, name: name.text ?? "" })),
    insides: new WeakMap(),
    open: new Set(),
    steps: 0,
    definitions: new Map(),
    defined: new Map(),
    openTypes: [],
    typeIds: new Map(),
    schemas: 0,
    unfold: (node, scope) => unfold(reading, node, scope),
    readType: (type, hint, place) => readType(reading, type, hint, place),
  };
  return reading;
}

/** Reads a parameter's type, or that of `schemaOf`. `written` is its annotation, where it has one. */
export function readWritten(reading: Reading, type: Type, written: Syntax | undefined, place: Place): Draft {
  try {
    return readType(reading, type, unfold(reading, written), place);
  } catch (error) {
    if (!(error instanceof TooBig)) throw error;
    reading.open.clear();
    reading.openTypes.length = 0;
    reading.steps = reading.schemas = 0;
    return refuse(reading, "tooBig", place, { schemas: MOST_SCHEMAS, levels: MOST_LEVELS });
  }
}

/** A root is never a reference: providers want to see its type. */
export function shapeOf(reading: Reading, root: Draft): Shape {
  return finish(withDefinitions(reading, { ...resolve(reading, root), ...root, $ref: undefined }));
}
