/** The one plugin behind `toolwright/vite`, `/rollup`, `/esbuild` and `/webpack`. */
import { isAbsolute, resolve } from "node:path";
import type { UnpluginFactory } from "unplugin";
import { reachesEverywhere } from "../project/analyses.ts";
import { fullPath, readText } from "../project/files.ts";
import { BuildError, formatLine, inOrder, isError, type Report } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import { compileFile, toBundlerOutput } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

/** A query such as `?raw` asks for something other than the module. Others, such as `?worker_file`, do not. */
const MODULE_ID = {
  include: /\.([cm]?ts|tsx)(\?|$)/,
  exclude: [/[\\/]node_modules[\\/]/, /[?&](raw|url|worker|sharedworker|vue|svelte|astro)(&|$)/],
};

export const pluginFactory: UnpluginFactory<PluginOptions | undefined, false> = (options, { framework }) => {
  const workspace = new Workspace(checkPluginOptions(options).tsconfig);
  const watchedBy = new Map<string, string[]>();
  // Rollup stops at the first module that fails, so its errors are held until every module has been seen.
  let held: Report[] | undefined = framework === "rollup" || framework === "vite" ? [] : undefined;
  const buildEnd = (): void => {
    if (held?.length) throw new BuildError(held.splice(0));
  };

  return {
    name: "toolwright",
    enforce: "pre",
    buildStart: () => workspace.refresh(),
    transform: {
      order: "pre",
      filter: { id: MODULE_ID },
      handler(code, id) {
        const [path = ""] = id.split("?");
        const compiled = isAbsolute(path) ? compileFile(workspace, path, code) : undefined;
        if (!compiled) return undefined;
        const { edited, reports, watchFiles } = compiled;
        watchedBy.set(fullPath(path), watchFiles);
        for (const fileName of watchFiles) this.addWatchFile(resolve(fileName));
        for (const report of inOrder(reports)) if (!isError(report)) this.warn(formatLine(report));
        const errors = reports.filter(isError);
        if (held) held.push(...errors);
        else if (errors.length > 0) this.error(new BuildError(errors));
        // esbuild's adapter passes errors and watched files on only with some code.
        return edited ? toBundlerOutput(edited, path) : { code, map: null };
      },
    },
    rollup: { buildEnd },
    vite: {
      buildEnd,
      configResolved({ command }) {
        if (command === "serve") held = undefined;
      },
      configureServer({ watcher, environments }) {
        // Vite reuses a module's code when a file that it imports changes, even one that a plugin watches for it.
        const invalidate = (path: string): void => {
          const changed = fullPath(path);
          const isGlobal = MODULE_ID.include.test(changed) && reachesEverywhere(readText(changed));
          if (isGlobal) workspace.refresh();
          for (const [fileName, watchFiles] of watchedBy) {
            if (!isGlobal && !watchFiles.includes(changed)) continue;
            for (const { moduleGraph } of Object.values(environments)) moduleGraph.onFileChange(fileName);
          }
        };
        watcher.on("change", invalidate).on("add", invalidate);
      },
    },
  };
};
