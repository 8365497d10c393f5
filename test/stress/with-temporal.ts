/** What the scenarios on Temporal need besides the API: its SDK in the project, and a server. */
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/packed.ts";
import { startTemporal } from "../support/temporal-server.ts";

export function withTemporal(project: string): ReturnType<typeof startTemporal> {
  const suite = join(root, "test/temporal");
  const sdk = join(suite, "node_modules/@temporalio");
  if (!existsSync(sdk)) execFileSync("npm", ["ci", "--silent", "--ignore-scripts"], { cwd: suite, stdio: "inherit" });
  const link = join(project, "node_modules/@temporalio");
  if (!existsSync(link)) symlinkSync(sdk, link, "junction");
  return startTemporal();
}
