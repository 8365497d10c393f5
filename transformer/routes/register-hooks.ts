/** Node's module hooks for `toolwright/register`. They never wait, so they serve on Node's own thread and off it. */

import { realpathSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { fullPath } from "../project/files.ts";
import { formatOf, loadScript, loadSource, resolveSource } from "./run-source.ts";
import { isScript, isSource } from "./source-kinds.ts";
import type { Watch } from "./watch-files.ts";

const pathOf = (url: string | undefined): string => (url?.startsWith("file:") ? fullPath(fileURLToPath(url)) : "");

/** Node gives CommonJS text from a hook only a part of `require`, so such a program is started by `require` itself. */
const startAsCommonJs = (path: string): string =>
  `import Module from "node:module"; Module._load(${JSON.stringify(path)}, null, true);`;

let entryUrl: string | undefined;
let hasStarted = false;
let watch: Watch | undefined;

export function sendWatchedFiles(to: Watch): void {
  watch = to;
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (!context.parentURL && specifier.startsWith("file:")) entryUrl ??= specifier;
  const source = resolveSource(specifier, pathOf(context.parentURL));
  return source ? { url: pathToFileURL(realpathSync(source)).href, shortCircuit: true } : next(specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  const fileName = pathOf(url);
  // A CommonJS script is compiled when it reaches `require`.
  const script = isScript(fileName) && formatOf(fileName) === "module" ? loadScript(fileName, watch) : undefined;
  if (script !== undefined) return { format: "module", source: script, shortCircuit: true };
  if (!isSource(fileName)) return next(url, context);
  const format = formatOf(fileName);
  if (url === entryUrl && format === "commonjs" && !hasStarted) {
    hasStarted = true;
    return { format: "module", source: startAsCommonJs(fileURLToPath(url)), shortCircuit: true };
  }
  return { format, source: loadSource(fileName, watch), shortCircuit: true };
};

/** For `require`: the code and format of a file that needs compiling. */
export function compileRequired(fileName: string): { code: string; format: string } | undefined {
  const code = isSource(fileName) ? loadSource(fileName) : loadScript(fileName);
  return code === undefined ? undefined : { code, format: formatOf(fileName) };
}

export { resolveSource };
