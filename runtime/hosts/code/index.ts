/** `toolwright/code` where there are worker threads. */
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { sandboxMissing } from "../../errors/code.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolList, ToolSource } from "../../tools/types.ts";
import { type CodeModeOptions, makeCodeMode } from "./code-mode.ts";
import { type SandboxFiles, ThreadSandbox } from "./sandbox/threads.ts";

export type { CodeModeOptions } from "./code-mode.ts";
export type { CodeLimits } from "./limits.ts";

/** The first minor version that will do, within major version 3 of each. */
const PEERS = { "quickjs-wasi": 11, sucrase: 33 };

/** Only the threads load the peers, so they are checked here. Our own package is found by name, as this may be a bundle. */
function findFiles(): SandboxFiles {
  let found: string | undefined;
  try {
    const manifest = createRequire(import.meta.url).resolve("toolwright/package.json");
    const fromPackage = createRequire(manifest);
    for (const [name, firstMinor] of Object.entries(PEERS)) {
      const { version } = fromPackage(`${name}/package.json`);
      const [major, minor] = version.split(".").map(Number);
      if (major !== 3 || minor < firstMinor) found = `Found ${name} ${version}.`;
    }
    const thread = join(dirname(manifest), "dist", "code-thread.js");
    if (!found) return { thread, wasm: fromPackage.resolve("quickjs-wasi/quickjs.wasm") };
  } catch (cause) {
    throw sandboxMissing(cause);
  }
  throw sandboxMissing(found);
}

const files = findFiles();

/** Gives the model one tool, `run_code`, with which it writes a TypeScript program that calls `tools`. */
export function codeMode(tools: ToolSource | ToolList, options: CodeModeOptions = {}): Tool<string> {
  return makeCodeMode({ openSandbox: () => new ThreadSandbox(files), limits: {} }, tools, options);
}
