/** How the workflow schedules its activities, and how errors cross Temporal. */
import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  proxyActivities,
} from "@temporalio/workflow";
import { ToolwrightError } from "../../../errors/classes.ts";
import { activityFailed, fromWorker } from "../../../errors/temporal.ts";
import type { Activities } from "../protocol.ts";

/** With these delays, a step that is safe to repeat is tried for about a quarter of an hour. */
export const MAX_ATTEMPTS = 20;
export const FIRST_DELAY_MS = 1000;
export const MAX_DELAY_MS = 60_000;

/** Until a worker has told the workflow its own. */
export const HEARTBEAT_MS = 10_000;

export function activities(heartbeatTimeout: number, more?: ActivityOptions): Activities {
  return proxyActivities<Activities>({
    heartbeatTimeout,
    // Tools and models have timeouts of their own, and the heartbeat tells of a lost worker.
    startToCloseTimeout: "365 days",
    retry: { maximumAttempts: MAX_ATTEMPTS, initialInterval: FIRST_DELAY_MS, maximumInterval: MAX_DELAY_MS },
    // So that a cancelled run has lost no result, and leaves nothing running.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    ...more,
  });
}

/** An activity's failure as the error that the worker had. Others stay as they are. */
function fromFailure(error: unknown): unknown {
  if (!(error instanceof ActivityFailure)) return error;
  const { cause } = error;
  const isOurs = cause instanceof ApplicationFailure && cause.details?.[0] === "toolwright";
  return isOurs ? fromWorker(String(cause.type), cause.message) : activityFailed(`${(cause ?? error).message}.`);
}

/** Temporal fails a workflow or an Update only for its own kind of error. For any other, it retries without end. */
export function toFailure(given: unknown): unknown {
  const error = fromFailure(given);
  if (!(error instanceof ToolwrightError)) return error;
  return ApplicationFailure.nonRetryable(error.message, error.code, "toolwright");
}
