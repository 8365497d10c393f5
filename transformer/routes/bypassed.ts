/** Finds the tools that a bundler has taken past toolwright, so that no build leaves them uncompiled in silence. */
import { existsSync } from "node:fs";
import { diagnose } from "../diagnostics/catalogue.ts";
import { isJavaScript, readText } from "../project/files.ts";
import { type Report, toReports } from "../project/report.ts";
import type { Workspace } from "../project/workspace.ts";
import { compileFile, SOURCE_FILE } from "./compile-file.ts";

export const COMPONENT_FILE = /\.(vue|svelte|astro)$/;

/** Only in a doc comment, as a template can listen for an event named "tool". */
const TAG_IN_COMMENT = /(?<=\/\*\*(?:(?!\*\/)[\s\S])*[\s*])@tool(?![\w/-])/;

export function componentReports(fileName: string, text: string): Report[] {
  const tag = text.includes("@tool") ? TAG_IN_COMMENT.exec(text) : null;
  if (!tag) return [];
  const at = { fileName, start: tag.index, end: tag.index + tag[0].length };
  return toReports([diagnose("inComponent", at, {})], () => text);
}

/** Whether a file on disk needs toolwright. The name may be a bundler's own, which no file has. */
function hasTools(workspace: Workspace, fileName: string): boolean {
  if (!SOURCE_FILE.test(fileName) || !existsSync(fileName)) return false;
  const compiled = compileFile(workspace, fileName, readText(fileName));
  return !!compiled && compiled.edits.length > 0;
}

const atStartOf = (fault: "loadedByOther" | "changedBeforeUs", fileName: string): Report[] =>
  toReports([diagnose(fault, { fileName, start: 0, end: 0 }, {})], readText);

/** For a file in an esbuild bundle that the plugin was never shown. */
export const unseenReports = (workspace: Workspace, fileName: string): Report[] =>
  hasTools(workspace, fileName) ? atStartOf("loadedByOther", fileName) : [];

/** For a file whose code came with no sign of tools. A plugin that loads it may have stripped its comments. */
export const strippedReports = (workspace: Workspace, fileName: string): Report[] =>
  !isJavaScript(fileName) && hasTools(workspace, fileName) ? atStartOf("changedBeforeUs", fileName) : [];
