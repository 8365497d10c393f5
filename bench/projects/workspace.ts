/** The folder that generated projects live in. They see the packed toolwright, the peers and the compilers. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { install, pack, root } from "../../test/support/packed.ts";

const bench = join(root, "bench");
const require = createRequire(import.meta.url);

/** A file of the benchmark itself. */
export const benchFile = (path: string): string => join(bench, path);

/** A file of an installed package, whatever its `exports` allow. */
export function packageFile(name: string, path: string): string {
  const folders = (require.resolve.paths(name) ?? []).map((folder) => join(folder, name));
  const folder = folders.find((each) => existsSync(each));
  if (!folder) throw new Error(`${name} is not installed. Run "npm ci", then "npm run bench".`);
  return join(folder, path);
}

export const versionOf = (name: string): string =>
  JSON.parse(readFileSync(packageFile(name, "package.json"), "utf8")).version;

/** Kept after a run, so that a project can be profiled. */
const workspace = benchFile(".cache");

export function openWorkspace(): void {
  rmSync(workspace, { recursive: true, force: true });
  mkdirSync(workspace);
  install(pack(workspace), workspace);
}

/** Writes `files` into a new folder whose name starts with `name`. */
export function writeProject(name: string, files: Record<string, string>): string {
  const folder = mkdtempSync(join(workspace, `${name.replaceAll(" ", "-")}-`));
  for (const [path, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Makes `typescript` mean version 7 in one project. */
export function useTypeScript7(project: string): string {
  mkdirSync(join(project, "node_modules"));
  symlinkSync(packageFile("typescript-7", "."), join(project, "node_modules/typescript"), "junction");
  return project;
}
