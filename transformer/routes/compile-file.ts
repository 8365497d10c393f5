/** What every route that is handed one file at a time does with it. */
import { writeSync } from "node:fs";
import { dirname } from "node:path";
import { diagnose } from "../diagnostics/catalogue.ts";
import { SETUP_FAULTS } from "../diagnostics/setup-faults.ts";
import { mayHoldTools } from "../phases.ts";
import { fullPath, isJavaScript, realPathOf, withoutBom } from "../project/files.ts";
import { hashOf } from "../project/inputs.ts";
import type { Project } from "../project/project.ts";
import { BuildError, formatLine, inOrder, isError, type Report, shortPath, toReports } from "../project/report.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Edit } from "../result.ts";
import { isInstalled } from "../source/packages.ts";
import { findToolMark } from "./tool-mark.ts";

export interface CompiledFile {
  /** What the edits apply to: the given text, less any byte order mark. */
  text: string;
  edits: readonly Edit[];
  reports: Report[];
  /** The other files on which the result depends. */
  watchFiles: string[];
}

/** The files that a route may hand over. Declaration files hold no code. */
export const SOURCE_FILE = /(?<!\.d)\.[cm]?[jt]sx?$/;

const NO_USABLE_COMPILER: number[] = [SETUP_FAULTS.noCompiler.code, SETUP_FAULTS.unsupportedCompiler.code];

/** Output keeps its comments, so a workspace's built package still looks as if it had tools to compile. */
const isCompiled = (text: string): boolean => /toolwright\.\w+["'`]\)\s*(,\s*\{\s*value\b|\]\s*:)/.test(text);

/** Any JavaScript may mention "@tool", and need not be ours, so there it is only a warning. */
function outsideProjects(workspace: Workspace, fileName: string, text: string): CompiledFile | undefined {
  const mark = findToolMark(fileName, text);
  if (!mark) return undefined;
  const [config] = workspace.configsFor(dirname(fileName));
  const error = config
    ? diagnose("outsideProject", mark, { config: shortPath(config) })
    : diagnose("noConfig", mark, { path: shortPath(dirname(fileName)) });
  const fault = isJavaScript(fileName) ? diagnose("scriptOutsideProject", mark, {}) : error;
  return { text, edits: [], reports: toReports([fault], () => text), watchFiles: config ? [config] : [] };
}

function inProject({ tools, settings }: Project, fileName: string, text: string): CompiledFile & { isSure: boolean } {
  const file = tools.files[tools.names[fileName] ?? fileName];
  const { edits = [], reports = [], dependencies = [] } = file ?? {};
  const watchFiles = [...tools.sharedFiles, ...dependencies];
  if (file?.hash !== hashOf(text)) {
    const fault = diagnose("changedBeforeUs", { fileName, start: 0, end: 0 }, {});
    const matters = edits.length + reports.length > 0 || findToolMark(fileName, text);
    return { text, edits: [], reports: matters ? toReports([fault], () => text) : [], watchFiles, isSure: false };
  }
  const all = [...settings.reports, ...reports];
  return { text, edits, reports: all, watchFiles, isSure: !all.some(isError) };
}

function compileFresh(workspace: Workspace, fileName: string, text: string): CompiledFile | undefined {
  workspace.refreshIfDue();
  // The first answer stands when nothing that it rests on has changed, which spares a look at every other file.
  const known = workspace.listing(fileName);
  const first = known && inProject(known, fileName, text);
  if (first?.isSure && !known?.hasChanged(first.watchFiles)) return first;
  workspace.refresh();
  const owner = workspace.owner(fileName);
  return owner ? inProject(owner, fileName, text) : outsideProjects(workspace, fileName, text);
}

/** `undefined` for a file with no tools, which costs a search of its text and loads no compiler. */
export function compileFile(workspace: Workspace, path: string, code: string): CompiledFile | undefined {
  if (!SOURCE_FILE.test(path) || !mayHoldTools(code)) return undefined;
  const fileName = realPathOf(fullPath(path));
  if (isInstalled(fileName) || (isJavaScript(fileName) && isCompiled(code))) return undefined;
  const text = withoutBom(code);
  try {
    return compileFresh(workspace, fileName, text);
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    // JavaScript that only looks as if it might have tools, such as any subclass, needs no compiler to be installed.
    const needsNoCompiler = isJavaScript(fileName) && !text.includes("toolwright") && !findToolMark(fileName, text);
    if (needsNoCompiler && error.reports.every(({ code }) => NO_USABLE_COMPILER.includes(code))) return undefined;
    return { text, edits: [], reports: [...error.reports], watchFiles: [] };
  }
}

/** For a host with no channel for diagnostics: throws the errors, or else prints the warnings. */
export function throwOrWarn(reports: readonly Report[]): void {
  if (reports.some(isError)) throw new BuildError(reports);
  // The console of Node's thread for hooks is flushed late, and not at all when the program exits first.
  for (const report of inOrder(reports)) writeSync(2, `${formatLine(report)}\n`);
}
