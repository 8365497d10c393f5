/** Loads the user's TypeScript, once for each installed copy. */
import { pathToFileURL } from "node:url";
import { diagnose } from "../diagnostics/catalogue.ts";
import { findCompiler, requireIn } from "./find-compiler.ts";
import { jsToolchain } from "./js-toolchain.ts";
import { type NativeApi, nativeToolchain } from "./native-toolchain.ts";
import { NOWHERE, setupError } from "./report.ts";
import type { Toolchain } from "./toolchain.ts";

const NATIVE_MODULES = ["sync", "ast", "fs"];

/** By the compiler's package.json. */
const toolchains = new Map<string, Toolchain>();

/** Set while `importingCompiler` runs its work. */
let mustImport = false;

class NotImported extends Error {
  readonly folder: string;

  constructor(folder: string) {
    super("The compiler has not been imported yet.");
    this.folder = folder;
  }
}

function requireNative(folder: string): NativeApi {
  if (mustImport) throw new NotImported(folder);
  const { node, bun } = process.versions;
  if (bun) throw setupError(diagnose("nativeCompilerOnBun", NOWHERE, {}));
  if (!process.features.require_module) throw setupError(diagnose("unsupportedNode", NOWHERE, { version: node }));
  const load = requireIn(folder);
  return Object.fromEntries(NATIVE_MODULES.map((name) => [name, load(`typescript/${name}`)])) as unknown as NativeApi;
}

async function importNative(folder: string): Promise<void> {
  const urlOf = (name: string): string => pathToFileURL(requireIn(folder).resolve(`typescript/${name}`)).href;
  const modules = await Promise.all(NATIVE_MODULES.map(async (name) => [name, await import(urlOf(name))]));
  const { manifest } = findCompiler(folder);
  if (!toolchains.has(manifest)) toolchains.set(manifest, nativeToolchain(Object.fromEntries(modules)));
}

/** Throws a `BuildError` when `folder` has no TypeScript that works. */
export function loadToolchain(folder: string): Toolchain {
  const { manifest, major } = findCompiler(folder);
  const toolchain =
    toolchains.get(manifest) ??
    (major < 7 ? jsToolchain(requireIn(folder)("typescript")) : nativeToolchain(requireNative(folder)));
  toolchains.set(manifest, toolchain);
  return toolchain;
}

/**
 * TypeScript 7's API is ES modules, which Node's thread for hooks cannot `require`. If `work` turns out to need them,
 * this imports them and runs it again.
 */
export async function importingCompiler<Result>(work: () => Result): Promise<Awaited<Result>> {
  for (;;) {
    let folder: string;
    mustImport = true;
    try {
      return Promise.resolve(work());
    } catch (error) {
      if (!(error instanceof NotImported)) throw error;
      folder = error.folder;
    } finally {
      mustImport = false;
    }
    await importNative(folder);
  }
}
