/** The client and the worker processes of the scenarios on Temporal. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { Client, Connection } from "@temporalio/client";

export const taskQueue = crypto.randomUUID();

export const client = new Client({ connection: await Connection.connect({ address: process.env.TEMPORAL_ADDRESS }) });

const workers = new Set<ChildProcess>();
process.on("exit", () => {
  for (const worker of workers) worker.kill("SIGKILL");
});

/** Resolves once the worker is polling. */
export async function startWorker(): Promise<ChildProcess> {
  const worker = fork("temporal-worker.js", [taskQueue], { execArgv: [] });
  workers.add(worker);
  const [message] = await Promise.race([once(worker, "message"), once(worker, "exit")]);
  if (message !== "ready") throw new Error("A worker did not start.");
  return worker;
}

export async function kill(worker: ChildProcess, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
  worker.kill(signal);
  await once(worker, "exit");
  workers.delete(worker);
}

export async function close(): Promise<void> {
  await Promise.all([...workers].map((worker) => kill(worker)));
  await client.connection.close();
}
