/** How long a request may take. */
import { onAbort, raceTimer, TIMED_OUT } from "../base/abort.ts";

/** As long as Anthropic works on one request. Pings alone prove nothing, as hidden thinking sends nothing else. */
export const DEADLINE_MINUTES = 60;

/** A stream that ends by itself leaves its connection fit for the next request, so it is given a moment to. */
const CLOSING_MS = 50;

/**
 * Runs one request, and gives false if its deadline passed. `work` calls `onWhole` once it has the whole reply, as a proxy
 * may leave the socket open. Its signal aborts if it is left unfinished, and nothing waits for it to heed that.
 */
export async function withinDeadline(
  work: (signal: AbortSignal, onWhole: () => void) => Promise<void>,
  runSignal: AbortSignal | undefined,
): Promise<boolean> {
  const controller = new AbortController();
  const stopListening = onAbort(runSignal, () => controller.abort(runSignal?.reason));
  let onWhole = (): void => {};
  const whole = new Promise<void>((resolve) => {
    onWhole = resolve;
  });
  const working = work(controller.signal, onWhole);
  try {
    const isLate =
      (await raceTimer(Promise.race([working, whole]), DEADLINE_MINUTES * 60_000, runSignal)) === TIMED_OUT;
    // What goes wrong after the reply is whole is of no concern.
    const closing = working.catch(() => {});
    if (isLate || (await raceTimer(closing, CLOSING_MS)) === TIMED_OUT) controller.abort();
    return !isLate;
  } finally {
    stopListening();
  }
}
