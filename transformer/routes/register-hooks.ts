/** Node's module hooks for `toolwright/register`. They never wait, so they serve on Node's own thread and off it. */

import { realpathSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { fullPath } from "../project/files.ts";
import { formatOf, isSource, resolveSource, toJavaScript, type Watch } from "./run-source.ts";

const pathOf = (url: string | undefined): string => (url?.startsWith("file:") ? fullPath(fileURLToPath(url)) : "");

let entry: string | undefined;
let watch: Watch | undefined;

/** Called when the hooks have a thread of their own, which must pass the files to watch to the main one. */
export function initialize(port: MessagePort): void {
  watch = (fileNames) => port.postMessage(fileNames);
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (!context.parentURL && specifier.startsWith("file:")) entry = pathOf(specifier);
  const source = resolveSource(specifier, pathOf(context.parentURL));
  return source ? { url: pathToFileURL(realpathSync(source)).href, shortCircuit: true } : next(specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  const fileName = pathOf(url);
  if (!isSource(fileName)) return next(url, context);
  const format = formatOf(fileName);
  // CommonJS text from a hook gets only a part of `require`. Given no text, Node loads the file as `require` would.
  const isLeftToRequire = format === "commonjs" && fileName === entry;
  if (isLeftToRequire) entry = undefined;
  return { format, source: isLeftToRequire ? undefined : toJavaScript(fileName, watch), shortCircuit: true };
};
