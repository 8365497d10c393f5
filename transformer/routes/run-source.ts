/** Turns one source file into JavaScript that Node can run, for `toolwright/register`. */
import { isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { applyEdits } from "../emit/text.ts";
import { filesAbove, readText } from "../project/files.ts";
import { inlineMap, withSourceMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { type CompiledFile, compileFile, throwOrWarn } from "./compile-file.ts";
import { isScript, isSource } from "./source-kinds.ts";
import { type Format, MODULE_KINDS, projectFor, type Script, transpile } from "./transpile.ts";
import { tellWatcher, type Watch } from "./watch-files.ts";

const workspace = new Workspace();

/** By the extension, then the package's `type`, then a script's own syntax or the tsconfig's `module`. */
export function formatOf(fileName: string): Format {
  if (/\.[cm][jt]s$/.test(fileName)) return /\.c[jt]s$/.test(fileName) ? "commonjs" : "module";
  const [manifest] = filesAbove(dirname(fileName), "package.json");
  const type = manifest && JSON.parse(readText(manifest)).type;
  if (type === "module" || type === "commonjs") return type;
  if (isScript(fileName)) return /^(import[\s{*"']|export[\s{*])/m.test(readText(fileName)) ? "module" : "commonjs";
  const { module = MODULE_KINDS.module } = projectFor(workspace, fileName)?.settings.options ?? {};
  const followsNode = module >= MODULE_KINDS.node16 && module <= MODULE_KINDS.nodenext;
  return followsNode || module === MODULE_KINDS.commonjs ? "commonjs" : "module";
}

/** An import in a TypeScript file that the compiler resolves to a source is that source, whatever Node would say. */
export function resolveSource(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier) || !isSource(importer)) return undefined;
  const resolved = projectFor(workspace, importer)?.resolve(specifier, importer);
  return resolved && (isSource(resolved) || isOwnScript(specifier, resolved)) ? resolved : undefined;
}

/** A package's JavaScript is Node's to choose, by `import` or `require`, even where it is only linked. */
const isOwnScript = (specifier: string, resolved: string): boolean => specifier.startsWith(".") && isScript(resolved);

function compile(fileName: string, watch: Watch): Pick<CompiledFile, "text" | "edits"> {
  const text = readText(fileName);
  const { edits = [], reports = [], watchFiles = [] } = compileFile(workspace, fileName, text) ?? {};
  watch([fileName, ...watchFiles]);
  throwOrWarn(reports);
  return { text, edits };
}

const withInlineMap = (fileName: string, { code, map }: Script): string =>
  `${code}\n${inlineMap(JSON.stringify({ ...map, sources: [pathToFileURL(fileName).href] }))}`;

/** With its source map inline. Throws a `BuildError` for a faulty tool or a syntax error. */
export function loadSource(fileName: string, watch: Watch = tellWatcher): string {
  const compiled = compile(fileName, watch);
  return withInlineMap(fileName, transpile(projectFor(workspace, fileName), fileName, compiled, formatOf(fileName)));
}

/** `undefined` for a script with no tools, which is left to Node. */
export function loadScript(fileName: string, watch: Watch = tellWatcher): string | undefined {
  const { text, edits } = compile(fileName, watch);
  if (edits.length === 0) return undefined;
  return withInlineMap(fileName, withSourceMap(applyEdits(text, fileName, edits), fileName));
}
