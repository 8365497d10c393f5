/** `node --import toolwright/register app.ts`. Once this module has run, TypeScript files can be imported too. */
import Module from "node:module";
import { MessageChannel } from "node:worker_threads";
import { load, resolve } from "./register-hooks.ts";
import { hookRequire } from "./require-hook.ts";
import { tellWatcher } from "./run-source.ts";

const { registerHooks } = Module as { registerHooks?(hooks: object): void };

process.setSourceMapsEnabled(true);
hookRequire();
// Hooks on Node's own thread start sooner. Before Node 24 they are missing or incomplete.
if (registerHooks && Number.parseInt(process.versions.node, 10) >= 24) {
  registerHooks({ resolve, load });
} else {
  const { port1, port2 } = new MessageChannel();
  port1.on("message", tellWatcher).unref();
  Module.register("./register-hooks.js", { parentURL: import.meta.url, data: port2, transferList: [port2] });
}
