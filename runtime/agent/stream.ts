/** A run as its events. */
import { onAbort, untilAborted } from "../base/abort.ts";
import type { Run, RunEvent } from "../loop/run.ts";
import { Runner } from "./runner.ts";
import { checkSignal, type Launch } from "./setup.ts";

/** A run's events, of which the last is `end`. The run begins when they or `result` are first read. */
export interface RunStream<Output = string> extends AsyncGenerator<RunEvent<Output>, void, undefined> {
  /** The run, however the events are read or left. It rejects with the `RunError`. */
  readonly result: Promise<Run<Output>>;
}

type Open = (signal: AbortSignal) => Promise<Launch>;

class EventQueue {
  readonly #open: Open;
  readonly #outer: AbortSignal | undefined;
  readonly #controller = new AbortController();
  readonly #events: RunEvent<unknown>[] = [];
  #result: Promise<Run<unknown>> | undefined;
  #hasEnded = false;
  /** Whether the run waits for the reader. */
  #isPaced = false;
  /** Set while the reader waits for an event. */
  #wakeReader: (() => void) | undefined;
  /** Set while the run waits for the reader. */
  #wakeRun: (() => void) | undefined;

  constructor(open: Open, outer: AbortSignal | undefined) {
    this.#open = open;
    this.#outer = outer;
  }

  /** A reader that turns to `result` may never read on, so the run no longer waits for it. */
  result(): Promise<Run<unknown>> {
    this.#isPaced = false;
    this.#wakeRun?.();
    return this.#start();
  }

  async *read(): AsyncGenerator<RunEvent<unknown>, void, undefined> {
    this.#isPaced = true;
    const result = this.#start();
    try {
      while (this.#events.length > 0 || !this.#hasEnded) {
        for (const event of this.#events.splice(0)) yield event;
        if (this.#events.length > 0 || this.#hasEnded) continue;
        this.#wakeRun?.();
        await new Promise<void>((resolve) => {
          this.#wakeReader = resolve;
        });
      }
      await result;
    } finally {
      if (!this.#hasEnded) this.#controller.abort();
    }
  }

  #start(): Promise<Run<unknown>> {
    if (!this.#result) {
      this.#result = this.#run();
      // The reader gets the error too, so nobody has to handle it here.
      this.#result.catch(() => {});
    }
    return this.#result;
  }

  async #run(): Promise<Run<unknown>> {
    const outer = this.#outer;
    let stopListening = (): void => {};
    try {
      checkSignal(outer);
      // Not `AbortSignal.any`, which on Node 20 leaves a trace of every run on a signal that outlives them.
      stopListening = onAbort(outer, () => this.#controller.abort(outer?.reason));
      const runner = new Runner(await this.#open(this.#controller.signal), {
        watcher: (event) => {
          this.#events.push(event);
          this.#wake();
        },
        beforeRequest: () => this.#untilRead(),
        approvedSignal: outer ?? new AbortController().signal,
      });
      return await runner.run();
    } finally {
      stopListening();
      this.#hasEnded = true;
      this.#wake();
    }
  }

  #wake(): void {
    this.#wakeReader?.();
    this.#wakeReader = undefined;
  }

  /** Settles once the reader has taken every event, and asks for more. */
  #untilRead(): Promise<void> | undefined {
    if (!this.#isPaced || this.#wakeReader) return undefined;
    const read = new Promise<void>((resolve) => {
      this.#wakeRun = resolve;
    });
    return untilAborted(read, this.#controller.signal).catch(() => {});
  }
}

export function streamOf(open: Open, outer: AbortSignal | undefined): RunStream<unknown> {
  const queue = new EventQueue(open, outer);
  return Object.defineProperty(queue.read(), "result", { get: () => queue.result() }) as RunStream<unknown>;
}
