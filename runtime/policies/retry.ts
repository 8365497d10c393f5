import { sleep } from "../base/abort.ts";
import { RetryableError } from "../errors/classes.ts";
import { type Call, type Failure, failure, type Next, type Outcome } from "./policy.ts";

const DEFAULT_RETRIES = 5;
const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 5000;

/** A delay that doubles with each retry, with up to 50% jitter. */
function delayBefore(retry: number): number {
  const full = Math.min(FIRST_DELAY_MS * 2 ** retry, MAX_DELAY_MS);
  return (full * (1 + Math.random())) / 2;
}

/** A repeat can pay twice, so only an error or a tool that says it is safe gets one. */
function isRetryable(call: Call, { reason, error }: Failure): boolean {
  if (call.isContinued || (reason !== "error" && reason !== "timeout")) return false;
  return !!call.definition.options.idempotent || error instanceof RetryableError;
}

export async function retry(call: Call, next: Next): Promise<Outcome> {
  const { maxRetries = DEFAULT_RETRIES } = call.definition.options;
  let attempts = 0;
  for (let retries = 0; ; retries++) {
    const outcome = await next(call);
    attempts += outcome.attempts;
    if (outcome.status !== "failed" || retries >= maxRetries || !isRetryable(call, outcome)) {
      // A retry that could not start says less than the timeout before it, whose outcome is unknown.
      const isBlocked = outcome.status === "failed" && outcome.reason === "vetoed" && attempts > 0;
      if (isBlocked) return failure("timeout", outcome.error, attempts);
      return retries === 0 ? outcome : { ...outcome, attempts };
    }
    try {
      await sleep(delayBefore(retries), call.settings.signal);
    } catch (reason) {
      return failure("aborted", reason, attempts);
    }
  }
}
