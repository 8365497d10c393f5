/** Carries over what was read from the statements that an edit does not reach, to where they stand now. */
import type { Compiler } from "../compiler/port.ts";
import { type Renewal, renewalOf } from "../emit/spec.ts";
import type { Edit, FileAnalysis, Known, ListedTool, Part, Span } from "../result.ts";
import { wordsIn } from "../source/outline.ts";
import { type FileReach, type Reach, reachOf, type Unchanged } from "./reach.ts";

interface Edited {
  before: Compiler;
  compiler: Compiler;
  /** The files with new text. */
  changed: ReadonlySet<string>;
}

interface Change extends Edited {
  reach: Reach;
}

/** The statement that held `offset` before the edit, unless its text has changed. */
function holderOf({ unchanged }: FileReach, offset: number): Unchanged | undefined {
  let low = 0;
  let high = unchanged.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const { node, shift } = unchanged[middle] as Unchanged;
    if (offset < node.pos - shift) high = middle;
    else if (offset >= node.end - shift) low = middle + 1;
    else return unchanged[middle];
  }
  return undefined;
}

const moved = <Moved extends Span>(span: Moved, shift: number): Moved => ({
  ...span,
  start: span.start + shift,
  end: span.end + shift,
});

function movedEdit(reach: FileReach, edit: Edit): Edit | undefined {
  // This one stands at the start of the file's code, which has not moved.
  if (edit.kind === "pauses") return edit;
  const holder = holderOf(reach, edit.start);
  if (!holder) return undefined;
  const { node, shift } = holder;
  const next = moved(edit, shift);
  if ("blockStart" in next && next.blockStart > node.pos - shift) next.blockStart += shift;
  if (next.kind !== "class") return next;
  const decorators = next.decorators.map((use) => ({
    ...moved(use, shift),
    argument: use.argument && moved(use.argument, shift),
  }));
  return { ...next, bodyStart: next.bodyStart + shift, decorators };
}

function movedTool({ changed, reach }: Change, tool: ListedTool): ListedTool | undefined {
  if (!changed.has(tool.fileName)) return tool;
  const inFile = reach.get(tool.fileName) ?? "whole";
  const holder = inFile === "whole" ? undefined : holderOf(inFile, tool.start);
  return holder && moved(tool, holder.shift);
}

const isWhole = <Item>(items: (Item | undefined)[]): items is Item[] => !items.includes(undefined);

/** By changed file. */
type Renewals = ReadonlyMap<string, Renewal>;

function movedPart(change: Change, reach: FileReach, renewals: Renewals, part: Part): Part | undefined {
  const edits = part.edits.map((edit) => movedEdit(reach, edit));
  const tools = part.tools.map((tool) => movedTool(change, tool));
  if (!isWhole(edits) || !isWhole(tools)) return undefined;
  const [renewal] = [...part.sources].flatMap((fileName) => renewals.get(fileName) ?? []);
  if (!renewal) return { ...part, edits, tools };
  // Two files can have had one hash.
  if (part.sources.size > 1) return undefined;
  return {
    ...part,
    edits: edits.map((edit) => ({ ...edit, json: renewal.inJson(edit.json) })),
    tools: tools.map((tool) => ({ ...tool, spec: renewal.inSpec(tool.spec) })),
  };
}

/** The words that a statement has once. Such a name cannot be declared or narrowed in that statement too. */
function singleWords({ text }: Unchanged): Set<string> {
  const seen = new Set<string>();
  const single = new Set<string>();
  for (const word of wordsIn(text)) {
    if (seen.has(word)) single.delete(word);
    else single.add(word);
    seen.add(word);
  }
  return single;
}

function movedEntries(reach: FileReach, entries: Known["plainEntries"]): Known["plainEntries"] {
  const wordsOf = new Map<Unchanged, Set<string>>();
  const kept: Known["plainEntries"] = new Map();
  for (const [offset, name] of entries) {
    const holder = holderOf(reach, offset);
    if (!holder || reach.names.has(name) || holder.node.pos >= reach.narrowedFrom) continue;
    if (!wordsOf.has(holder)) wordsOf.set(holder, singleWords(holder));
    if (wordsOf.get(holder)?.has(name)) kept.set(offset + holder.shift, name);
  }
  return kept;
}

/** What still holds of each analysis, by file. */
export function stillKnown(edits: Edited, analyses: ReadonlyMap<string, FileAnalysis>): Map<string, Known> {
  const { before, compiler, changed } = edits;
  const roots = [...analyses].flatMap(([fileName, { known }]) => (known ? fileName : []));
  const change = { ...edits, reach: reachOf(before, compiler, changed, roots) };
  const renewalFor = (fileName: string): Renewal =>
    renewalOf(before.file(fileName)?.text ?? "", compiler.file(fileName)?.text ?? "");
  const edited = [...changed].filter((fileName) => change.reach.has(fileName));
  const renewals = new Map(edited.map((fileName) => [fileName, renewalFor(fileName)]));

  const all = new Map<string, Known>();
  for (const [fileName, { known }] of analyses) {
    const reach = change.reach.get(fileName) ?? "whole";
    if (!known || reach === "whole") continue;
    const parts: Known["parts"] = new Map();
    for (const { node, shift, isAffected } of reach.unchanged) {
      const part = isAffected ? undefined : known.parts.get(node.pos - shift);
      const next = part && movedPart(change, reach, renewals, part);
      if (next) parts.set(node.pos, next);
    }
    all.set(fileName, { parts, plainEntries: movedEntries(reach, known.plainEntries), read: known.read });
  }
  return all;
}
