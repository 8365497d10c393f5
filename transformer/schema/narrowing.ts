/** What becomes of a type that cannot be sent: it is left out where that only narrows the input, or else reported. */
import { diagnose, type FaultName, type FaultValues } from "../diagnostics/catalogue.ts";
import { locationOf } from "../source/text.ts";
import type { Draft } from "./draft.ts";
import type { Place, Reading, Unsendable } from "./reading.ts";

export const NO_VALUE = "a type with no JSON value";

/** Such a member or optional property is no loss, so it is left out of anyone's type without a word. */
export const hasNoValue = ({ values }: Unsendable): boolean => (values as { what?: string }).what === NO_VALUE;

export function whatOf({ fault, values }: Unsendable): string {
  const { what, member, option } = values as Record<string, string>;
  switch (fault) {
    case "objectWithMethods":
      return `an object with ${member}`;
    case "requiredLeftOut":
      return `required, and left out by ${option}`;
    case "indexConflict":
      return "of a type that the index signature of its object does not allow";
    case "implicitAny":
    case "unresolvedType":
      return "of a type that is not known";
    default:
      return what ?? "of a type that depends on a type parameter";
  }
}

/** Notes that what stands at `place` is left out for `cause`. `subject` is "it" or "a member of its union". */
export function leaveOut(reading: Reading, { path }: Place, subject: string, cause: Unsendable): void {
  const verb =
    cause.place.path === path ? "is" : `needs "${cause.place.path.slice(path.length).replace(/^\./, "")}", which is`;
  reading.leftOut.push({ path, reason: `${subject} ${verb} ${whatOf(cause)}` });
}

export interface Attempt {
  draft: Draft;
  /** Why the draft cannot be used. Empty if it can. */
  causes: Unsendable[];
}

/** Reads a type, and holds back the faults that it has. */
export function attempt({ unsendable, leftOut }: Reading, read: () => Draft): Attempt {
  const faultsBefore = unsendable.length;
  const leftOutBefore = leftOut.length;
  const draft = read();
  const causes = unsendable.splice(faultsBefore);
  if (causes.length > 0) leftOut.length = leftOutBefore;
  return { draft, causes };
}

/** Turns the types that were refused and not left out into diagnostics. */
export function reportUnsendable({ tool, faults, unsendable }: Reading): void {
  for (const { fault, place, values } of unsendable.splice(0)) {
    const { path, at, optionalPath } = place;
    const suggestion = optionalPath ? ` Or leave it out with the option omit: [${JSON.stringify(optionalPath)}].` : "";
    const all = { ...values, tool, path: path || "the root", suggestion };
    faults.push(diagnose(fault, locationOf(at), all as FaultValues<FaultName>));
  }
}
