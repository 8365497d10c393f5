/** What every route that is handed one file at a time does with it. */

import { dirname } from "node:path";
import { diagnose } from "../diagnostics/catalogue.ts";
import { applyEdits } from "../emit/text.ts";
import { mayHoldTools } from "../phases.ts";
import { fullPath, withoutBom } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import { BuildError, isError, type Report, shortPath, toReports } from "../project/report.ts";
import type { EditedText } from "../project/source-maps.ts";
import type { Workspace } from "../project/workspace.ts";
import { isInstalled } from "../source/packages.ts";
import { findToolMark } from "./tool-mark.ts";

export interface CompiledFile {
  /** Absent when the file needs no change. */
  edited?: EditedText;
  reports: Report[];
  /** The other files on which the result depends. */
  watchFiles: string[];
}

function outsideProjects(workspace: Workspace, fileName: string, text: string): CompiledFile | undefined {
  const mark = findToolMark(fileName, text);
  if (!mark) return undefined;
  const [config] = workspace.configsFor(dirname(fileName));
  const fault = config
    ? diagnose("outsideProject", mark, { config: shortPath(config) })
    : diagnose("noConfig", mark, { path: shortPath(dirname(fileName)) });
  return { reports: toReports([fault], () => text), watchFiles: config ? [config] : [] };
}

function inProject({ loaded, globalFiles }: Project, fileName: string, text: string): CompiledFile {
  const { program, results, setupReports, configFiles, report } = loaded;
  const { edits = [], diagnostics = [], dependencies = [] } = results.get(fileName) ?? {};
  const watchFiles = [...configFiles, ...dependencies, ...globalFiles].filter((path) => !isInstalled(path));
  if (program.compiler.file(fileName)?.text !== text) {
    const fault = diagnose("changedBeforeUs", { fileName, start: 0, end: 0 }, {});
    const matters = edits.length + diagnostics.length > 0 || findToolMark(fileName, text);
    return { reports: matters ? report([fault]) : [], watchFiles };
  }
  const edited = edits.length > 0 ? applyEdits(text, fileName, edits) : undefined;
  return { edited, reports: [...setupReports, ...report(diagnostics)], watchFiles };
}

function compileFresh(workspace: Workspace, fileName: string, text: string): CompiledFile | undefined {
  // The first answer stands when nothing that it rests on has changed, which spares a look at every other file.
  const known = workspace.listing(fileName);
  const first = known && inProject(known, fileName, text);
  if (first && !first.reports.some(isError) && !known.hasChanged([fileName, ...first.watchFiles])) return first;
  workspace.refresh();
  const owner = workspace.owner(fileName);
  return owner ? inProject(owner, fileName, text) : outsideProjects(workspace, fileName, text);
}

/** `undefined` for a file with no tools, which costs a search of its text and loads no compiler. */
export function compileFile(workspace: Workspace, path: string, code: string): CompiledFile | undefined {
  if (!mayHoldTools(code)) return undefined;
  const fileName = fullPath(path);
  if (isInstalled(fileName)) return undefined;
  try {
    return compileFresh(workspace, fileName, withoutBom(code));
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return { reports: [...error.reports], watchFiles: [] };
  }
}

/** The code and source map that a bundler takes. */
export function toBundlerOutput(edited: EditedText, source: string): { code: string; map: SourceMap } {
  const { names, mappings } = edited.generateMap({ hires: "boundary" });
  const map = { version: 3, sources: [source], sourcesContent: [edited.original], names, mappings };
  return { code: edited.toString(), map };
}

interface SourceMap {
  version: number;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}
