/** Makes the package's scripts build and run with compiled tools. */
import { existsSync } from "node:fs";
import { parse } from "jsonc-parser";
import { isJavaScript, readText, realPathOf } from "../../project/files.ts";
import { findCompiler, findInstalled } from "../../project/find-compiler.ts";
import type { Project } from "../../project/project.ts";
import { shortPath } from "../../project/report.ts";
import { configFileAt } from "../../project/settings.ts";
import { Workspace } from "../../project/workspace.ts";
import { formatOf } from "../../routes/run-source.ts";
import { type Facts, REGISTER, type Rewritten, rewriteScript } from "./command-line.ts";
import { setJson } from "./json-edit.ts";
import type { Package } from "./package.ts";

const writesJavaScript = ({ isOnlyAList, settings: { options } }: Project): boolean =>
  !isOnlyAList && !options.noEmit && !options.emitDeclarationOnly;

function factsOf(target: Package, sources: readonly string[]): Facts {
  const scripts = sources.filter(isJavaScript);
  return {
    emits(project = ".") {
      const configFile = configFileAt(target.path(project));
      // The package's own tsconfig may be about to be written.
      if (!existsSync(configFile)) return project === "." && scripts.length === 0;
      return new Workspace().withReferences(configFile).some(writesJavaScript);
    },
    isOwnScript: (path) => [path, `${path}.js`].some((each) => scripts.includes(realPathOf(target.path(each)))),
    hasOwnScripts: scripts.length > 0,
    hasPatch: findCompiler(target.folder).major < 7 && findInstalled(target.folder, "ts-patch") !== undefined,
  };
}

/** tsx gives an ES module CommonJS's names when the package has no `type`. Node does not. */
function findMixedModule({ manifest }: Package, sources: readonly string[]): string | undefined {
  if (manifest.type) return undefined;
  const usesCommonJs = (fileName: string): boolean =>
    /\b(__dirname|__filename|module\.exports|require\s*[.(])/.test(readText(fileName));
  return sources.find(
    (fileName) => /\.tsx?$/.test(fileName) && usesCommonJs(fileName) && formatOf(fileName) === "module",
  );
}

/** `sources` are the files that the package's projects list. */
export function setUpScripts(target: Package, sources: readonly string[]): void {
  const { changes, manifest } = target;
  const facts = factsOf(target, sources);
  const mixed = findMixedModule(target, sources);

  function plan(where: string, command: string): string | undefined {
    const { text, isSure }: Rewritten = rewriteScript(command, facts) ?? { text: command, isSure: true };
    if (text === command) return undefined;
    const change = `change ${where} to ${JSON.stringify(text)}`;
    if (!isSure) {
      changes.advice.add(
        `To compile tools, ${change}. It drops flags, so first move those that you need to the tsconfig.`,
      );
    } else if (mixed && text.includes(REGISTER)) {
      const cause = `${shortPath(mixed)} is written as CommonJS, and Node would run it as an ES module.`;
      changes.advice.add(`${cause} Add "type": "commonjs" to package.json, then ${change}.`);
    } else {
      return text;
    }
    return undefined;
  }

  for (const [name, command] of target.scripts) {
    const text = plan(`scripts.${name}`, command);
    if (text) target.setInManifest(["scripts", name], text);
    if (name === "start" && text?.includes(REGISTER) && manifest.devDependencies?.typescript) {
      changes.advice.add(
        '"start" now needs typescript. If you deploy without devDependencies, move it to "dependencies".',
      );
    }
  }

  const nodemon = target.path("nodemon.json");
  const { exec } = parse(readText(nodemon)) ?? {};
  const next = typeof exec === "string" && plan('"exec" in nodemon.json', exec);
  if (next) changes.edit(nodemon, `set exec to ${JSON.stringify(next)}`, (text) => setJson(text, ["exec"], next));
}
