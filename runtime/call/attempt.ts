/** One run of the user's function, under its timeout. */

import { onAbort, untilAborted } from "../base/abort.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { copyOf } from "../spec/copy.ts";
import { toSeconds } from "../spec/options.ts";
import { invoke } from "../tools/definition.ts";
import { withinCall } from "../tools/guard.ts";
import { type Call, contextOf } from "./call.ts";
import { drain, isGenerator, type Source } from "./generator.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

/** `setTimeout` fires at once past this, about 25 days. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Rejects on a timeout or an abort, whether or not the tool heeds its signal. */
export async function attempt({ definition, args, settings, onAttempt }: Call): Promise<unknown> {
  settings.signal?.throwIfAborted();
  const seconds = toSeconds(definition.options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  const deadline = performance.now() + seconds * 1000;
  const controller = new AbortController();
  const isLive = (result: unknown): result is Source => result !== definition.owner && isGenerator(result);
  onAttempt();
  // Its own copy, so that a tool which edits its arguments changes neither a retry nor the record of the call.
  const started = withinCall(definition, () =>
    invoke(definition, copyOf(args), () => contextOf(settings, () => controller.signal)),
  );
  // A tool that has already finished needs no timer and no listener, which would cost more than most such tools.
  if (!Object(started).then && !isLive(started)) return started;

  const stopListening = onAbort(settings.signal, () => controller.abort(settings.signal?.reason));
  let timer: ReturnType<typeof setTimeout> | undefined;
  const outcome = new Promise((resolve, reject) => {
    const timeOut = (): void => {
      const error = new ToolwrightError("timeout", `"${definition.name}" did not finish within ${seconds} s.`);
      reject(error);
      controller.abort(error);
    };
    const onYield = (value: unknown): void => {
      // A generator that never waits would starve the timer.
      if (performance.now() > deadline) timeOut();
      controller.signal.throwIfAborted();
      settings.onProgress?.(value);
    };
    if (seconds * 1000 <= LONGEST_TIMER) timer = setTimeout(timeOut, seconds * 1000);
    Promise.resolve(started)
      .then((result) => (isLive(result) ? drain(result, onYield) : result))
      .then(resolve, reject);
  });
  try {
    return await untilAborted(outcome, settings.signal);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}
