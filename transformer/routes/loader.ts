/** `toolwright/loader`. */
import { resolve } from "node:path";
import { applyEdits } from "../emit/text.ts";
import { BuildError, formatLine, inOrder, isError } from "../project/report.ts";
import { withSourceMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { compileFile } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

export type { PluginOptions };

/** The part of webpack's loader API that is used here. Turbopack has it too. */
interface LoaderContext {
  resourcePath: string;
  getOptions(): PluginOptions;
  cacheable?(isCacheable: boolean): void;
  addDependency(path: string): void;
  emitWarning(warning: Error): void;
  callback(error: Error | null, code?: string, map?: unknown): void;
}

/** A loader is called afresh for each file, so the programs live here, by the `tsconfig` option. */
const workspaces = new Map<string | undefined, Workspace>();

/** The loader for Turbopack and webpack. It takes TypeScript and gives TypeScript, with the tools compiled. */
export default function toolwright(this: LoaderContext, code: string, inputMap?: unknown): void {
  const { tsconfig } = checkPluginOptions(this.getOptions());
  const workspace = workspaces.get(tsconfig) ?? new Workspace(tsconfig);
  workspaces.set(tsconfig, workspace);
  const compiled = compileFile(workspace, this.resourcePath, code);
  const { text = code, edits = [], reports = [], watchFiles = [] } = compiled ?? {};
  // webpack's cache trusts a package by its version, and misses a new file. Ours answers in its place.
  if (edits.length + reports.length > 0) this.cacheable?.(false);
  for (const fileName of watchFiles) this.addDependency(resolve(fileName));
  for (const report of inOrder(reports)) if (!isError(report)) this.emitWarning(new Error(formatLine(report)));
  const path = this.resourcePath;
  const output = edits.length > 0 ? withSourceMap(applyEdits(text, path, edits), path) : { code, map: inputMap };
  this.callback(reports.some(isError) ? new BuildError(reports.filter(isError)) : null, output.code, output.map);
}
