import { diagnose } from "../diagnostics/catalogue.ts";
import type { Loaded, Project } from "../project/project.ts";
import { NOWHERE, type Report, setupError } from "../project/report.ts";
import type { Workspace } from "../project/workspace.ts";

/** The project that the command is about, after those that it refers to. */
export function projectsOf(workspace: Workspace): Project[] {
  const [configFile] = workspace.configsFor(process.cwd());
  if (!configFile) throw setupError(diagnose("noConfig", NOWHERE, { path: process.cwd() }));
  return workspace.withReferences(configFile);
}

/** All that toolwright itself has to say about a project. */
export const toolReports = ({ setupReports, results, report }: Loaded): Report[] => [
  ...setupReports,
  ...report([...results.values()].flatMap(({ diagnostics }) => diagnostics)),
];
