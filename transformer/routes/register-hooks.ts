/** Node's module hooks for `toolwright/register`. They run on a thread of their own. */

import { writeSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { filesAbove, fullPath, readText } from "../project/files.ts";
import { findToolchain } from "../project/find-toolchain.ts";
import { BuildError, formatLine, inOrder, isError } from "../project/report.ts";
import type { Settings } from "../project/settings.ts";
import { inlineMap, mapToSource } from "../project/source-maps.ts";
import type { CompilerOptions } from "../project/toolchain.ts";
import { Workspace } from "../project/workspace.ts";
import { isInstalled } from "../source/packages.ts";
import { compileFile } from "./compile-file.ts";

const MODULE_KINDS = { commonjs: 1, module: 99, node16: 100, nodenext: 199 };
/** The newest target whose output every supported Node runs. */
const ES2022 = 9;

/** Only these bear on the JavaScript of a single file that is never written to disk. */
const EMIT_OPTIONS =
  /^(alwaysStrict|emitDecoratorMetadata|esModuleInterop|experimentalDecorators|jsx.*|strict|strictNullChecks|useDefineForClassFields|verbatimModuleSyntax)$/;

const workspace = new Workspace();

function sourceAt(url: string | undefined): string | undefined {
  const fileName = url?.startsWith("file:") ? fullPath(fileURLToPath(url)) : "";
  return /(?<!\.d)\.([cm]?ts|tsx)$/.test(fileName) && !isInstalled(fileName) ? fileName : undefined;
}

function settingsFor(fileName: string): Settings | undefined {
  const [nearest] = workspace.configsFor(dirname(fileName));
  return (workspace.listing(fileName) ?? (nearest ? workspace.withReferences(nearest).at(-1) : undefined))?.settings;
}

/** By the extension, then the package's `type`, then the tsconfig's `module`. */
function formatOf(fileName: string, { module = MODULE_KINDS.module }: CompilerOptions): "module" | "commonjs" {
  if (/\.[cm]ts$/.test(fileName)) return fileName.endsWith(".cts") ? "commonjs" : "module";
  const [manifest] = filesAbove(dirname(fileName), "package.json");
  const type = manifest && JSON.parse(readText(manifest)).type;
  if (type === "module" || type === "commonjs") return type;
  const followsNode = module >= MODULE_KINDS.node16 && module <= MODULE_KINDS.nodenext;
  return followsNode || module === MODULE_KINDS.commonjs ? "commonjs" : "module";
}

/** An import in a TypeScript file that the compiler resolves to a source is that source, whatever Node would say. */
export const resolve: ResolveHook = (specifier, context, next) => {
  const importer = sourceAt(context.parentURL);
  const resolved = importer && settingsFor(importer)?.resolve(specifier, importer);
  const url = resolved && pathToFileURL(resolved).href;
  return next(url && sourceAt(url) ? url : specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  const fileName = sourceAt(url);
  if (!fileName) return next(url, context);
  const text = readText(fileName);
  const { edited, reports = [] } = compileFile(workspace, fileName, text) ?? {};
  if (reports.some(isError)) throw new BuildError(reports);
  // This thread's console is flushed late, and not at all when the program exits first.
  for (const report of inOrder(reports)) writeSync(2, `${formatLine(report)}\n`);

  const options = settingsFor(fileName)?.options ?? {};
  const format = formatOf(fileName, options);
  const emitOptions = {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => EMIT_OPTIONS.test(name))),
    module: MODULE_KINDS[format],
    target: Math.min(options.target ?? ES2022, ES2022),
    sourceMap: true,
  };
  const output = findToolchain(dirname(fileName)).transpile(fileName, edited?.toString() ?? text, emitOptions);
  if (output.reports.length > 0) throw new BuildError(output.reports);
  const map = { ...JSON.parse(edited ? mapToSource(output.map, edited) : output.map), sources: [url] };
  const code = output.code.slice(0, output.code.lastIndexOf("//# sourceMappingURL="));
  return { format, source: code + inlineMap(JSON.stringify(map)), shortCircuit: true };
};
