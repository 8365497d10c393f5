/** How long a request may take. */
import { onAbort, untilAborted } from "../base/abort.ts";

/** As long as Anthropic works on one request. Pings alone prove nothing, as hidden thinking sends nothing else. */
export const DEADLINE_MINUTES = 60;

/** A stream that ends by itself leaves its connection fit for the next request, so it is given a moment to. */
const CLOSING_MS = 50;

/** Ends one request at its deadline, or when its run is aborted. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Rejects as soon as `signal` aborts, whether or not `work` heeds it. */
  async run(work: () => Promise<void>, runSignal: AbortSignal | undefined): Promise<void> {
    const stopListening = onAbort(runSignal, () => this.#controller.abort(runSignal?.reason));
    this.#abortIn(DEADLINE_MINUTES * 60_000);
    try {
      await untilAborted(work(), this.signal);
    } finally {
      stopListening();
      clearTimeout(this.#timer);
    }
  }

  /** Call this once the reply is whole: a proxy may leave the socket open. */
  closeSoon(): void {
    this.#abortIn(CLOSING_MS);
  }

  #abortIn(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#controller.abort(), milliseconds);
  }
}
