import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../result.ts";
import { NOWHERE } from "./report.ts";

/** The fault to report when toolwright cannot work with this version of TypeScript. 7.0 has no stable API. */
export function versionFault(version: string): Diagnostic | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const isSupported = major === 5 ? minor >= 9 : major === 7 ? minor >= 1 : major > 5;
  return isSupported ? undefined : diagnose("unsupportedCompiler", NOWHERE, { version });
}
