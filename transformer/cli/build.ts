/** `toolwright build` and `toolwright check`. */
import type { Loaded, Project } from "../project/project.ts";
import { inOrder, isError, printable, type Report, shortPath } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import type { Flags } from "./commands.ts";
import { count, printReports } from "./print.ts";
import { projectsOf, toolReports } from "./projects.ts";
import { watch } from "./watch.ts";

type Mode = "build" | "check";

function compileProject(mode: Mode, { loaded, settings, configFile }: Project): Report[] {
  const { program, results } = loaded;
  const ours = toolReports(loaded);
  const writes = mode === "build" && !settings.options.noEmit;
  if (mode === "build" && !writes)
    console.log(printable(`${shortPath(configFile)} sets "noEmit", so nothing is written.`));
  return [...ours, ...(writes ? program.build(results, ours.some(isError)) : program.check(results))];
}

function summary(mode: Mode, projects: readonly Project[], reports: readonly Report[]): string {
  const errors = inOrder(reports).filter(isError).length;
  if (errors > 0) return `Found ${count(errors, "error")}.`;
  const byFile = new Map(projects.flatMap(({ loaded }) => [...loaded.results]));
  const tools = [...byFile.values()].reduce((sum, analysis) => sum + analysis.tools.length, 0);
  return `${mode === "build" ? "Built" : "Checked"} ${count(tools, "tool")}.`;
}

export function compile(mode: Mode, flags: Flags): number {
  const workspace = new Workspace(flags.project);
  const compiled = new WeakMap<Loaded, Report[]>();
  const run = (projects: readonly Project[]): number => {
    const reports = projects.flatMap((project) => {
      const found = compiled.get(project.loaded) ?? compileProject(mode, project);
      compiled.set(project.loaded, found);
      return found;
    });
    const exitCode = printReports(reports, process.stdout);
    console.log(summary(mode, projects, reports) + (flags.watch ? " Watching for changes." : ""));
    return exitCode;
  };
  if (!flags.watch) return run(projectsOf(workspace));
  watch(workspace, run);
  return 0;
}
