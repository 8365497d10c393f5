/** examples/durable and the manual's page, built and run as their users would. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { namedPrograms } from "../support/manual.ts";
import { root } from "../support/packed.ts";
import { type Turn, textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { project } from "./project.ts";

const example = join(root, "examples/durable");

const build = (cwd: string) =>
  promisify(execFile)(process.execPath, ["../node_modules/toolwright/dist/cli.js", "build"], { cwd });

/** Runs programs in `cwd`, on a model that takes `firstTurns` and then asks for a refund. */
async function desk(cwd: string, firstTurns: Turn[]) {
  const api = await standIn([
    ...firstTurns,
    [toolCall("refund", { orderId: "A-1001" })],
    (request) => textOf(toolResults(request)[0].content),
  ]);
  const env = { ...api.env, TEMPORAL_ADDRESS: process.env.TEMPORAL_ADDRESS };
  const node = async (...args: string[]) => (await promisify(execFile)(process.execPath, args, { cwd, env })).stdout;
  function startWorker(file: string) {
    const worker = spawn(process.execPath, [file], { cwd, env, stdio: "ignore" });
    onTestFinished(() => void worker.kill("SIGKILL"));
    return worker;
  }
  return { api, node, startWorker };
}

test("the example asks for a refund, which is approved after the worker was killed", async () => {
  const cwd = join(project, "durable");
  const isSource = (path: string) => !["dist", "node_modules"].includes(basename(path));
  cpSync(example, cwd, { recursive: true, filter: isSource });
  await build(cwd);
  const { api, node, startWorker } = await desk(cwd, [[toolCall("listOrders", {})]]);
  const ticket = crypto.randomUUID();
  const first = startWorker("dist/worker.js");
  expect(await node("dist/desk.js", "ask", ticket)).toBe('Waiting for an answer: refund {"orderId":"A-1001"}\n');
  first.kill("SIGKILL");
  await once(first, "exit");
  startWorker("dist/worker.js");
  expect(await node("dist/desk.js", "approve", ticket)).toBe("Refunded 1800 cents of A-1001\n");
  expect(api.requests).toHaveLength(3);
});

test("the manual's Agent, worker and client build and run together", async () => {
  const cwd = join(project, "manual");
  mkdirSync(join(cwd, "src"), { recursive: true });
  cpSync(join(example, "tsconfig.json"), join(cwd, "tsconfig.json"));
  for (const [path, code] of namedPrograms("durable-runs.md")) writeFileSync(join(cwd, path), code);
  await build(cwd);
  const { node, startWorker } = await desk(cwd, []);
  startWorker("dist/src/worker.js");
  expect(await node("dist/src/client.js")).toBe("Refunded A-1001 to ada.\n");
});
