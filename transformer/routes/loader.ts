/** `toolwright/loader`. */
import { resolve } from "node:path";
import { BuildError, formatLine, inOrder, isError } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import { compileFile, toBundlerOutput } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

export type { PluginOptions };

/** The part of webpack's loader API that is used here. Turbopack has it too. */
interface LoaderContext {
  resourcePath: string;
  getOptions(): PluginOptions;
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
  const { edited, reports = [], watchFiles = [] } = compileFile(workspace, this.resourcePath, code) ?? {};
  for (const fileName of watchFiles) this.addDependency(resolve(fileName));
  for (const report of inOrder(reports)) if (!isError(report)) this.emitWarning(new Error(formatLine(report)));
  const output = edited ? toBundlerOutput(edited, this.resourcePath) : { code, map: inputMap };
  this.callback(reports.some(isError) ? new BuildError(reports.filter(isError)) : null, output.code, output.map);
}
