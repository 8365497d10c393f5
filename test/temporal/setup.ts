/** Installs the packed package, bundles a user's workflows with no setting, and starts one server for all the tests. */
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { install, pack } from "../support/packed.ts";
import { startTemporal } from "../support/temporal-server.ts";
import { bundlePath, project } from "./project.ts";

export default async function setup() {
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project);
  install(pack(project), project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  cpSync(join(project, "../programs"), project, { recursive: true });
  const workflowsPath = join(project, "workflows.js");
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("WARN") });
  writeFileSync(bundlePath, code);
  const server = await startTemporal();
  process.env.TEMPORAL_ADDRESS = server.address;
  return server.stop;
}
