import { sleep } from "../base/abort.ts";
import { RetryableError } from "../errors/classes.ts";
import { attempt } from "./attempt.ts";
import type { Call } from "./call.ts";

const DEFAULT_RETRIES = 5;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5000;

/** Between half and all of a delay that doubles with each retry. */
const delayBefore = (retry: number): number =>
  (Math.min(FIRST_DELAY_MS * 2 ** retry, LONGEST_DELAY_MS) * (1 + Math.random())) / 2;

/** A repeat can pay twice, so only an error or a tool that says it is safe gets one. */
export async function attemptWithRetries(call: Call): Promise<unknown> {
  const { maxRetries = DEFAULT_RETRIES, idempotent } = call.definition.options;
  for (let retry = 0; ; retry++) {
    try {
      return await attempt(call);
    } catch (error) {
      if (retry >= maxRetries || !(idempotent || error instanceof RetryableError)) throw error;
      await sleep(delayBefore(retry), call.settings.signal);
    }
  }
}
