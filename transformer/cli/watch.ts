/** `--watch`. An event only prompts a look at the disk, so a lost or doubled one cannot leave the output stale. */
import { existsSync, type FSWatcher, watch as watchFolder } from "node:fs";
import { dirname } from "node:path";
import { foldersAbove } from "../project/files.ts";
import type { Loaded, Project } from "../project/project.ts";
import { BuildError } from "../project/report.ts";
import type { Workspace } from "../project/workspace.ts";
import { printReports } from "./print.ts";
import { projectsOf } from "./projects.ts";

/** Long enough for an editor to finish one save, and for the file's stamp to be sure. */
const SETTLE_MS = 25;

/** The compiler looks into each folder up to the root. Of those busy folders, only one that it found a file in counts. */
function foldersOf({ configFile, loaded }: Project): string[] {
  const { paths, folders } = loaded.inputs.places();
  const above = foldersAbove(dirname(configFile));
  const counts = (path: string): boolean =>
    !above.includes(dirname(path)) || (!above.includes(path) && existsSync(path));
  return [...folders, ...paths.filter(counts).map(dirname)];
}

function watchIfThere(folder: string, onEvent: () => void): FSWatcher | undefined {
  try {
    return watchFolder(folder, onEvent).on("error", onEvent);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EACCES"].includes(`${(error as NodeJS.ErrnoException).code}`)) return undefined;
    throw error;
  }
}

/** Calls `run` now, and again whenever a project has changed. It throws only if the first call cannot be made. */
export function watch(workspace: Workspace, run: (projects: readonly Project[]) => void): void {
  let watchers: FSWatcher[] = [];
  let seen: Loaded[] = [];
  let timer: NodeJS.Timeout | undefined;

  const update = (): void => {
    workspace.refresh();
    const projects = projectsOf(workspace);
    const states = projects.map(({ loaded }) => loaded);
    if (states.length !== seen.length || states.some((state) => !seen.includes(state))) run(projects);
    seen = states;
    // Watching starts afresh each time, as a folder that was deleted and made again is a new folder to the system.
    const before = watchers;
    watchers = [...new Set(projects.flatMap(foldersOf))].flatMap((folder) => watchIfThere(folder, schedule) ?? []);
    for (const watcher of before) watcher.close();
    // This finds what has changed before the new watchers could see it.
    if (!states.every(({ inputs }) => inputs.isCurrent())) schedule();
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
