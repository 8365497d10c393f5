/** One file to JavaScript, for the routes that run the source. A result is cached, so a second run loads no compiler. */
import { dirname } from "node:path";
import { applyEdits } from "../emit/text.ts";
import { cacheFor } from "../project/cache.ts";
import { loadToolchain } from "../project/load-toolchain.ts";
import type { Project } from "../project/project.ts";
import { BuildError } from "../project/report.ts";
import { mapToSource } from "../project/source-maps.ts";
import type { Workspace } from "../project/workspace.ts";
import type { CompiledFile } from "./compile-file.ts";

export const MODULE_KINDS = { commonjs: 1, module: 99, node16: 100, nodenext: 199 };

export type Format = "module" | "commonjs";

/** The newest target whose output every supported Node runs. */
const ES2022 = 9;

/** Only these bear on the JavaScript of a single file that is never written to disk. */
const EMIT_OPTIONS =
  /^(alwaysStrict|emitDecoratorMetadata|esModuleInterop|experimentalDecorators|jsx.*|strict|strictNullChecks|useDefineForClassFields|verbatimModuleSyntax)$/;

export interface Script {
  code: string;
  /** It leads back to the text that the user wrote. */
  map: { version: number; sources: string[]; names: string[]; mappings: string };
}

/** The project whose options apply to a file, though it may not list it. */
export function projectFor(workspace: Workspace, fileName: string): Project | undefined {
  const [nearest] = workspace.configsFor(dirname(fileName));
  return workspace.listing(fileName) ?? (nearest ? workspace.withReferences(nearest).at(-1) : undefined);
}

/** Throws a `BuildError` for a syntax error. */
export function transpile(
  project: Project | undefined,
  fileName: string,
  { text, edits }: Pick<CompiledFile, "text" | "edits">,
  format: Format,
): Script {
  const options = project?.settings.options ?? {};
  const emitOptions = {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => EMIT_OPTIONS.test(name))),
    module: MODULE_KINDS[format],
    target: Math.min(options.target ?? ES2022, ES2022),
    sourceMap: true,
    // Jest runs a project of ES modules as CommonJS.
    ...(format === "commonjs" && { verbatimModuleSyntax: false }),
  };
  const folder = dirname(project?.configFile ?? fileName);
  const name = ["script", fileName, format];
  const key = JSON.stringify([text, edits, emitOptions]);
  const stored = cacheFor(folder).read<Script>(name, key);
  if (stored) return stored;

  const edited = edits.length > 0 ? applyEdits(text, fileName, edits) : undefined;
  const output = loadToolchain(folder).transpile(fileName, edited?.toString() ?? text, emitOptions);
  if (output.reports.length > 0) throw new BuildError(output.reports);
  const script = {
    code: output.code.slice(0, output.code.lastIndexOf("//# sourceMappingURL=")),
    map: JSON.parse(edited ? mapToSource(output.map, edited) : output.map),
  };
  cacheFor(folder).write(name, script, key);
  return script;
}
