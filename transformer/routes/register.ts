/** `node --import toolwright/register app.ts`. Once this module has run, TypeScript files can be imported too. */
import Module from "node:module";
import { load, resolve } from "./register-hooks.ts";
import { hookRequire } from "./require-hook.ts";

const { registerHooks } = Module as { registerHooks?(hooks: object): void };

process.setSourceMapsEnabled(true);
hookRequire();
// Hooks on Node's own thread start sooner. Before Node 24 they are missing or incomplete.
if (registerHooks && Number.parseInt(process.versions.node, 10) >= 24) registerHooks({ resolve, load });
else Module.register("./register-hooks.js", import.meta.url);
