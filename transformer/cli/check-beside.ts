/** TypeScript 7 answers one question at a time, so its own `tsc` checks the types while we read the tools. */
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { findCompiler } from "../project/find-compiler.ts";
import type { Project } from "../project/project.ts";

/** Whether `tsc` found no error. After any other answer the caller checks for itself, which also words the errors. */
export function checkBeside({ configFile, settings }: Project): Promise<boolean> {
  const { manifest, major } = findCompiler(dirname(configFile));
  const { references, options } = settings;
  // `tsc` would read a referenced project's old output, and we read its sources. It also writes a composite's record.
  if (major < 7 || references.length > 0 || options.composite) return Promise.resolve(false);
  const tsc = join(dirname(manifest), "bin/tsc");
  const flags = ["--noEmit", "--incremental", "false", "--tsBuildInfoFile", "null"];
  const child = spawn(process.execPath, [tsc, "--project", configFile, ...flags], { stdio: "ignore" });
  return new Promise((resolve) => {
    child.on("error", () => resolve(false));
    child.on("exit", (status) => resolve(status === 0));
  });
}
