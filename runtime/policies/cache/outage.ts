/** A store that fails or hangs makes calls slower, and never makes them fail. */
import { untilAborted } from "../../base/abort.ts";
import { describeError } from "../../call/json.ts";

interface Watched {
  store: object;
  /** Names the store in a warning. */
  label: string;
  /** A store that takes longer has hung. */
  patienceMs: number;
}

/** How long a store that hung is left alone, so that an outage does not delay every call. */
const REST_MS = 30_000;

/** The stores that have ever failed, and until when each is left alone. */
const restingUntil = new WeakMap<object, number>();

/** What `work` gives, or nothing if `store` is down. Its first failure is logged. */
export async function tolerantly<Value>(
  { store, label, patienceMs }: Watched,
  work: () => Promise<Value>,
): Promise<Value | undefined> {
  if (Date.now() < (restingUntil.get(store) ?? 0)) return undefined;
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), patienceMs);
  try {
    return await untilAborted(work(), controller.signal);
  } catch (error) {
    const hung = controller.signal.aborted;
    if (!restingUntil.has(store)) {
      const cause = hung ? `gave no answer in ${patienceMs} ms` : `failed with ${describeError(error)}`;
      console.warn(`toolwright: the ${label} ${cause}. Calls run without the cache until it works again.`);
    }
    restingUntil.set(store, hung ? Date.now() + REST_MS : 0);
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
