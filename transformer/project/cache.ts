/**
 * The cache on disk, in `node_modules/.cache/toolwright`. An entry that is missing or damaged, or that another build of
 * toolwright or another compiler wrote, is a miss. So nothing here can fail a build.
 */
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { filesAbove } from "./files.ts";
import { findCompiler } from "./find-compiler.ts";
import { hashOf, Inputs, type SavedInputs } from "./inputs.ts";

const ownFile = fileURLToPath(import.meta.url);

let ownHash: string | undefined;

/** Of the package's build-time code: this module's folder of shared chunks, and the entry points above it. */
function hashOfOwnBuild(): string {
  ownHash ??= hashOf(
    Buffer.concat(
      [dirname(ownFile), dirname(dirname(ownFile))].flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => /\.c?js$/.test(name))
          .sort()
          .map((name) => readFileSync(join(folder, name))),
      ),
    ),
  );
  return ownHash;
}

/** A value, and all that it was read from. */
export interface Tracked<Value> {
  value: Value;
  inputs: Inputs;
}

/** Says what an entry is about. A later entry of the same name replaces it, so the cache does not grow with edits. */
type Name = readonly string[];

export class Cache {
  /** Absent where there is no place for one, and when toolwright runs from its source, which has no build to hash. */
  readonly #folder: string | undefined;
  /** What all entries depend on. */
  readonly identity: string;

  constructor(projectFolder: string) {
    const { manifest, version } = findCompiler(projectFolder);
    const [packages] = ownFile.endsWith(".ts") ? [] : filesAbove(projectFolder, "node_modules");
    this.#folder = packages && `${packages}/.cache/toolwright`;
    this.identity = JSON.stringify([ownFile.endsWith(".ts") ? randomUUID() : hashOfOwnBuild(), manifest, version]);
  }

  /** `key` is any further text that the value depends on. */
  read<Value>(name: Name, key = ""): Value | undefined {
    if (!this.#folder) return undefined;
    try {
      const text = readFileSync(this.#fileOf(name), "utf8");
      const json = text.slice(text.indexOf("\n") + 1);
      return text.startsWith(`${this.#seal(key, json)}\n`) ? JSON.parse(json) : undefined;
    } catch {
      return undefined;
    }
  }

  /** The entry appears in one step, so writers need no lock: the last one wins, and each wrote a true entry. */
  write(name: Name, value: unknown, key = ""): void {
    if (!this.#folder) return;
    const json = JSON.stringify(value);
    const draft = `${this.#folder}/${randomUUID()}.tmp`;
    try {
      mkdirSync(this.#folder, { recursive: true });
      try {
        writeFileSync(draft, `${this.#seal(key, json)}\n${json}`);
        renameSync(draft, this.#fileOf(name));
      } finally {
        rmSync(draft, { force: true });
      }
    } catch {
      // On a read-only or full disk, the next run does the work again.
    }
  }

  /** The entry as it was written. Its inputs may have changed since. */
  readTracked<Value>(name: Name, key?: string): Tracked<Value> | undefined {
    const entry = this.read<{ value: Value; inputs: SavedInputs }>(name, key);
    return entry && { value: entry.value, inputs: new Inputs(entry.inputs) };
  }

  writeTracked(name: Name, { value, inputs }: Tracked<unknown>, key?: string): void {
    this.write(name, { value, inputs: inputs.save() }, key);
  }

  /** The stored value if its inputs are unchanged, and otherwise what `compute` gives, which is then stored. */
  remember<Value>(name: Name, compute: (inputs: Inputs) => Value, key?: string): Tracked<Value> {
    const stored = this.readTracked<Value>(name, key);
    if (stored?.inputs.isCurrent()) return stored;
    const inputs = new Inputs();
    const fresh = { value: compute(inputs), inputs };
    this.writeTracked(name, fresh, key);
    return fresh;
  }

  #fileOf(name: Name): string {
    return `${this.#folder}/${hashOf(JSON.stringify(name))}`;
  }

  /** The first line of an entry. It shows both that the rest is whole, and what it was made for. */
  #seal(key: string, json: string): string {
    return hashOf([this.identity, hashOf(key), json].join("\n"));
  }
}

const caches = new Map<string, Cache>();

/** Throws a `BuildError` when `folder` has no compiler that works. */
export function cacheFor(folder: string): Cache {
  const cache = caches.get(folder) ?? new Cache(folder);
  caches.set(folder, cache);
  return cache;
}
