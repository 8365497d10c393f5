/** Puts a doc comment's entries on the properties that they name, and reports what is missing on either side. */
import { nearest } from "../../runtime/spec/nearest.ts";
import type { DocFormat } from "../../runtime/spec/options.ts";
import { within } from "../comments/attached.ts";
import type { Doc } from "../comments/doc-comment.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose, someOf } from "../diagnostics/catalogue.ts";
import { CONSTRAINTS } from "../schema/constraints.ts";
import { type Draft, FIELD } from "../schema/draft.ts";
import { withoutBrackets } from "../schema/paths.ts";
import type { Reading } from "../schema/reading.ts";
import { draftsAt } from "../schema/recursion.ts";
import { applyDoc } from "../schema/tags.ts";
import { locationOf } from "../source/text.ts";
import type { Input } from "./input-schema.ts";
import type { Parameter } from "./parameters.ts";

export function applyEntries(
  reading: Reading,
  input: Input,
  parameters: readonly Parameter[],
  doc: Doc,
  isRequired: boolean,
): void {
  const { tool } = reading;
  // The user cannot mend a package's comment.
  const faults = reading.isForeignFile(doc.at.fileName) ? [] : reading.faults;
  const leftOut = reading.leftOut.map(({ path }) => `${withoutBrackets(path)}.`);
  const { root, spread } = input;
  const names = Object.keys(root.properties);
  const hidden = ["this", ...parameters.flatMap(({ name, inject }) => (inject ? (name ?? []) : []))];
  const hasPattern = parameters.some(({ name }) => name === undefined);
  const isParent = (name: string): boolean => doc.parameters.some((entry) => entry.name.startsWith(`${name}.`));
  // A destructured parameter has no name in the code, so its entry can use any that is not a slip for another.
  const isSpread = (name: string): boolean =>
    spread.includes(name) ||
    (hasPattern && !Object.hasOwn(root.properties, name) && (isParent(name) || !nearest(name, names)));
  for (const entry of doc.parameters) {
    const isKey = Object.hasOwn(root.properties, entry.name);
    const [first = "", ...rest] = isKey ? [entry.name] : entry.name.replaceAll("[]", "").split(".");
    if (!isKey && hidden.includes(first)) continue;
    const skipsFirst = isSpread(first) && (!isKey || isParent(first));
    const steps = skipsFirst ? rest : [first, ...rest];
    const { found, suggestion } = draftsAt(reading, root, steps);
    if (found.length === 0 && leftOut.some((path) => `${steps.join(".")}.`.startsWith(path))) continue;
    const isOnlyInjected = found[0] === root && spread.length === 0;
    for (const draft of isOnlyInjected ? [] : found)
      applyDoc(reading, draft, doc, entry.text, entry.tags, { path: entry.name });
    if (found.length > 0 || (rest.length > 0 && faults.length > 0)) continue;
    const fault = isRequired ? "unknownParameter" : "unknownParameterWarning";
    faults.push(diagnose(fault, within(doc, entry), { tool, name: entry.name, suggestion }));
  }
  for (const tag of doc.tags) {
    if (Object.hasOwn(CONSTRAINTS, tag.name))
      faults.push(diagnose("strayConstraint", within(doc, tag), { tool, tag: tag.name }));
  }
}

const EXAMPLES: Record<Exclude<DocFormat, "auto">, (name: string) => string> = {
  jsdoc: (name) => `@param ${name} ...`,
  google: (name) => `Args: ${name}: ...`,
  numpy: (name) => `Parameters / ---------- / ${name} / ...`,
  sphinx: (name) => `:param ${name}: ...`,
};

/** The style to show the fix in: the one that the comment already uses. */
function styleOf(text: string, format: DocFormat): keyof typeof EXAMPLES {
  if (format !== "auto") return format;
  if (/:(param|arg)\b/.test(text)) return "sphinx";
  if (/\bParameters\s[\s*]*---/i.test(text)) return "numpy";
  return /\b(Args|Arguments|Parameters):/i.test(text) ? "google" : "jsdoc";
}

/** The user's own gaps are errors. A package's are one warning, as the user cannot write its comments. */
export function requireDescriptions(reading: Reading, root: Draft, comment: string, format: DocFormat): void {
  const { tool, faults } = reading;
  const inPackage = new Map<string, Syntax>();
  for (const [name, draft] of Object.entries(root.properties ?? {})) {
    const field = draft[FIELD];
    if (!field || field.described) continue;
    const example = EXAMPLES[styleOf(comment, format)](name);
    if (field.isForeign) inPackage.set(name, field.at);
    else faults.push(diagnose("undocumentedParameter", locationOf(field.at), { tool, name, example }));
  }
  const [at] = inPackage.values();
  if (at) faults.push(diagnose("undescribedInPackage", locationOf(at), { tool, names: someOf(inPackage.keys()) }));
}
