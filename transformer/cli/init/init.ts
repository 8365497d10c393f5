/** `toolwright init`. Each step looks before it writes, so a second run changes nothing. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "jsonc-parser";
import { fullPath, readText } from "../../project/files.ts";
import { findCompiler, findInstalled } from "../../project/find-compiler.ts";
import { loadToolchain } from "../../project/load-toolchain.ts";
import { BuildError, printable } from "../../project/report.ts";
import { configFileAt } from "../../project/settings.ts";
import { readTree } from "../../project/tree.ts";
import { Workspace } from "../../project/workspace.ts";
import type { Flags } from "../commands.ts";
import { setUpBundlers } from "./bundlers.ts";
import { Changes } from "./changes.ts";
import { setJson } from "./json-edit.ts";
import { STARTER_SOURCE, starterConfig } from "./starter.ts";
import { setUpConfig } from "./tsconfig.ts";

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
}

/** The compiler's codes for a tsconfig that is not JSON, or whose base cannot be found. */
const isUnreadable = ({ code }: { code: number }): boolean => code < 2000 || [5083, 5092, 6053].includes(code);

function setInManifest(folder: string, changes: Changes, path: string[], value: string): void {
  changes.edit(fullPath(folder, "package.json"), `set ${path.join(".")} to "${value}"`, (text) =>
    setJson(text || "{\n}\n", path, value),
  );
}

function createProject(configFile: string, { scripts }: Manifest, changes: Changes): void {
  const folder = dirname(configFile);
  const sourcesIn = (root: string, pattern: RegExp): string =>
    readTree({ roots: [root], skipped: [], allowJs: true })
      .sources.filter((name) => pattern.test(name))
      .join();
  const hasTypeScript = sourcesIn(folder, /\.[cm]?tsx?$/) !== "";
  const sourceFolder = hasTypeScript && !sourcesIn(`${folder}/src`, /\.[cm]?tsx?$/) ? "." : "src";
  changes.edit(configFile, "created", () => starterConfig(sourceFolder));
  if (hasTypeScript) return;

  // A package's module type is changed only when no JavaScript depends on it.
  const hasJavaScript = sourcesIn(folder, /\.jsx?$/) !== "";
  if (!hasJavaScript) setInManifest(folder, changes, ["type"], "module");
  const starter = `src/agent.${hasJavaScript ? "mts" : "ts"}`;
  const command = `node --import toolwright/register ${starter}`;
  changes.edit(fullPath(folder, starter), "created, with a first tool", () => STARTER_SOURCE);
  if (!scripts?.start) setInManifest(folder, changes, ["scripts", "start"], command);
  changes.advice.push(`Run it with: ${scripts?.start ? command : "npm start"}`);
}

function setUpBuildScript(folder: string, { scripts }: Manifest, changes: Changes): void {
  const { build = "tsc" } = scripts ?? {};
  const hasPatch = findCompiler(folder).major < 7 && findInstalled(folder, "ts-patch");
  if (/\btoolwright\b/.test(build) || (hasPatch && /\btspc\b/.test(build))) return;
  const plain = /^tsp?c(?: (?:-b|--build))?( (?:-p|--project) [\w./-]+)?$/.exec(build);
  const next = hasPatch
    ? build.replace(/(?<![\w./-])tsc(?![\w.-])/g, "tspc")
    : plain && `toolwright build${plain[1] ?? ""}`;
  if (next && next !== build) setInManifest(folder, changes, ["scripts", "build"], next);
  else
    changes.advice.push(
      'Plain tsc leaves tools uncompiled. In your build script, use "toolwright build" in its place.',
    );
}

export function init({ project = "." }: Flags): number {
  const configFile = configFileAt(project);
  const folder = dirname(configFile);
  const toolchain = loadToolchain(folder);
  const manifest: Manifest = parse(readText(fullPath(folder, "package.json"))) ?? {};
  const changes = new Changes();
  if (!existsSync(configFile)) createProject(configFile, manifest, changes);

  const projects = new Workspace().withReferences(configFile);
  const unreadable = projects.flatMap(({ settings }) => settings.reports.filter(isUnreadable));
  if (unreadable.length > 0) throw new BuildError(unreadable);
  for (const each of projects) {
    const { rootFiles, references } = each.settings;
    const isOnlyAList = rootFiles.length === 0 && references.length > 0;
    if (!isOnlyAList && each.configFile.startsWith(`${folder}/`)) setUpConfig(each, changes);
  }
  const packages = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  if (!setUpBundlers(toolchain, folder, packages, changes)) setUpBuildScript(folder, manifest, changes);

  const done = changes.done.length > 0 ? changes.done : ["Nothing was changed."];
  console.log(printable([done.join("\n"), ...changes.advice].join("\n\n")));
  return 0;
}
