/** `toolwright build` and `toolwright check`. */
import { Inputs } from "../project/inputs.ts";
import type { Loaded, Project } from "../project/project.ts";
import { inOrder, isError, printable, type Report, shortPath } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import type { Flags } from "./commands.ts";
import { count, printReports } from "./print.ts";
import { projectsOf, toolReports } from "./projects.ts";
import { watch } from "./watch.ts";

type Mode = "build" | "check";

interface Outcome {
  reports: Report[];
  /** How many tools each file has. */
  toolCounts: [fileName: string, count: number][];
  outputs: string[];
}

function compileProject(mode: Mode, { loaded, settings }: Project): Outcome {
  const { program, results } = loaded;
  const ours = toolReports(loaded);
  const { reports, outputs } =
    mode === "build" && !settings.options.noEmit
      ? program.build(results, ours.some(isError))
      : { reports: program.check(results), outputs: [] };
  const toolCounts = [...results].map(([fileName, { tools }]): [string, number] => [fileName, tools.length]);
  return { reports: [...ours, ...reports], toolCounts, outputs };
}

/** Does nothing, and loads no compiler, if neither the sources nor the output have changed since the last time. */
function compileOnce(mode: Mode, project: Project): Outcome {
  // We cannot know what another transformer reads.
  if (project.settings.hasOtherTransformers) return compileProject(mode, project);
  const name = [mode, project.configFile];
  const stored = project.cache.readTracked<Outcome>(name);
  if (stored?.inputs.isCurrent()) return stored.value;

  const outcome = compileProject(mode, project);
  const inputs = new Inputs(project.loaded.inputs.save());
  for (const fileName of outcome.outputs) inputs.include(fileName);
  project.cache.writeTracked(name, { value: outcome, inputs });
  project.storeTools();
  return outcome;
}

function summary(mode: Mode, outcomes: readonly Outcome[]): string {
  const errors = inOrder(outcomes.flatMap(({ reports }) => reports)).filter(isError).length;
  if (errors > 0) return `Found ${count(errors, "error")}.`;
  const byFile = new Map(outcomes.flatMap(({ toolCounts }) => toolCounts));
  const tools = [...byFile.values()].reduce((sum, each) => sum + each, 0);
  return `${mode === "build" ? "Built" : "Checked"} ${count(tools, "tool")}.`;
}

export function compile(mode: Mode, flags: Flags): number {
  const workspace = new Workspace(flags.project);
  const compiled = new WeakMap<Loaded, Outcome>();
  const compileIfChanged = (project: Project): Outcome => {
    const outcome = compiled.get(project.loaded) ?? compileProject(mode, project);
    compiled.set(project.loaded, outcome);
    return outcome;
  };
  const run = (projects: readonly Project[]): number => {
    const outcomes = projects.map((project) => {
      if (mode === "build" && project.settings.options.noEmit) {
        console.log(printable(`${shortPath(project.configFile)} sets "noEmit", so nothing is written.`));
      }
      return flags.watch ? compileIfChanged(project) : compileOnce(mode, project);
    });
    const exitCode = printReports(
      outcomes.flatMap(({ reports }) => reports),
      process.stdout,
    );
    console.log(summary(mode, outcomes) + (flags.watch ? " Watching for changes." : ""));
    return exitCode;
  };
  if (!flags.watch) return run(projectsOf(workspace));
  watch(workspace, run);
  return 0;
}
