/** The state of reading one tool's types. */

import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose, type FaultName, type FaultValues } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { isInstalled } from "../source/packages.ts";
import { locationOf } from "../source/text.ts";
import type { Draft } from "./draft.ts";
import { type Hint, MOST_LEVELS, TooBig } from "./hints.ts";
import type { Unfolding } from "./unfolding.ts";

/** A place in a tool's input. */
export interface Place {
  path: string;
  /** The nearest name that the user can edit. */
  at: Syntax;
  level: number;
  /** Set below a declaration with no written type, where `any` is the compiler's guess. */
  inferred: boolean;
}

/** A type whose reading is under way. */
export interface OpenType {
  key: string;
  isList: boolean;
  /** Set once the type is found inside itself. */
  name?: string;
}

export interface Reading extends Unfolding {
  readonly tool: string;
  readonly faults: Diagnostic[];
  readonly definitions: Map<string, Draft>;
  /** The names of finished definitions, by type and spelling. */
  readonly defined: Map<string, string>;
  readonly openTypes: OpenType[];
  readonly typeIds: Map<Type, number>;
  schemas: number;
  /** The way back in, for the types that a type holds. */
  readType(type: Type, hint: Hint, place: Place): Draft;
}

export function below(place: Place, step: string, declaration?: Syntax): Place {
  if (place.level >= MOST_LEVELS) throw new TooBig();
  const isEditable = declaration?.name && !isInstalled(declaration.getSourceFile().fileName);
  return {
    path: place.path === "" ? step.replace(/^\./, "") : place.path + step,
    at: isEditable ? (declaration.name as Syntax) : place.at,
    level: place.level + 1,
    inferred: declaration?.type ? false : place.inferred,
  };
}

/** Reports a type that has no schema. What it returns only lets reading go on, to find the other faults. */
export function refuse<Name extends FaultName>(
  { tool, faults }: Reading,
  name: Name,
  { path, at }: Place,
  values: Omit<FaultValues<Name>, "tool" | "path">,
): Draft {
  faults.push(diagnose(name, locationOf(at), { ...values, tool, path: path || "the root" } as FaultValues<Name>));
  return {};
}
