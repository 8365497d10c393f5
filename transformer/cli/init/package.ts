/** The package that `init` is setting up, as each of its steps sees it. */
import { readdirSync } from "node:fs";
import { parse } from "jsonc-parser";
import { fullPath, readText } from "../../project/files.ts";
import type { Changes } from "./changes.ts";
import { setJson } from "./json-edit.ts";

export interface Manifest {
  type?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  workspaces?: unknown;
  jest?: object;
  tsup?: object;
  tsdown?: object;
}

export const readManifest = (folder: string): Manifest => parse(readText(fullPath(folder, "package.json"))) ?? {};

export class Package {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly changes: Changes;

  constructor(folder: string, changes: Changes) {
    this.folder = folder;
    this.manifest = readManifest(folder);
    this.changes = changes;
  }

  path(name: string): string {
    return fullPath(this.folder, name);
  }

  get scripts(): [name: string, command: string][] {
    return Object.entries(this.manifest.scripts ?? {}).filter(([, command]) => typeof command === "string");
  }

  dependsOn(name: string): boolean {
    return name in { ...this.manifest.dependencies, ...this.manifest.devDependencies };
  }

  hasScriptLike(pattern: RegExp): boolean {
    return this.scripts.some(([, command]) => pattern.test(command));
  }

  /** Whether a script runs `program`. In a workspace it may be another package that depends on it. */
  runs(program: string): boolean {
    return this.hasScriptLike(new RegExp(`(^|[\\s"'/])${program}($|[\\s"'.])`));
  }

  /** Such as vitest.config.ts and vitest.config.e2e.ts. */
  configsOf(program: string): string[] {
    const pattern = new RegExp(`^${program}(\\.\\w+)?\\.config(\\.\\w+)?\\.([cm]?[jt]s|json)$`);
    const names = readdirSync(this.folder).filter((name) => pattern.test(name) && !name.endsWith(".d.ts"));
    return names.map((name) => this.path(name));
  }

  setInManifest(path: string[], value: string): void {
    this.changes.edit(this.path("package.json"), `set ${path.join(".")} to ${JSON.stringify(value)}`, (text) =>
      setJson(text || "{\n}\n", path, value),
    );
  }
}
