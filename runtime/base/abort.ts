/** Waiting that ends early: on an abort signal, or on a timer. */

/** `setTimeout` fires at once past this, about 25 days. */
const MAX_TIMER_MS = 2 ** 31 - 1;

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

/** What `raceTimer` gives when the time ran out. */
export const TIMED_OUT = Symbol("timed out");

/** Settles as `untilAborted` does, or gives `TIMED_OUT` after `milliseconds`. It leaves no timer behind. */
export async function raceTimer<Value>(
  work: Value | PromiseLike<Value>,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<Value | typeof TIMED_OUT> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const race = new Promise<Value | typeof TIMED_OUT>((resolve, reject) => {
    if (milliseconds <= MAX_TIMER_MS) timer = setTimeout(resolve, milliseconds, TIMED_OUT);
    Promise.resolve(work).then(resolve, reject);
  });
  try {
    return await untilAborted(race, signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits, or rejects with the signal's reason. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await raceTimer(new Promise(() => {}), milliseconds, signal);
}
