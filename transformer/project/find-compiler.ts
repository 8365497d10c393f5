/** Finds the user's TypeScript and judges its version, without loading it. */
import { createRequire } from "node:module";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { NOWHERE, setupError } from "./report.ts";

export const requireIn = (folder: string): NodeJS.Require => createRequire(`${folder}/`);

/** The package.json of the package `name`, as code in `folder` finds it. */
export function findInstalled(folder: string, name: string): string | undefined {
  try {
    return requireIn(folder).resolve(`${name}/package.json`);
  } catch {
    return undefined;
  }
}

/** The fault to report when toolwright cannot work with this version of TypeScript. 7.0 has no stable API. */
export function versionFault(version: string): Diagnostic | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const isSupported = major === 6 || (major === 5 && minor >= 9) || (major === 7 && minor >= 1) || major > 7;
  return isSupported ? undefined : diagnose("unsupportedCompiler", NOWHERE, { version });
}

export interface InstalledCompiler {
  manifest: string;
  version: string;
  major: number;
}

/** Throws a `BuildError` when `folder` has no TypeScript that works. */
export function findCompiler(folder: string): InstalledCompiler {
  const manifest = findInstalled(folder, "typescript");
  if (!manifest) throw setupError(diagnose("noCompiler", NOWHERE, { folder }));
  const { version } = requireIn(folder)(manifest) as { version: string };
  const fault = versionFault(version);
  if (fault) throw setupError(fault);
  return { manifest, version, major: Number.parseInt(version, 10) };
}
