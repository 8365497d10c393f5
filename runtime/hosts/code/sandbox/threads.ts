/** Sandboxes on worker threads, so that a busy program never holds up the thread that serves the runs. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { raceTimer, TIMED_OUT } from "../../../base/abort.ts";
import { Lane } from "../../../base/lane.ts";
import { type Input, type Sandbox, type SandboxUpdate, stoppedUpdate } from "./port.ts";
import type { ThreadRequest } from "./thread.ts";

/** Further programs share these threads, and take turns. */
const MAX_THREADS = 8;

/** A thread with no program ends after this. */
const IDLE_MS = 30_000;

/** QuickJS cannot be interrupted within a built-in function. A thread that is this late is ended from outside. */
const GRACE_MS = 1000;

/** Node's types have no `WebAssembly`. */
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

export interface SandboxFiles {
  thread: string;
  wasm: string;
}

const threads = new Set<Thread>();
let compiled: Promise<object> | undefined;
let lastId = 0;

class Thread {
  /** The sandboxes that it holds. */
  readonly sandboxIds = new Set<number>();
  /** How many requests it has, started or not. */
  load = 0;
  readonly #lane = new Lane();
  readonly #ended = new AbortController();
  readonly #worker: Promise<Worker>;
  #serving: number | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(files: SandboxFiles) {
    threads.add(this);
    this.#worker = this.#start(files);
    this.#worker.catch(() => this.#end());
  }

  /** Nothing if the thread ended before this request's turn. */
  ask(request: Required<ThreadRequest>, limitMs: number): Promise<SandboxUpdate | undefined> {
    clearTimeout(this.#idle);
    this.load++;
    return this.#lane.run(true, () => this.#serve(request, limitMs)).finally(() => this.load--);
  }

  release(sandbox: number): void {
    this.sandboxIds.delete(sandbox);
    // Nobody waits for what it is computing.
    if (this.#serving === sandbox) this.#end();
    this.#withWorker((worker) => worker.postMessage({ sandbox } satisfies ThreadRequest));
    if (this.sandboxIds.size === 0) this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
  }

  async #start(files: SandboxFiles): Promise<Worker> {
    compiled ??= WebAssembly.compile(readFileSync(files.wasm));
    // The loaders that the process was started with are of no use here, and slow.
    const worker = new Worker(files.thread, { workerData: await compiled, execArgv: [] });
    worker.on("error", () => this.#end());
    await once(worker, "message");
    worker.unref();
    return worker;
  }

  async #serve(request: Required<ThreadRequest>, limitMs: number): Promise<SandboxUpdate | undefined> {
    const worker = await this.#worker;
    const { signal } = this.#ended;
    if (signal.aborted || !this.sandboxIds.has(request.sandbox)) return undefined;
    this.#serving = request.sandbox;
    worker.postMessage(request);
    try {
      const reply = once(worker, "message", { signal });
      // The second timer lets a reply be read that came while this thread itself was held up.
      const isLate =
        (await raceTimer(reply, limitMs)) === TIMED_OUT && (await raceTimer(reply, GRACE_MS)) === TIMED_OUT;
      if (!isLate) return (await reply)[0];
      this.#end();
      return stoppedUpdate({ reason: "compute" });
    } catch (error) {
      if (signal.aborted && !this.sandboxIds.has(request.sandbox)) return undefined;
      throw error;
    } finally {
      this.#serving = undefined;
    }
  }

  #end(): void {
    threads.delete(this);
    // After the listeners of an error, so that they get it and not the abort.
    queueMicrotask(() => this.#ended.abort());
    this.#withWorker((worker) => worker.terminate());
  }

  #withWorker(use: (worker: Worker) => unknown): void {
    this.#worker.then(use).catch(() => {});
  }
}

function leastBusy(files: SandboxFiles): Thread {
  const [best] = [...threads].sort(
    (one, other) => one.load - other.load || one.sandboxIds.size - other.sandboxIds.size,
  );
  return best && (best.sandboxIds.size === 0 || threads.size >= MAX_THREADS) ? best : new Thread(files);
}

export class ThreadSandbox implements Sandbox {
  readonly #id = ++lastId;
  readonly #files: SandboxFiles;
  /** If another program brings their thread down, these rebuild this one elsewhere. */
  readonly #inputs: Input[] = [];
  #thread: Thread | undefined;
  /** How many of the inputs the thread has had. */
  #fed = 0;
  #remainingMs = 0;
  #isClosed = false;

  constructor(files: SandboxFiles) {
    this.#files = files;
  }

  async advance(latest: Input): Promise<SandboxUpdate> {
    this.#inputs.push(latest);
    while (!this.#isClosed) {
      const input = this.#inputs[this.#fed++] as Input;
      if ("code" in input) {
        this.#thread = leastBusy(this.#files);
        this.#thread.sandboxIds.add(this.#id);
        this.#remainingMs = input.limits.computeMs;
      }
      const update = await this.#thread?.ask({ sandbox: this.#id, input }, Math.max(0, this.#remainingMs));
      if (update) this.#remainingMs = update.remainingMs;
      else this.#fed = 0;
      if (update && (update.stop || input === latest)) return update;
    }
    return stoppedUpdate({ reason: "compute" });
  }

  close(): void {
    if (!this.#isClosed) this.#thread?.release(this.#id);
    this.#isClosed = true;
  }
}
