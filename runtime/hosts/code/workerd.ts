/** `toolwright/code` on workerd, which has one thread, and takes WebAssembly only as a module of the bundle. */
// @ts-expect-error: Wrangler and Cloudflare's Vite plugin make this a compiled module.
import wasm from "quickjs-wasi/quickjs.wasm";
import type { Tool } from "../../tools/tool.ts";
import type { ToolList, ToolSource } from "../../tools/types.ts";
import { type CodeModeOptions, makeCodeMode, type Platform } from "./code-mode.ts";
import { QuickJsSandbox } from "./sandbox/quickjs.ts";

const WORKERD: Platform = {
  openSandbox: () => new QuickJsSandbox({ wasm, sharesThread: true, msPerTick: 0.5 }),
  // A busy program holds up its isolate, and the isolate has 128 MB for everything.
  limits: { computeTime: 1, memoryMb: 32 },
};

/** Gives the model one tool, `run_code`, with which it writes a TypeScript program that calls `tools`. */
export function codeMode(tools: ToolSource | ToolList, options: CodeModeOptions = {}): Tool<string> {
  return makeCodeMode(WORKERD, tools, options);
}
