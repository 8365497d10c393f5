/** `sequential`, for the loop and for every host that starts calls by itself. */

/** Calls run together in the order given, but an exclusive one waits for those before it and holds back those after. */
export class Lane {
  readonly #running = new Set<Promise<unknown>>();
  #barrier: Promise<unknown> | undefined;

  run<Value>(isExclusive: boolean | undefined, work: () => Promise<Value>): Promise<Value> {
    const turn = isExclusive ? Promise.all([this.#barrier, ...this.#running]) : this.#barrier;
    const result = turn ? turn.then(work) : work();
    const leave = (): void => {
      this.#running.delete(settled);
    };
    const settled: Promise<void> = result.then(leave, leave);
    if (isExclusive) {
      this.#barrier = settled;
      this.#running.clear();
    } else {
      this.#running.add(settled);
    }
    return result;
  }
}
