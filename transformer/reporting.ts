/** Which of the faults and edits that the phases made a file's result holds, each once. */
import { TOOL_FAULTS } from "./diagnostics/tool-faults.ts";
import { layersOverMark, type ToolRequest } from "./find/findings.ts";
import type { Diagnostic, Edit } from "./result.ts";
import { compare } from "./source/nodes.ts";

/** `faultsOf` compiles the same tool as it stands elsewhere. */
export function faultsToReport(
  request: ToolRequest,
  faults: readonly Diagnostic[],
  faultsOf: (other: ToolRequest) => Diagnostic[],
): Diagnostic[] {
  const { reports, otherFix = "" } = request;
  if (reports === "none" || faults.length === 0) return [];
  if (reports === "all") {
    return faults.map((fault) =>
      fault.severity === "error" ? { ...fault, message: fault.message + otherFix } : fault,
    );
  }
  if (reports === "options") {
    const inOptions = layersOverMark(request).flatMap((layer) => layer.faults);
    return faults.filter((fault) => inOptions.includes(fault) || fault.code === TOOL_FAULTS.lostPause.code);
  }
  const keyOf = ({ code, fileName, start }: Diagnostic): string => `${code} ${start} ${fileName}`;
  const known = new Set(faultsOf(reports).map(keyOf));
  return faults.filter((fault) => !known.has(keyOf(fault)));
}

/** The first of those with each key. */
function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map<string, Item>();
  for (const item of items) if (!byKey.has(keyOf(item))) byKey.set(keyOf(item), item);
  return [...byKey.values()];
}

export const inOrder = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  distinct(diagnostics, ({ fileName, start, message }) => `${fileName} ${start} ${message}`).sort(
    (a, b) => compare(a.fileName, b.fileName) || a.start - b.start || a.code - b.code || compare(a.message, b.message),
  );

/** Each overload of a function can have the tag, and several tools can ask for one guard. */
export const distinctEdits = (edits: readonly Edit[]): Edit[] =>
  distinct(edits, (edit) =>
    edit.kind === "function" ? `${edit.name} in ${edit.blockStart}` : `${edit.kind} ${edit.start} ${edit.end}`,
  );
