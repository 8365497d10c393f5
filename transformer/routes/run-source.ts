/** Turns one TypeScript file into JavaScript that Node can run, for `toolwright/register`. */
import { writeSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { filesAbove, readText } from "../project/files.ts";
import { findToolchain } from "../project/find-toolchain.ts";
import { BuildError, formatLine, inOrder, isError } from "../project/report.ts";
import type { Settings } from "../project/settings.ts";
import { inlineMap, mapToSource } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { isInstalled } from "../source/packages.ts";
import { compileFile } from "./compile-file.ts";

const MODULE_KINDS = { commonjs: 1, module: 99, node16: 100, nodenext: 199 };
/** The newest target whose output every supported Node runs. */
const ES2022 = 9;

/** Only these bear on the JavaScript of a single file that is never written to disk. */
const EMIT_OPTIONS =
  /^(alwaysStrict|emitDecoratorMetadata|esModuleInterop|experimentalDecorators|jsx.*|strict|strictNullChecks|useDefineForClassFields|verbatimModuleSyntax)$/;

export type Watch = (fileNames: string[]) => void;

/** `node --watch` knows only the files that are loaded, and a schema also reads those that hold only types. */
export const tellWatcher: Watch = (fileNames) => {
  if (process.env.WATCH_REPORT_DEPENDENCIES)
    process.send?.({ "watch:require": fileNames.map((each) => resolve(each)) });
};

const workspace = new Workspace();

export const isSource = (fileName: string): boolean =>
  /(?<!\.d)\.([cm]?ts|tsx)$/.test(fileName) && !isInstalled(fileName);

function settingsFor(fileName: string): Settings | undefined {
  const [nearest] = workspace.configsFor(dirname(fileName));
  return (workspace.listing(fileName) ?? (nearest ? workspace.withReferences(nearest).at(-1) : undefined))?.settings;
}

/** By the extension, then the package's `type`, then the tsconfig's `module`. */
export function formatOf(fileName: string): "module" | "commonjs" {
  if (/\.[cm]ts$/.test(fileName)) return fileName.endsWith(".cts") ? "commonjs" : "module";
  const [manifest] = filesAbove(dirname(fileName), "package.json");
  const type = manifest && JSON.parse(readText(manifest)).type;
  if (type === "module" || type === "commonjs") return type;
  const { module = MODULE_KINDS.module } = settingsFor(fileName)?.options ?? {};
  const followsNode = module >= MODULE_KINDS.node16 && module <= MODULE_KINDS.nodenext;
  return followsNode || module === MODULE_KINDS.commonjs ? "commonjs" : "module";
}

/** An import in a TypeScript file that the compiler resolves to a source is that source, whatever Node would say. */
export function resolveSource(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier) || !isSource(importer)) return undefined;
  const resolved = settingsFor(importer)?.resolve(specifier, importer);
  return resolved && isSource(resolved) ? resolved : undefined;
}

/** With its source map inline. Throws a `BuildError` for a faulty tool or a syntax error. */
export function toJavaScript(fileName: string, watch: Watch = tellWatcher): string {
  const text = readText(fileName);
  const { edited, reports = [], watchFiles = [] } = compileFile(workspace, fileName, text) ?? {};
  watch([fileName, ...watchFiles]);
  if (reports.some(isError)) throw new BuildError(reports);
  // The console of the hooks' thread is flushed late, and not at all when the program exits first.
  for (const report of inOrder(reports)) writeSync(2, `${formatLine(report)}\n`);

  const options = settingsFor(fileName)?.options ?? {};
  const emitOptions = {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => EMIT_OPTIONS.test(name))),
    module: MODULE_KINDS[formatOf(fileName)],
    target: Math.min(options.target ?? ES2022, ES2022),
    sourceMap: true,
  };
  const output = findToolchain(dirname(fileName)).transpile(fileName, edited?.toString() ?? text, emitOptions);
  if (output.reports.length > 0) throw new BuildError(output.reports);
  const map = {
    ...JSON.parse(edited ? mapToSource(output.map, edited) : output.map),
    sources: [pathToFileURL(fileName).href],
  };
  const code = output.code.slice(0, output.code.lastIndexOf("//# sourceMappingURL="));
  return code + inlineMap(JSON.stringify(map));
}
