import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { diagnose } from "../diagnostics/catalogue.ts";
import { jsToolchain } from "./js-toolchain.ts";
import { type NativeApi, nativeToolchain } from "./native-toolchain.ts";
import { NOWHERE, setupError } from "./report.ts";
import type { Toolchain } from "./toolchain.ts";
import { versionFault } from "./versions.ts";

const toolchains = new Map<string, Toolchain>();

const requireIn = (folder: string): NodeJS.Require => createRequire(`${folder}/`);

/** The package.json of the package `name`, as code in `folder` finds it. */
export function findInstalled(folder: string, name: string): string | undefined {
  try {
    return requireIn(folder).resolve(`${name}/package.json`);
  } catch {
    return undefined;
  }
}

const NATIVE_MODULES = ["sync", "ast", "fs"];

/** Set only while `importingCompiler` runs its work. */
let onNativeCompiler: ((folder: string) => NativeApi) | undefined;
const imported = new Map<string, NativeApi>();

class NotImported extends Error {
  readonly folder: string;

  constructor(folder: string) {
    super("The compiler has not been imported yet.");
    this.folder = folder;
  }
}

function requireNative(folder: string): NativeApi {
  const load = requireIn(folder);
  return Object.fromEntries(NATIVE_MODULES.map((name) => [name, load(`typescript/${name}`)])) as unknown as NativeApi;
}

function importedNative(folder: string): NativeApi {
  const modules = imported.get(folder);
  if (!modules) throw new NotImported(folder);
  return modules;
}

/**
 * TypeScript 7's API is ES modules, which Node's thread for hooks cannot `require`. If `work` turns out to need them,
 * this imports them and runs it again.
 */
export async function importingCompiler<Result>(work: () => Result): Promise<Awaited<Result>> {
  for (;;) {
    let folder: string;
    onNativeCompiler = importedNative;
    try {
      return Promise.resolve(work());
    } catch (error) {
      if (!(error instanceof NotImported)) throw error;
      folder = error.folder;
    } finally {
      onNativeCompiler = undefined;
    }
    const urlOf = (name: string): string => pathToFileURL(requireIn(folder).resolve(`typescript/${name}`)).href;
    const modules = await Promise.all(NATIVE_MODULES.map(async (name) => [name, await import(urlOf(name))]));
    imported.set(folder, Object.fromEntries(modules));
  }
}

/** Loads the TypeScript that is installed for `folder`. Throws a `BuildError` when there is none that works. */
export function findToolchain(folder: string): Toolchain {
  const manifest = findInstalled(folder, "typescript");
  if (!manifest) throw setupError(diagnose("noCompiler", NOWHERE, { folder }));
  const known = toolchains.get(manifest);
  if (known) return known;

  const load = requireIn(folder);
  const { version } = load(manifest) as { version: string };
  const fault = versionFault(version);
  if (fault) throw setupError(fault);
  const major = Number.parseInt(version, 10);
  const loadNative = onNativeCompiler ?? requireNative;
  const toolchain = major < 7 ? jsToolchain(load("typescript")) : nativeToolchain(major, loadNative(folder));
  toolchains.set(manifest, toolchain);
  return toolchain;
}
