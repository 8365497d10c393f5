/** A worker thread that holds sandboxes. It is a file of its own in the package, and gets one request at a time. */
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Machine } from "./machine.ts";
import type { Input } from "./port.ts";

/** With no `input`, it closes the sandbox and gets no reply. */
export interface ThreadRequest {
  sandbox: number;
  input?: Input;
}

const port = parentPort as MessagePort;
const machines = new Map<number, Machine>();

port.on("message", async ({ sandbox, input }: ThreadRequest) => {
  if (!input) {
    machines.get(sandbox)?.close();
    machines.delete(sandbox);
    return;
  }
  const machine = machines.get(sandbox) ?? new Machine({ wasm: workerData });
  machines.set(sandbox, machine);
  port.postMessage(await machine.advance(input));
});
port.postMessage("ready");
