/** `toolwright build` and `toolwright check`. */
import { Inputs } from "../project/inputs.ts";
import type { Loaded, Project } from "../project/project.ts";
import { inOrder, isError, printable, type Report, shortPath } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import { checkBeside } from "./check-beside.ts";
import type { Flags } from "./flags.ts";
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

const writes = (mode: Mode, { settings }: Project): boolean => mode === "build" && !settings.options.noEmit;

function compileProject(mode: Mode, project: Project): Outcome {
  const { loaded } = project;
  const { program, results } = loaded;
  const ours = toolReports(loaded);
  const { reports, outputs } = writes(mode, project)
    ? program.build(results, ours.some(isError))
    : { reports: program.check(results), outputs: [] };
  const toolCounts = [...results].map(([fileName, { tools }]): [string, number] => [fileName, tools.length]);
  return { reports: [...ours, ...reports], toolCounts, outputs };
}

/** Does nothing, and loads no compiler, if neither the sources nor the output have changed since the last time. */
async function compileOnce(mode: Mode, project: Project): Promise<Outcome> {
  // We cannot know what another transformer reads.
  if (project.settings.hasOtherTransformers) return compileProject(mode, project);
  const name = [mode, project.configFile];
  const stored = project.cache.readTracked<Outcome>(name);
  if (stored?.inputs.isCurrent()) return stored.value;

  const isClean = checkBeside(project);
  const { program, results } = project.loaded;
  if (writes(mode, project)) program.ahead?.emit(results);
  project.storeTools();
  if (await isClean) program.ahead?.trustTypes();

  const outcome = compileProject(mode, project);
  const inputs = new Inputs(project.loaded.inputs.save());
  for (const fileName of outcome.outputs) inputs.include(fileName);
  project.cache.writeTracked(name, { value: outcome, inputs });
  return outcome;
}

function summary(mode: Mode, outcomes: readonly Outcome[]): string {
  const errors = inOrder(outcomes.flatMap(({ reports }) => reports)).filter(isError).length;
  if (errors > 0) return `Found ${count(errors, "error")}.`;
  const byFile = new Map(outcomes.flatMap(({ toolCounts }) => toolCounts));
  const tools = [...byFile.values()].reduce((sum, each) => sum + each, 0);
  return `${mode === "build" ? "Built" : "Checked"} ${count(tools, "tool")}.`;
}

/** Prints what was found, and gives the exit code. */
function report(mode: Mode, projects: readonly Project[], outcomes: readonly Outcome[], ending = ""): number {
  for (const project of projects.filter((each) => mode === "build" && !writes(mode, each))) {
    console.log(printable(`${shortPath(project.configFile)} sets "noEmit", so nothing is written.`));
  }
  const reports = outcomes.flatMap((outcome) => outcome.reports);
  const exitCode = printReports(reports, process.stdout);
  console.log(summary(mode, outcomes) + ending);
  return exitCode;
}

function compileOnEachChange(mode: Mode, workspace: Workspace): void {
  const compiled = new WeakMap<Loaded, Outcome>();
  const compileIfChanged = (project: Project): Outcome => {
    const outcome = compiled.get(project.loaded) ?? compileProject(mode, project);
    compiled.set(project.loaded, outcome);
    return outcome;
  };
  watch(workspace, (projects) => report(mode, projects, projects.map(compileIfChanged), " Watching for changes."));
}

export async function compile(mode: Mode, flags: Flags): Promise<number> {
  const workspace = new Workspace(flags.project);
  if (flags.watch) {
    compileOnEachChange(mode, workspace);
    return 0;
  }
  const projects = projectsOf(workspace);
  const outcomes: Outcome[] = [];
  for (const project of projects) outcomes.push(await compileOnce(mode, project));
  return report(mode, projects, outcomes);
}
