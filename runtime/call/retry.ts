import { RetryableError } from "../errors.ts";
import { untilAborted } from "./abort.ts";
import { attempt } from "./attempt.ts";
import type { Call } from "./call.ts";

const DEFAULT_RETRIES = 5;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5000;

/** Waits between half and all of a delay that doubles with each retry. */
async function backOff(retry: number, signal: AbortSignal | undefined): Promise<void> {
  const delay = (Math.min(FIRST_DELAY_MS * 2 ** retry, LONGEST_DELAY_MS) * (1 + Math.random())) / 2;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, delay);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

/** A repeat can pay twice, so only an error or a tool that says it is safe gets one. */
export async function attemptWithRetries(call: Call): Promise<unknown> {
  const { maxRetries = DEFAULT_RETRIES, idempotent } = call.definition.options;
  for (let retry = 0; ; retry++) {
    try {
      return await attempt(call);
    } catch (error) {
      if (retry >= maxRetries || !(idempotent || error instanceof RetryableError)) throw error;
      await backOff(retry, call.settings.signal);
    }
  }
}
