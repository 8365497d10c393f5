/** Finishes the options that take paths once the input is read, and reports the paths that are wrong. */
import type { ToolSpec } from "../../runtime/spec/spec.ts";
import { diagnose, someOf } from "../diagnostics/catalogue.ts";
import type { WrittenOptions } from "../find/written-options.ts";
import { type Draft, FIELD } from "../schema/draft.ts";
import { type PathRule, withoutBrackets, wrongPaths } from "../schema/paths.ts";
import { hasFaults } from "../schema/reading.ts";
import { draftsAt } from "../schema/recursion.ts";
import { propertiesAt } from "../source/literals.ts";
import { locationOf } from "../source/text.ts";
import { followFixed } from "./fixed.ts";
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

/** Changes `root` for `fixed` and `describe`, and gives the steps to each fixed value. */
export function applyPaths(input: InputReading, root: Draft, options: WrittenOptions): ToolSpec["fixed"] {
  const { reading, filter } = input;
  const { tool, faults } = reading;
  const isRead = !hasFaults(reading);
  const placeOf = (option: string) => options.places.get(option) ?? locationOf(input.at);
  const topNames = [
    ...Object.keys(root.properties ?? {}),
    ...reading.leftOut.map(({ path }) => path.replace(/[.[].*/s, "")),
  ];
  const names = someOf(new Set(topNames.filter((name) => name !== "*")));

  const steps: [string, NonNullable<ToolSpec["fixed"]>[string]][] = [];
  const keys = new Set<string>();
  for (const { rule } of filter.pending.filter(({ rule }) => rule.option === "fixed")) {
    const found = followFixed(reading, root, rule);
    const why = isMistyped(input, options, rule) ? "its value is not of the property's type" : found.obstacle;
    if (why) faults.push(diagnose("badFixedValue", placeOf("fixed"), { tool, path: rule.path, why }));
    if (found.isKey) keys.add(rule.path);
    Object.assign(root, found.root);
    steps.push([rule.path, found.steps]);
  }

  const wrong: { option: string; path: string; suggestion: string }[] = wrongPaths(filter).filter(
    ({ option, path }) => option !== "fixed" || !keys.has(path),
  );
  for (const [path, description] of Object.entries(options.values.describe ?? {})) {
    const isKey = Object.hasOwn(root.properties ?? {}, path);
    const { found, suggestion } = draftsAt(reading, root, isKey ? [path] : withoutBrackets(path).split("."));
    if (found.length === 0 && isRead) wrong.push({ option: "describe", path, suggestion });
    for (const draft of found) {
      draft.description = description;
      draft[FIELD] &&= { ...draft[FIELD], described: true };
    }
  }
  for (const each of wrong) faults.push(diagnose("unknownPath", placeOf(each.option), { ...each, tool, names }));
  return steps.length > 0 ? Object.fromEntries(steps) : undefined;
}
