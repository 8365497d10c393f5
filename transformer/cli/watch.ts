/** `--watch`. An event only prompts a look at the disk, so a lost or doubled one cannot leave the output stale. */
import { existsSync, type FSWatcher, watch as watchFolder } from "node:fs";
import { dirname } from "node:path";
import type { Loaded, Project } from "../project/project.ts";
import { BuildError } from "../project/report.ts";
import type { Workspace } from "../project/workspace.ts";
import { printReports } from "./print.ts";
import { projectsOf } from "./projects.ts";

/** Long enough for an editor to finish one save, and for the file's stamp to be sure. */
const SETTLE_MS = 25;

const foldersOf = ({ tree, stamps }: Loaded): string[] => {
  const folders = new Set(tree.folders);
  return [...folders, ...[...stamps.keys()].filter((path) => !folders.has(path)).map(dirname)];
};

/** Calls `run` now, and again whenever a project has changed. It throws only if the first call cannot be made. */
export function watch(workspace: Workspace, run: (projects: readonly Project[]) => void): void {
  let watchers: FSWatcher[] = [];
  let seen: Loaded[] = [];
  let timer: NodeJS.Timeout | undefined;

  const update = (): void => {
    workspace.refresh();
    const projects = projectsOf(workspace);
    const states = projects.map(({ loaded }) => loaded);
    // Watching starts afresh each time, as a folder that was deleted and made again is a new folder to the system.
    const before = watchers;
    const folders = [...new Set(states.flatMap(foldersOf))].filter((folder) => existsSync(folder));
    watchers = folders.map((folder) => watchFolder(folder, schedule).on("error", schedule));
    for (const watcher of before) watcher.close();
    if (states.length !== seen.length || states.some((state) => !seen.includes(state))) run(projects);
    seen = states;
    if (projects.some((project) => project.hasChanged([...project.loaded.stamps.keys()]))) schedule();
  };

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      try {
        update();
      } catch (error) {
        if (!(error instanceof BuildError)) throw error;
        printReports(error.reports, process.stdout);
        seen = [];
      }
    }, SETTLE_MS);
  }
  update();
}
