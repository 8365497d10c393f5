/** `toolwright init`. Each step looks before it writes, so a second run changes nothing. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { findCompiler } from "../../project/find-compiler.ts";
import type { Project } from "../../project/project.ts";
import { BuildError, isError, printable } from "../../project/report.ts";
import { configFileAt } from "../../project/settings.ts";
import { readTree } from "../../project/tree.ts";
import { Workspace } from "../../project/workspace.ts";
import type { Flags } from "../flags.ts";
import { setUpBundlers } from "./bundlers.ts";
import { Changes } from "./changes.ts";
import { setUpJest } from "./jest.ts";
import { setUpNest, usesNest } from "./nest.ts";
import { Package, readManifest } from "./package.ts";
import { setUpScripts } from "./scripts.ts";
import { createProject } from "./starter.ts";
import { setUpConfig } from "./tsconfig.ts";

/** The compiler's codes for a tsconfig that is not JSON, or whose base cannot be found. */
const isUnreadable = ({ code }: { code: number }): boolean => code < 2000 || [5083, 5092, 6053].includes(code);

/** The folder's own projects. Throws for faults that would fail the build once toolwright is part of it. */
function openProjects(configFile: string): Project[] {
  const all = new Workspace().withReferences(configFile);
  const unreadable = all.flatMap(({ settings }) => settings.reports.filter(isUnreadable));
  if (unreadable.length > 0) throw new BuildError(unreadable);
  const projects = all.filter((each) => !each.isOnlyAList && each.configFile.startsWith(`${dirname(configFile)}/`));
  const faults = projects.flatMap(({ tools }) => Object.values(tools.files).flatMap(({ reports }) => reports));
  if (faults.some(isError)) throw new BuildError(faults);
  return projects;
}

function setUpPackage(configFile: string, changes: Changes): void {
  const target = new Package(dirname(configFile), changes);
  findCompiler(target.folder);
  const projects = existsSync(configFile) ? openProjects(configFile) : undefined;
  for (const project of projects ?? []) setUpConfig(project, changes);
  const sources = projects?.flatMap(({ settings }) => settings.rootFiles) ?? createProject(configFile, target);

  const isBundled = setUpBundlers(target);
  if (usesNest(target)) setUpNest(target);
  setUpJest(target);
  setUpScripts(target, sources);
  const hasOutput =
    projects?.some(({ settings: { options } }) => options.outDir && !options.noEmit) ?? sources.length === 0;
  if (hasOutput && !isBundled && !usesNest(target) && !target.manifest.scripts?.build) {
    target.setInManifest(["scripts", "build"], "toolwright build");
  }
}

/** The packages of a workspace that depend on toolwright. `undefined` for a folder that is no workspace's root. */
function membersOf(folder: string): string[] | undefined {
  if (!existsSync(`${folder}/pnpm-workspace.yaml`) && !readManifest(folder).workspaces) return undefined;
  const { folders } = readTree({ roots: [folder], skipped: [], allowJs: false });
  const packages = folders.filter((each) => each !== folder && existsSync(`${each}/package.json`));
  // pnpm keeps its settings in that file even for a single package.
  if (packages.length === 0) return undefined;
  return packages.filter((each) => new Package(each, new Changes()).dependsOn("toolwright"));
}

function configsToSetUp(project: string | undefined, changes: Changes): string[] {
  const configFile = configFileAt(project ?? ".");
  const members = project === undefined ? membersOf(dirname(configFile)) : undefined;
  if (!members) return [configFile];
  const own = existsSync(configFile) && readManifest(dirname(configFile)).dependencies?.toolwright ? [configFile] : [];
  if (members.length + own.length === 0) {
    changes.advice.add("This is a workspace. Add toolwright to each package that will have tools, and run this again.");
  }
  return [...own, ...members.map(configFileAt)];
}

export function init({ project, "dry-run": isDryRun }: Flags): number {
  const changes = new Changes();
  for (const configFile of configsToSetUp(project, changes)) setUpPackage(configFile, changes);
  if (!isDryRun) changes.write();
  const done = isDryRun ? [...changes.preview(), "Nothing was written."].join("\n\n") : changes.done.join("\n");
  const summary = changes.done.length > 0 ? done : "Nothing was changed.";
  console.log(printable([summary, ...changes.advice].join("\n\n").replaceAll("\r", "")));
  return 0;
}
