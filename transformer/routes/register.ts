/** `node --import toolwright/register app.ts`. Once this module has run, TypeScript files can be imported too. */
import Module, { createRequire } from "node:module";
import { MessageChannel } from "node:worker_threads";
import type * as Hooks from "./register-hooks.ts";
import { hookRequire } from "./require-hook.ts";
import { tellWatcher } from "./watch-files.ts";

const { registerHooks } = Module as { registerHooks?(hooks: object): void };

const nodeIsAtLeast = (version: string): boolean =>
  process.versions.node.localeCompare(version, "en", { numeric: true }) >= 0;

/** In earlier versions, `registerHooks` takes `require.cache` and more from every CommonJS package that is imported. */
const SOUND_FROM: Record<number, string> = { 22: "22.22.3", 24: "24.11.1" };
const major = Number.parseInt(process.versions.node, 10);

let loaded: typeof Hooks | undefined;
let isLoading = false;

/**
 * Where the hooks have a thread of their own, a program of ES modules never needs them on this one. `undefined` for
 * the files that they themselves load.
 */
function hooks(): typeof Hooks | undefined {
  if (loaded || isLoading) return loaded;
  isLoading = true;
  loaded = createRequire(import.meta.url)("./register-hooks.js") as typeof Hooks;
  return loaded;
}

process.setSourceMapsEnabled(true);
hookRequire(hooks);
if (registerHooks && nodeIsAtLeast(SOUND_FROM[major] ?? "25.2.0")) {
  const { resolve, load } = hooks() as typeof Hooks;
  registerHooks({ resolve, load });
} else {
  const { port1, port2 } = new MessageChannel();
  port1.on("message", tellWatcher).unref();
  Module.register("./register-thread.js", { parentURL: import.meta.url, data: port2, transferList: [port2] });
}
