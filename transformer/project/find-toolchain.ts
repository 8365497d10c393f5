import { createRequire } from "node:module";
import { diagnose } from "../diagnostics/catalogue.ts";
import { jsToolchain } from "./js-toolchain.ts";
import { nativeToolchain } from "./native-toolchain.ts";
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
  const toolchain =
    major < 7
      ? jsToolchain(load("typescript"))
      : nativeToolchain(major, {
          sync: load("typescript/sync"),
          ast: load("typescript/ast"),
          fs: load("typescript/fs"),
        });
  toolchains.set(manifest, toolchain);
  return toolchain;
}
