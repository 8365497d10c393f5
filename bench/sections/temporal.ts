import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { install, pack, root } from "../../test/support/packed.ts";
import { startTemporal } from "../../test/support/temporal-server.ts";
import { against } from "../measuring/report.ts";
import { median } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { benchFile, writeProject } from "../projects/workspace.ts";

const STEPS = 50;
const RESULT_CHARS = 4000;
const PEER = "@temporalio/ai-sdk";

interface Sample {
  stepMs: number;
  historyBytes: number;
}

/** The peer needs Node 22. */
function node22(): string {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const folder = join(root, ".cache/nodes/22.22.3");
  const args = ["create", "-q", "-y", "-p", folder, "-c", "conda-forge", "nodejs=22.22.3"];
  if (!existsSync(folder)) execFileSync("micromamba", args);
  return join(folder, "bin/node");
}

/** Temporal's SDK is large, so only this section installs it. */
function temporalProject(): string {
  const program = benchFile("programs/temporal");
  const packages = join(program, "node_modules");
  if (!existsSync(packages)) execFileSync("npm", ["ci", "--silent", "--ignore-scripts"], { cwd: program });
  const project = writeProject("temporal", {});
  install(pack(project), project);
  for (const file of ["main.js", "workflows.js"]) cpSync(join(program, file), join(project, file));
  for (const name of ["@temporalio", "ai", "zod"]) {
    symlinkSync(join(packages, name), join(project, "node_modules", name), "junction");
  }
  return project;
}

async function measure({ quick }: { quick: boolean }): Promise<Row[]> {
  const [node, cwd] = [node22(), temporalProject()];
  const server = await startTemporal();
  const args = ["main.js", server.address, ...[STEPS, RESULT_CHARS, quick ? 1 : 3].map(String)];
  const { stdout } = await promisify(execFile)(node, args, { cwd, timeout: 600_000 }).finally(server.stop);
  const samples: Record<"toolwright" | "peer", Sample[]> = JSON.parse(stdout);

  function row(label: string, read: (sample: Sample) => number, atMost: number): Row {
    const values = { toolwright: median(samples.toolwright.map(read)), [PEER]: median(samples.peer.map(read)) };
    return { measure: label, values, comparison: against(values, [PEER], atMost) };
  }
  return [
    row(`History of ${STEPS} steps with 4 KB results, MB`, ({ historyBytes }) => historyBytes / 1e6, 0.1),
    row("A step, ms", ({ stepMs }) => stepMs, 1),
  ];
}

export default { title: "A durable run on Temporal", measure } satisfies Section;
