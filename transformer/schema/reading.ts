/** The state of reading one tool's types. */

import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { FaultName, FaultValues } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import type { Draft } from "./draft.ts";
import { MAX_LEVELS, TooBig } from "./limits.ts";
import type { PathFilter } from "./paths.ts";
import type { Hint } from "./written/hints.ts";
import type { Unfolding } from "./written/unfolding.ts";

/** A place in a tool's input. */
export interface Place {
  path: string;
  /** The nearest name that the user can edit. */
  at: Syntax;
  level: number;
  /** Set below a declaration with no written type, where `any` is the compiler's guess. */
  inferred: boolean;
  /** Set where another package wrote the type, which the build then narrows by itself. */
  isForeign?: boolean;
  /** The paths of `pick`, `omit` and `fixed` that reach this place. */
  filter?: PathFilter;
  /** Gives a reason to leave out a package's optional property of the object here. Only `pick` overrules it. */
  avoid?: (name: string) => string | undefined;
  /**
   * The nearest optional property or parameter that holds this place, which a fault offers to `omit`. Empty while there
   * is none, and absent where there is no such option, as in `schemaOf`.
   */
  optionalPath?: string;
}

/** A property, or a member of a union, that the model is not offered. */
export interface LeftOut {
  path: string;
  /** Completes "left out, as ...". */
  reason: string;
}

/** A type that has no schema. It becomes a diagnostic unless what holds it is left out. */
export interface Unsendable {
  fault: FaultName;
  place: Place;
  values: object;
}

/** A type whose reading is under way. */
export interface OpenType {
  key: string;
  isList: boolean;
  /** Set once the type is found inside itself. */
  name?: string;
}

/** A type that has been read, and what was left out of it, by paths that start at the type. */
export interface ReadType {
  draft: Draft;
  leftOut: LeftOut[];
}

export interface Reading extends Unfolding {
  readonly tool: string;
  readonly faults: Diagnostic[];
  readonly unsendable: Unsendable[];
  readonly leftOut: LeftOut[];
  /** The recursive types, by name. */
  readonly definitions: Map<string, Draft>;
  /** By type and spelling. */
  readonly finished: Map<string, ReadType>;
  readonly openTypes: OpenType[];
  schemas: number;
  /** Whether a file belongs to another package. */
  isForeignFile(fileName: string): boolean;
  /** `readType`, passed in to avoid an import cycle. */
  readType(type: Type, hint: Hint, place: Place, members?: readonly Type[]): Draft;
}

export const isForeignNode = (reading: Reading, node: Syntax): boolean =>
  reading.isForeignFile(node.getSourceFile().fileName);

/** The place of a list's items, or of a record's keys or values. */
export function below(place: Place, step: string): Place {
  if (place.level >= MAX_LEVELS) throw new TooBig();
  const path = place.path === "" ? step.replace(/^\./, "") : place.path + step;
  return { ...place, path, level: place.level + 1, avoid: undefined };
}

/** Notes a type that has no schema. What it returns only lets reading go on, to find the other faults. */
export function refuse<Name extends FaultName>(
  { unsendable }: Reading,
  fault: Name,
  place: Place,
  values: Omit<FaultValues<Name>, "tool" | "path" | "suggestion">,
): Draft {
  unsendable.push({ fault, place, values });
  return {};
}

export const hasFaults = ({ faults, unsendable }: Reading): boolean =>
  unsendable.length > 0 || faults.some(({ severity }) => severity === "error");
