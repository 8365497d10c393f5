/** `npm run stress [-- --short] [scenario...]`: load and faults on the packed package. This process is the API. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { install, pack, root } from "../support/packed.ts";
import { startStandIn } from "../support/stand-in/index.ts";
import { playPlans } from "./plan.ts";
import { withTemporal } from "./with-temporal.ts";

const SCENARIOS = [
  "concurrent",
  "endurance",
  "many-tools",
  "faults",
  "kills",
  "approvals",
  "cache-folder",
  "chat",
  "limits",
  "temporal",
  "temporal-long",
];

/** A scenario that has not ended by itself after this long has hung, or has left a timer or a socket. */
const PATIENCE_MS = 600_000;

const { values, positionals } = parseArgs({ options: { short: { type: "boolean" } }, allowPositionals: true });

// Inside the checkout, where it finds the compiler and zod.
const project = mkdtempSync(join(root, ".cache/stress/project-"));

async function run(scenario: string): Promise<void> {
  console.log(`\n${scenario}`);
  const temporal = scenario.startsWith("temporal") ? await withTemporal(project) : undefined;
  const api = await startStandIn(playPlans(), { record: false });
  const env = {
    ...api.env,
    PATH: process.env.PATH,
    XDG_STATE_HOME: project,
    TEMPORAL_ADDRESS: temporal?.address,
    SHORT: values.short ? "1" : "",
  };
  const args = ["--expose-gc", "--max-old-space-size=256", `${scenario}.js`];
  const child = spawn(process.execPath, args, { cwd: project, env, stdio: "inherit", timeout: PATIENCE_MS });
  const [code, signal] = await once(child, "exit").finally(api.close);
  await temporal?.stop();
  assert.equal(signal ?? code, 0, `${scenario} failed`);
  assert.deepEqual(api.refusals, []);
  console.log(`  ${api.refusals.length} invalid requests`);
}

try {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  install(pack(project), project);
  const entryPoints = [join(root, "test/stress/scenarios/*.ts")];
  buildSync({ entryPoints, outdir: project, bundle: true, format: "esm", platform: "node", packages: "external" });
  for (const scenario of positionals.length > 0 ? positionals : SCENARIOS) await run(scenario);
} finally {
  rmSync(project, { recursive: true, force: true });
}
