/** The hooks of `toolwright/register` for a Node that runs them on a thread of their own. */
import type { LoadHook, ResolveHook } from "node:module";
import type { MessagePort } from "node:worker_threads";
import { importingCompiler } from "../project/load-toolchain.ts";
import * as hooks from "./register-hooks.ts";

/** Only the main thread can reach `node --watch`, so the files to watch go through `port`. */
export function initialize(port: MessagePort): void {
  hooks.sendWatchedFiles((fileNames) => port.postMessage(fileNames));
}

export const resolve: ResolveHook = (...args) => importingCompiler(() => hooks.resolve(...args));

export const load: LoadHook = (...args) => importingCompiler(() => hooks.load(...args));
