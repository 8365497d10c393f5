/** The one plugin behind `toolwright/vite`, `/rollup`, `/rolldown`, `/esbuild` and `/webpack`. */
import { isAbsolute, resolve } from "node:path";
import type { UnpluginFactory } from "unplugin";
import { applyEdits } from "../emit/text.ts";
import { reachesEverywhere } from "../project/analyses.ts";
import { fullPath, readText } from "../project/files.ts";
import { BuildError, formatLine, inOrder, isError, type Report, shortPath } from "../project/report.ts";
import { withSourceMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { isInstalled } from "../source/packages.ts";
import { COMPONENT_FILE, componentReports, strippedReports, unseenReports } from "./bypassed.ts";
import { type CompiledFile, compileFile } from "./compile-file.ts";
import { InstalledWatcher } from "./installed-watcher.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

/** A query such as `?raw` asks for something other than the module. Others, such as `?worker_file`, do not. */
const MODULE_ID = {
  include: /\.[cm]?[jt]sx?(\?|$)/,
  exclude: [/[\\/]node_modules[\\/]/, /[?&](raw|url|worker|sharedworker|vue|svelte|astro)(&|$)/],
};

export const pluginFactory: UnpluginFactory<PluginOptions | undefined, false> = (options, { framework }) => {
  const workspace = new Workspace(checkPluginOptions(options).tsconfig);
  /** For each module that may hold tools, the files that its result depends on. */
  const watchedBy = new Map<string, string[]>();
  let installedWatcher: InstalledWatcher | undefined;
  // Rollup stops at the first module that fails, so its errors are held until every module has been seen.
  let held: Report[] | undefined = ["rollup", "rolldown", "vite"].includes(framework) ? [] : undefined;

  /** Every module that has been handed to the plugin. */
  const seen = new Set<string>();

  function compile(path: string, code: string): CompiledFile | undefined {
    seen.add(fullPath(path));
    const onlyReports = (reports: Report[]): CompiledFile | undefined =>
      reports.length > 0 ? { text: code, edits: [], reports, watchFiles: [] } : undefined;
    if (COMPONENT_FILE.test(path)) return onlyReports(componentReports(path, code));
    const compiled = compileFile(workspace, path, code);
    // Rollup's plugin for TypeScript gives compiled code. Elsewhere, such code is a stand-in that a framework means.
    return compiled ?? (framework === "rollup" ? onlyReports(strippedReports(workspace, path)) : undefined);
  }

  const rollupHooks = {
    buildEnd(): void {
      installedWatcher?.close();
      if (held?.length) throw new BuildError(held.splice(0));
    },
  };
  // A bundler's cache knows of no new file, such as one that shadows an import. Ours answers in its place.
  const shouldTransformCachedModule = ({ id }: { id: string }): true | undefined =>
    watchedBy.has(fullPath(id)) || undefined;

  return {
    name: "toolwright",
    enforce: "pre",
    buildStart: () => workspace.refresh(),
    transform: {
      order: "pre",
      // In esbuild, a plugin that answers for a component would take it from the plugin that compiles it.
      filter: {
        id: framework === "esbuild" ? MODULE_ID : { ...MODULE_ID, include: [MODULE_ID.include, COMPONENT_FILE] },
      },
      handler(code, id) {
        const [path = ""] = id.split("?");
        const compiled = isAbsolute(path) ? compile(path, code) : undefined;
        if (!compiled) return undefined;
        const { text, edits, reports, watchFiles } = compiled;
        watchedBy.set(fullPath(path), watchFiles);
        for (const fileName of watchFiles) {
          if (installedWatcher && isInstalled(fileName)) installedWatcher.add(fileName);
          else this.addWatchFile(resolve(fileName));
        }
        const native = this.getNativeBuildContext?.();
        if (native?.framework === "webpack" && edits.length + reports.length > 0)
          native.loaderContext?.cacheable(false);

        for (const report of inOrder(reports)) if (!isError(report)) this.warn(formatLine(report));
        const errors = reports.filter(isError);
        if (held) held.push(...errors);
        else if (errors.length > 0) this.error(new BuildError(errors));
        // esbuild's adapter passes errors and watched files on only with some code.
        return edits.length > 0 ? withSourceMap(applyEdits(text, path, edits), path) : { code, map: null };
      },
    },
    rollup: { ...rollupHooks, shouldTransformCachedModule },
    rolldown: rollupHooks,
    esbuild: {
      setup({ initialOptions, onEnd }) {
        // esbuild gives a file to the first plugin that asks for it, and only its list of inputs tells of the others.
        initialOptions.metafile = true;
        onEnd(({ metafile }) => {
          const { absWorkingDir = "", logLevel } = initialOptions;
          const inputs = Object.keys(metafile?.inputs ?? {}).map((name) => fullPath(absWorkingDir, name));
          const unseen = inputs.filter((fileName) => !seen.has(fileName) && !isInstalled(fileName));
          const lines = inOrder(unseen.flatMap((fileName) => unseenReports(workspace, fileName))).map(formatLine);
          // esbuild fails for the errors of this hook, and does not print them.
          if (logLevel !== "silent") for (const line of lines) console.error(line);
          return { errors: lines.map((text) => ({ text })) };
        });
        // tsup, which is known by this plugin of its own, watches only the files that esbuild lists as inputs.
        if (!initialOptions.plugins?.some(({ name }) => name === "modify-options")) return;
        onEnd(({ metafile }) => {
          for (const fileName of new Set([...watchedBy.values()].flat())) {
            if (metafile) metafile.inputs[shortPath(fileName)] ??= { bytes: 0, imports: [] };
          }
        });
      },
    },
    vite: {
      ...rollupHooks,
      configResolved({ command }) {
        if (command === "serve") held = undefined;
      },
      configureServer({ watcher, environments }) {
        const dependentsOf = (changed: string): string[] =>
          [...watchedBy].flatMap(([fileName, watchFiles]) => (watchFiles.includes(changed) ? fileName : []));
        // Vite reuses a module's code when a file that it imports changes, even one that a plugin watches for it.
        const invalidate = (fileNames: Iterable<string>): void => {
          for (const fileName of fileNames) {
            for (const { moduleGraph } of Object.values(environments)) moduleGraph.onFileChange(fileName);
          }
        };
        const invalidateAll = (path: string): void => {
          if (!MODULE_ID.include.test(path)) return;
          workspace.expire();
          invalidate(watchedBy.keys());
        };
        watcher.on("add", invalidateAll).on("unlink", invalidateAll);
        watcher.on("change", (path) => {
          if (MODULE_ID.include.test(path) && reachesEverywhere(readText(path))) invalidateAll(path);
          invalidate(dependentsOf(fullPath(path)));
        });
        installedWatcher = new InstalledWatcher((changed) => {
          for (const fileName of dependentsOf(changed)) watcher.emit("change", fileName);
        });
      },
    },
  };
};
