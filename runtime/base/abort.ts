/** One listener for each signal, as Node warns of a leak at eleven, and a turn can have more calls than that. */
const waiting = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `listener` when `signal` aborts, or now if it has. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  if (!signal || signal.aborted) return () => {};
  let listeners = waiting.get(signal);
  if (!listeners) {
    const created = new Set<() => void>();
    signal.addEventListener("abort", () => {
      for (const each of created) each();
    });
    waiting.set(signal, created);
    listeners = created;
  }
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Settles as `work` does, or rejects with the signal's reason; a later rejection of `work` is dropped. The abort waits
 * for the next turn of the event loop, so that work which has just finished keeps its result.
 */
export function untilAborted<Value>(work: Value | PromiseLike<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => setTimeout(reject, 0, signal.reason));
    Promise.resolve(work).then(resolve, reject).then(stop);
  });
}

/** Waits, or rejects with the signal's reason. It leaves no timer behind. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
