/** Finishes the options that take paths once the input is read, and reports the paths that are wrong. */
import type { FixedSteps } from "../../runtime/spec/spec.ts";
import { diagnose, someOf } from "../diagnostics/catalogue.ts";
import type { WrittenOptions } from "../find/written-options.ts";
import type { Location } from "../result.ts";
import { type Draft, FIELD } from "../schema/draft.ts";
import { markHidden, withoutHidden } from "../schema/hidden.ts";
import { type PathRule, withoutBrackets, wrongPaths } from "../schema/paths.ts";
import { SKIPPED } from "../schema/properties.ts";
import { hasFaults } from "../schema/reading.ts";
import { draftsAt } from "../schema/recursion.ts";
import { propertiesAt } from "../source/literals.ts";
import { locationOf } from "../source/text.ts";
import { followFixed, unpickedHolder } from "./fixed.ts";
import type { InputReading } from "./read-parameter.ts";

/** Whether a plain value is written for a path whose type it does not have. Objects and functions are not judged. */
function isMistyped({ reading }: InputReading, options: WrittenOptions, { path, types }: PathRule): boolean {
  const { compiler } = reading.session;
  const fixed = options.expressions.get("fixed");
  const written = fixed && propertiesAt(compiler, fixed).properties.get(path)?.value;
  const type = written && compiler.typeAt(written);
  if (!type || types.length === 0 || !/^(literal|string|number)$/.test(compiler.typeKind(type))) return false;
  return !types.some((each) => compiler.typeKind(each) === "generic" || compiler.isAssignable(type, each));
}

interface WrongPath {
  option: string;
  path: string;
  suggestion: string;
}

const placeOf = ({ at }: InputReading, options: WrittenOptions, option: string): Location =>
  options.places.get(option) ?? locationOf(at);

/** Gives the steps to each fixed value, and the paths that end at a key of a record. */
function applyFixed(
  input: InputReading,
  root: Draft,
  options: WrittenOptions,
): { steps: Map<string, FixedSteps>; keys: Set<string> } {
  const { reading, filter } = input;
  const steps = new Map<string, FixedSteps>();
  const keys = new Set<string>();
  for (const { rule } of filter.pending.filter(({ rule }) => rule.option === "fixed")) {
    const { path } = rule;
    const found = followFixed(reading, root, rule);
    const why = isMistyped(input, options, rule) ? "its value is not of the property's type" : found.obstacle;
    if (why)
      reading.faults.push(
        diagnose("badFixedValue", placeOf(input, options, "fixed"), { tool: reading.tool, path, why }),
      );
    Object.assign(root, found.root);
    steps.set(path, found.steps);
    if (found.isKey) keys.add(path);

    const holder = unpickedHolder(path, options.values.pick);
    if (!holder) continue;
    for (const draft of draftsAt(reading, root, holder).found) markHidden(draft);
    reading.leftOut.push({ path: holder.join("."), reason: SKIPPED.pick });
  }
  // Only a path makes the build read what is hidden, so nothing deeper is.
  const levels = filter.pending.reduce((most, { rest }) => Math.max(most, rest.split(".").length), 0);
  Object.assign(root, withoutHidden(root, levels));
  return { steps, keys };
}

function applyDescribe({ reading }: InputReading, root: Draft, options: WrittenOptions): WrongPath[] {
  return Object.entries(options.values.describe ?? {}).flatMap(([path, description]) => {
    const isKey = Object.hasOwn(root.properties ?? {}, path);
    const { found, suggestion } = draftsAt(reading, root, isKey ? [path] : withoutBrackets(path).split("."));
    for (const draft of found) {
      draft.description = description;
      draft[FIELD] &&= { ...draft[FIELD], described: true };
    }
    // A type that was refused has no properties for a path to find.
    return found.length > 0 || hasFaults(reading) ? [] : [{ option: "describe", path, suggestion }];
  });
}

/** Changes `root` for `fixed` and `describe`, and gives the steps to each fixed value. */
export function applyPaths(input: InputReading, root: Draft, options: WrittenOptions): Map<string, FixedSteps> {
  const { reading, filter } = input;
  const { steps, keys } = applyFixed(input, root, options);
  const isFixedPath = ({ option, path }: WrongPath): boolean => (option === "fixed" ? keys : steps).has(path);
  const wrong = [...wrongPaths(filter).filter((each) => !isFixedPath(each)), ...applyDescribe(input, root, options)];
  if (wrong.length === 0) return steps;

  const top = [...new Set([...Object.keys(root.properties ?? {}), ...(filter.names ?? [])])];
  for (const { option, path, suggestion } of wrong) {
    // A parameter that is a union keeps its name, which is easy to forget.
    const lacksPrefix = top.length === 1 && !path.startsWith(top[0] as string);
    const hint = suggestion || (lacksPrefix ? ` Did you mean "${top[0]}.${path}"?` : "");
    const values = { option, path, suggestion: hint, tool: reading.tool, names: someOf(top) };
    reading.faults.push(diagnose("unknownPath", placeOf(input, options, option), values));
  }
  return steps;
}
