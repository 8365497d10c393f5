/**
 * How far an edit reaches. A statement's types and comments can depend only on the statements whose names it mentions,
 * so the edit is followed from name to name, and from file to importing file. Wherever that is not certain, as in
 * JavaScript or when an import changes, it reaches the whole file. Global declarations are the caller's concern.
 */
import type { Compiler } from "../compiler/port.ts";
import type { SourceFile, Syntax } from "../compiler/syntax.ts";
import { mentionsToolwright } from "../find/site.ts";
import { blockStartOf } from "../source/nodes.ts";
import {
  bindingsOf,
  hasMutableVariable,
  isExportEquals,
  isImportOrExport,
  namesOf,
  onlyDeclares,
  type Statement,
  statementsOf,
  wordsIn,
} from "../source/outline.ts";
import { isInstalled } from "../source/packages.ts";

/** A statement whose text is as it was. */
export interface Unchanged extends Statement {
  /** How far it has moved in its file. */
  shift: number;
  /** Whether it may mean something else now. */
  isAffected: boolean;
}

export interface FileReach {
  /** In order. */
  unchanged: Unchanged[];
  /** The names that may mean something else now, in this file and to its importers. */
  names: Set<string>;
  /** From this offset on, any name may have been narrowed differently. */
  narrowedFrom: number;
}

/** By file. A file that the edit does not reach has no entry. */
export type Reach = ReadonlyMap<string, FileReach | "whole">;

/** JSX, JSDoc types and declaration files can all depend on a name without mentioning it. */
const isPlainModule = ({ fileName, isDeclarationFile }: SourceFile): boolean =>
  /\.[cm]?ts$/.test(fileName) && !isDeclarationFile;

/** An import inside a statement, or a name that is spelt with an escape. */
const HIDDEN_MENTION = /\b(import|require)\s*[(/]|\\u/;

/** Pairs equal statements, keeping their order, on which overloads and merged declarations depend. */
function compare(before: SourceFile, after: SourceFile): { unchanged: Unchanged[]; changed: Statement[] } {
  const earlier = statementsOf(before);
  const indexes = new Map(earlier.map(({ text }, index) => [text, index]));
  const unchanged: Unchanged[] = [];
  const changed: Statement[] = [];
  let next = 0;
  for (const statement of statementsOf(after)) {
    const index = earlier[next]?.text === statement.text ? next : (indexes.get(statement.text) ?? -1);
    const match = index >= next ? earlier[index] : undefined;
    // The first comment of a file is read as its heading.
    if (!match || (match.node.pos === 0) !== (statement.node.pos === 0)) {
      changed.push(statement);
      continue;
    }
    for (const removed of earlier.slice(next, index)) changed.push(removed);
    unchanged.push({ ...statement, shift: statement.node.pos - match.node.pos, isAffected: false });
    next = index + 1;
  }
  return { unchanged, changed: [...changed, ...earlier.slice(next)] };
}

/** What the new text of a file affects by itself. `before` is `file` if only its imports have been reached. */
function startIn(
  compiler: Compiler,
  before: SourceFile | undefined,
  file: SourceFile | undefined,
): FileReach | "whole" {
  if (!before || !file || !isPlainModule(file)) return "whole";
  if (mentionsToolwright(before) !== mentionsToolwright(file)) return "whole";
  const { unchanged, changed } = compare(before, file);
  const isLocal = ({ node, text }: Statement): boolean => onlyDeclares(compiler, node) && !HIDDEN_MENTION.test(text);
  if (!changed.every(isLocal) || blockStartOf(compiler, before) !== blockStartOf(compiler, file)) return "whole";
  if (unchanged.some(({ node }) => isExportEquals(compiler, node))) return "whole";
  const unsure = unchanged.filter(({ node, text }) => hasMutableVariable(compiler, node) || HIDDEN_MENTION.test(text));
  for (const statement of unsure) statement.isAffected = true;
  const names = new Set([...changed, ...unsure].flatMap((statement) => namesOf(compiler, statement)));
  return { unchanged, names, narrowedFrom: Infinity };
}

/** Adds all that the file's affected names affect in turn. `isReached` tells of the module that a specifier names. */
function spreadIn(compiler: Compiler, reach: FileReach, isReached: (specifier: Syntax) => boolean): void {
  const { names } = reach;
  const links = reach.unchanged.filter(({ node }) => isImportOrExport(compiler, node));
  const bindings = links.flatMap(({ node }) => bindingsOf(node).map((binding) => ({ ...binding, node })));
  for (const { name, original, node } of bindings) {
    if (original === undefined && (!node.moduleSpecifier || isReached(node.moduleSpecifier))) names.add(name);
  }
  const others = reach.unchanged.filter(({ node }) => !isImportOrExport(compiler, node));
  const pending = new Map(others.map((statement) => [statement, wordsIn(statement.text)]));
  for (let count = -1; count !== names.size; ) {
    count = names.size;
    for (const { name, original = name } of bindings) if (names.has(original)) names.add(name);
    for (const [statement, words] of pending) {
      const { node } = statement;
      statement.isAffected ||= node.pos >= reach.narrowedFrom || words.some((word) => names.has(word));
      if (!statement.isAffected) continue;
      pending.delete(statement);
      for (const name of namesOf(compiler, statement)) names.add(name);
      if (!onlyDeclares(compiler, node)) reach.narrowedFrom = Math.min(reach.narrowedFrom, node.end);
    }
  }
}

/** For each of `roots` and all that they import at any depth, the files among them that import it. */
function importersAmong(compiler: Compiler, roots: readonly string[]): Map<string, string[]> {
  const importers = new Map(roots.map((fileName): [string, string[]] => [fileName, []]));
  for (const fileName of importers.keys()) {
    if (isInstalled(fileName)) continue;
    for (const imported of compiler.importsOf(fileName)) {
      if (!importers.has(imported)) importers.set(imported, []);
      importers.get(imported)?.push(fileName);
    }
  }
  return importers;
}

/** `changed`, and each file that imports one of them at any depth. */
function withImporters(importers: ReadonlyMap<string, string[]>, changed: Iterable<string>): Set<string> {
  const reached = new Set([...changed].filter((fileName) => importers.has(fileName)));
  for (const fileName of reached) for (const importer of importers.get(fileName) ?? []) reached.add(importer);
  return reached;
}

/** The files among `all` whose types an edit of the modules `changed` can affect. */
export const filesReached = (compiler: Compiler, changed: Iterable<string>, all: readonly string[]): string[] => [
  ...withImporters(importersAmong(compiler, all), changed),
];

/** Follows the edits of `changed` as far as `roots`. The two programs have the same files. */
export function reachOf(before: Compiler, compiler: Compiler, changed: ReadonlySet<string>, roots: string[]): Reach {
  const importers = importersAmong(compiler, roots);
  const reached = withImporters(importers, changed);
  const spellings = new Set([...reached].map((fileName) => fileName.toLowerCase()));
  const isReached = (specifier: Syntax): boolean => {
    const module = compiler.entityAt(specifier);
    return !module || compiler.filesOf(module).some((fileName) => spellings.has(fileName.toLowerCase()));
  };

  const reach = new Map<string, FileReach | "whole">();
  for (const fileName of reached) {
    const file = compiler.file(fileName);
    reach.set(fileName, startIn(compiler, changed.has(fileName) ? before.file(fileName) : file, file));
  }
  // A file goes back into the queue whenever an import brings it news, so imports may form a ring.
  const queue = new Set(reached);
  for (const fileName of queue) {
    queue.delete(fileName);
    const own = reach.get(fileName) ?? "whole";
    if (own !== "whole") spreadIn(compiler, own, isReached);
    for (const importer of importers.get(fileName) ?? []) {
      const theirs = reach.get(importer) ?? "whole";
      if (theirs === "whole") continue;
      const count = theirs.names.size;
      if (own === "whole") reach.set(importer, "whole");
      else for (const name of own.names) theirs.names.add(name);
      if (own === "whole" || theirs.names.size > count) queue.add(importer);
    }
  }
  return reach;
}
