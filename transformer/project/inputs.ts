/**
 * Everything that a result was read from: files, the places where the compiler looked and found nothing, links, and the
 * folders that a tsconfig includes. Watchers and the cache both learn from it whether the result still holds.
 */
import { createHash } from "node:crypto";
import { type Stats, statSync } from "node:fs";
import { readText, realPathOf } from "./files.ts";
import { readTree, type Tree, type TreeQuery } from "./tree.ts";

/** In hex, as it may name a file on a system that ignores case. */
export const hashOf = (text: string | Buffer): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

/** A file's content, and the stamp that spares us reading it again. */
type Content = [hash: string, stamp: string];

/** Plain data, by path. */
export interface SavedInputs {
  texts: [string, Content][];
  kinds: [string, Kind][];
  links: [string, string][];
  /** By the query as JSON. */
  trees: [string, string][];
}

type Kind = "file" | "folder" | "none";

const MISSING = "missing";
/** In place of a hash or a stamp, it matches nothing. */
const UNSURE = "";

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // To the compiler too, a path that leads through a file or a locked folder does not exist.
    return undefined;
  }
}

function kindOf(path: string): Kind {
  const stats = statsOf(path);
  if (!stats) return "none";
  return stats.isDirectory() ? "folder" : "file";
}

/** File systems round their clocks down: most by a few milliseconds, and some to whole seconds. */
function changedSince({ ctimeMs }: Stats, time: number): boolean {
  const slackMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return ctimeMs > time - slackMs && ctimeMs <= Date.now() + slackMs;
}

const stampOf = ({ mtimeMs, ctimeMs, size, ino }: Stats): string => `${mtimeMs} ${ctimeMs} ${size} ${ino}`;

function readContent(path: string): { text: string; content: Content; stats?: Stats } {
  const start = Date.now();
  const text = kindOf(path) === "file" ? readText(path) : "";
  const stats = statsOf(path);
  if (!stats?.isFile()) return { text, content: [MISSING, MISSING] };
  return { text, content: [hashOf(text), changedSince(stats, start) ? UNSURE : stampOf(stats)], stats };
}

export class Inputs {
  readonly #texts = new Map<string, Content>();
  readonly #kinds = new Map<string, Kind>();
  readonly #links = new Map<string, string>();
  readonly #trees = new Map<string, string>();

  constructor(...saved: SavedInputs[]) {
    for (const { texts, kinds, links, trees } of saved) {
      for (const [path, content] of texts) this.#texts.set(path, content);
      for (const [path, kind] of kinds) this.#kinds.set(path, kind);
      for (const [path, target] of links) this.#links.set(path, target);
      for (const [query, hash] of trees) this.#trees.set(query, hash);
    }
  }

  save(): SavedInputs {
    return { texts: [...this.#texts], kinds: [...this.#kinds], links: [...this.#links], trees: [...this.#trees] };
  }

  /** Answers a compiler that asks whether `path` exists. One that finds a package.json reads it next. */
  probe(path: string): Kind {
    const kind = kindOf(path);
    if (kind === "file" && path.endsWith("/package.json")) this.include(path);
    else if (!this.#kinds.has(path)) this.#kinds.set(path, kind);
    return kind;
  }

  follow(path: string): string {
    const target = realPathOf(path);
    if (!this.#links.has(path)) this.#links.set(path, target);
    return target;
  }

  /**
   * Gives a file's text. Pass `readAt` if a compiler has read the file since that time: where the two may have seen
   * different text, the file counts as changed.
   */
  read(path: string, readAt?: number): string {
    const { text, content, stats } = readContent(path);
    const isUnsure = readAt !== undefined && (!stats || changedSince(stats, readAt));
    this.#texts.set(path, isUnsure ? [UNSURE, UNSURE] : content);
    this.#kinds.delete(path);
    return text;
  }

  /** Adds a file, which need not exist, unless it is there already. */
  include(path: string): void {
    if (!this.#texts.has(path)) this.read(path);
  }

  /** Walks the folders that a compiler has walked since `readAt`. */
  addTree(query: TreeQuery, readAt: number): Tree {
    const tree = readTree(query);
    const isUnsure = tree.folders.map(statsOf).some((stats) => stats && changedSince(stats, readAt));
    this.#trees.set(JSON.stringify(query), isUnsure ? UNSURE : hashOf(tree.listing));
    return tree;
  }

  /** The hash of a file that was read. It is empty if that is not sure, and `undefined` if the file was not read. */
  versionOf(path: string): string | undefined {
    return this.#texts.get(path)?.[0];
  }

  /** Whether a file that was read has other text now. */
  hasChanged(path: string): boolean {
    const before = this.#texts.get(path);
    if (!before) return false;
    const stats = statsOf(path);
    if (before[1] === (stats ? stampOf(stats) : MISSING)) return false;
    const { content } = readContent(path);
    if (content[0] !== before[0]) return true;
    this.#texts.set(path, content);
    return false;
  }

  /** The files whose text has changed. `undefined` when more has: something has come, gone or been linked elsewhere. */
  changedFiles(): string[] | undefined {
    for (const [path, kind] of this.#kinds) if (kindOf(path) !== kind) return undefined;
    for (const [path, target] of this.#links) if (realPathOf(path) !== target) return undefined;
    for (const [query, hash] of this.#trees) if (hashOf(readTree(JSON.parse(query)).listing) !== hash) return undefined;
    const changed = [...this.#texts.keys()].filter((path) => this.hasChanged(path));
    return changed.every((path) => kindOf(path) === "file") ? changed : undefined;
  }

  isCurrent(): boolean {
    return this.changedFiles()?.length === 0;
  }

  /** Every file and folder whose coming, going or change would matter, and the folders in which a new file would. */
  places(): { paths: string[]; folders: string[] } {
    return {
      paths: [...this.#texts.keys(), ...this.#kinds.keys(), ...this.#links.keys()],
      folders: [...this.#trees.keys()].flatMap((query) => readTree(JSON.parse(query)).folders),
    };
  }
}
