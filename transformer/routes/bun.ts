/** `toolwright/bun`. Preloaded, it compiles the tools of each file that Bun runs. */
import { spawnSync } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { SETUP_FAULTS } from "../diagnostics/setup-faults.ts";
import { applyEdits } from "../emit/text.ts";
import { readText } from "../project/files.ts";
import { inlineMap, withSourceMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { type CompiledFile, compileFile, throwOrWarn } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";

export type { PluginOptions };

/** The part of Bun's plugin API that is used here. */
interface Builder {
  onLoad(options: { filter: RegExp }, load: (file: { path: string }) => unknown): void;
}

const OWN_SOURCE = /^(?!.*[\\/]node_modules[\\/]).*\.[cm]?[jt]sx?$/;

/** Bun cannot talk to TypeScript 7, so Node does. That fills the cache, from which Bun answers for the other files. */
function compileInNode(path: string, code: string, tsconfig: string | undefined): CompiledFile | undefined {
  const script = fileURLToPath(new URL("bun-helper.js", import.meta.url));
  const input = JSON.stringify({ path, code, tsconfig });
  const { stdout, status } = spawnSync("node", [script], {
    input,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["pipe", "pipe", "inherit"],
  });
  return status === 0 ? JSON.parse(stdout) : undefined;
}

/** The plugin for `Bun.build`. It compiles tools, and leaves the rest of TypeScript to Bun. */
export default function toolwright(options?: PluginOptions): { name: string; setup(build: unknown): void } {
  const { tsconfig } = checkPluginOptions(options);
  const workspace = new Workspace(tsconfig);

  function compile(path: string, code: string): CompiledFile | undefined {
    const compiled = compileFile(workspace, path, code);
    const needsNode = compiled?.reports.some((report) => report.code === SETUP_FAULTS.nativeCompilerOnBun.code);
    return (needsNode && compileInNode(path, code, tsconfig)) || compiled;
  }

  function load({ path }: { path: string }): { contents: string; loader: string } | undefined {
    const code = readText(path);
    const { edits = [], reports = [] } = compile(path, code) ?? {};
    throwOrWarn(reports);
    if (edits.length === 0) return undefined;
    const output = withSourceMap(applyEdits(code, path, edits), path);
    const loader = extname(path).replace(/^\.[cm]?/, "");
    return { contents: `${output.code}\n${inlineMap(JSON.stringify(output.map))}`, loader };
  }

  return { name: "toolwright", setup: (build) => (build as Builder).onLoad({ filter: OWN_SOURCE }, load) };
}

(globalThis as { Bun?: { plugin(plugin: object): void } }).Bun?.plugin(toolwright());
