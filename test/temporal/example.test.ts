/** examples/durable and the manual's page, built and run as their users would. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "../support/packed.ts";
import { textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { project } from "./project.ts";

const cwd = join(project, "durable");
const REFUNDED = "Refunded 1800 cents of A-1001\n";

beforeAll(async () => {
  const isSource = (path: string) => !["dist", "node_modules"].includes(basename(path));
  cpSync(join(root, "examples/durable"), cwd, { recursive: true, filter: isSource });
  await promisify(execFile)(process.execPath, ["../node_modules/toolwright/dist/cli.js", "build"], { cwd });
});

async function desk() {
  const api = await standIn([
    [toolCall("listOrders", {})],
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
  const { api, node, startWorker } = await desk();
  const ticket = crypto.randomUUID();
  const first = startWorker("dist/worker.js");
  expect(await node("dist/desk.js", "ask", ticket)).toBe('Waiting for an answer: refund {"orderId":"A-1001"}\n');
  first.kill("SIGKILL");
  await once(first, "exit");
  startWorker("dist/worker.js");
  expect(await node("dist/desk.js", "approve", ticket)).toBe(REFUNDED);
  expect(api.requests).toHaveLength(3);
});

test("the manual's worker and client run together", async () => {
  const page = readFileSync(join(root, "docs/durable-runs.md"), "utf8");
  const [worker, client] = [...page.matchAll(/^```[jt]s\n(.*?)^```$/gms)].map(([, code]) => code);
  writeFileSync(join(cwd, "dist/manual-worker.js"), worker);
  writeFileSync(join(cwd, "dist/manual-client.js"), transformSync(client, { loader: "ts" }).code);
  const { node, startWorker } = await desk();
  startWorker("dist/manual-worker.js");
  expect(await node("dist/manual-client.js")).toBe(REFUNDED);
});
