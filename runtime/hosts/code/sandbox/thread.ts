/** A worker thread that holds sandboxes. It is a file of its own in the package, and gets one request at a time. */
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Input } from "./port.ts";
import { QuickJsSandbox } from "./quickjs.ts";

/** With no `input`, it closes the sandbox and gets no reply. */
export interface ThreadRequest {
  sandbox: number;
  input?: Input;
}

const port = parentPort as MessagePort;
const sandboxes = new Map<number, QuickJsSandbox>();

port.on("message", async ({ sandbox, input }: ThreadRequest) => {
  if (!input) {
    sandboxes.get(sandbox)?.close();
    sandboxes.delete(sandbox);
    return;
  }
  const instance = sandboxes.get(sandbox) ?? new QuickJsSandbox({ wasm: workerData });
  sandboxes.set(sandbox, instance);
  port.postMessage(await instance.advance(input));
});
port.postMessage("ready");
