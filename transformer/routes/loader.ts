/** `toolwright/loader`. */
import { dirname, resolve } from "node:path";
import { applyEdits } from "../emit/text.ts";
import { fullPath, realPathOf } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import { BuildError, formatLine, inOrder, isError } from "../project/report.ts";
import { withSourceMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { isInstalled } from "../source/packages.ts";
import { type CompiledFile, compileFile } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

export type { PluginOptions };

/** The part of webpack's loader API that is used here. Turbopack has it too. */
interface LoaderContext {
  resourcePath: string;
  getOptions(): PluginOptions;
  cacheable?(isCacheable: boolean): void;
  addDependency(path: string): void;
  addContextDependency(folder: string): void;
  emitWarning(warning: Error): void;
  callback(error: Error | null, code?: string, map?: unknown): void;
}

/**
 * A folder stands for all below it, so the project's own, with its packages and its output, is never named. Hidden
 * folders hold what the framework generates.
 */
function dependOnSources(context: LoaderContext, { configFile, tools }: Project): void {
  const root = `${dirname(configFile)}/`;
  const folders = new Set<string>();
  for (const [fileName] of tools.versions) {
    if (isInstalled(fileName)) continue;
    const [first = "", ...rest] = fileName.slice(root.length).split("/");
    if (!fileName.startsWith(root) || rest.length === 0) context.addDependency(resolve(fileName));
    else if (!first.startsWith(".")) folders.add(resolve(root, first));
  }
  for (const folder of folders) context.addContextDependency(folder);
}

/**
 * Turbopack spreads files over several processes and keeps what each gives, so no process can tell when a build starts.
 * A file that has tools is therefore always compiled after a new look at the disk.
 */
function compileCurrent(workspace: Workspace, path: string, code: string): CompiledFile | undefined {
  workspace.expireIfRepeated(path);
  const wasDue = workspace.isDue;
  const compiled = compileFile(workspace, path, code);
  if (wasDue || !compiled?.edits.length) return compiled;
  workspace.expire();
  return compileFile(workspace, path, code);
}

/** A loader is called afresh for each file, so the programs live here, by the `tsconfig` option. */
const workspaces = new Map<string | undefined, Workspace>();

/** The loader for Turbopack and webpack. It takes TypeScript and gives TypeScript, with the tools compiled. */
export default function toolwright(this: LoaderContext, code: string, inputMap?: unknown): void {
  const { tsconfig } = checkPluginOptions(this.getOptions());
  const workspace = workspaces.get(tsconfig) ?? new Workspace(tsconfig);
  workspaces.set(tsconfig, workspace);
  const compiled = compileCurrent(workspace, this.resourcePath, code);
  const { text = code, edits = [], reports = [], watchFiles = [] } = compiled ?? {};
  // webpack's cache trusts a package by its version, and misses a new file. Ours answers in its place.
  if (edits.length + reports.length > 0) this.cacheable?.(false);
  for (const fileName of watchFiles) this.addDependency(resolve(fileName));
  // Turbopack's cache cannot be turned off, and any source can come to add to a type or to shadow an import.
  const project = edits.length > 0 ? workspace.owner(realPathOf(fullPath(this.resourcePath))) : undefined;
  if (project) dependOnSources(this, project);
  for (const report of inOrder(reports)) if (!isError(report)) this.emitWarning(new Error(formatLine(report)));
  const path = this.resourcePath;
  const output = edits.length > 0 ? withSourceMap(applyEdits(text, path, edits), path) : { code, map: inputMap };
  this.callback(reports.some(isError) ? new BuildError(reports.filter(isError)) : null, output.code, output.map);
}
