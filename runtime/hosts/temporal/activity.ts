/** What every activity shares: its heartbeat, its signal, and what the history may know of its errors. */
import * as sdk from "@temporalio/activity";
import { onAbort } from "../../base/abort.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import { oldTemporal, workerThrew } from "../../errors/temporal.ts";
import type { Fault } from "./protocol.ts";

if (!sdk.getClient) throw oldTemporal();

/** A step fails for these however often it is tried. */
const FINAL_CODES = [
  "callback-failed",
  "invalid-answer",
  "invalid-history",
  "invalid-option",
  "invalid-schema",
  "missing-deps",
  "missing-tool",
  "payload-too-large",
];

/** Before a run's first step these are mistakes. Later, they come from a worker that a deploy has not yet reached. */
const FINAL_AT_START = ["unknown-agent", "not-durable"];

/** An error of the user's code goes to the worker's log, and only that fact to the history. */
export function faultOf(error: unknown): Fault {
  const isCallback = error instanceof ToolwrightError && error.code === "callback-failed";
  const original = isCallback ? (error.cause ?? error) : error;
  if (original instanceof ToolwrightError) return { code: Object(error).code, message: original.message };
  sdk.log.warn("A step of an agent threw.", { error: original });
  const { code, message } = workerThrew(isCallback ? "callback-failed" : "run-failed");
  return { code, message };
}

/** Aborts with the run, and not when the worker shuts down: a tool that has begun may finish during a deploy. */
export function toolSignal(): AbortSignal {
  const context = sdk.Context.current();
  const controller = new AbortController();
  const abort = (): void => {
    if (!context.cancellationDetails?.workerShutdown) controller.abort(context.cancellationSignal.reason);
  };
  if (context.cancellationSignal.aborted) abort();
  else onAbort(context.cancellationSignal, abort);
  return controller.signal;
}

export function asActivity<InputOf, Result>(
  work: (given: InputOf) => Promise<Result>,
): (given: InputOf) => Promise<Result> {
  return async (given) => {
    const context = sdk.Context.current();
    const { heartbeatTimeoutMs = 0, activityType } = context.info;
    const heartbeat = setInterval(() => context.heartbeat(), Math.max(100, heartbeatTimeoutMs / 4));
    try {
      return await work(given);
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      const { code, message } = faultOf(error);
      const isMistake = activityType === "toolwrightStart" && FINAL_AT_START.includes(code);
      const nonRetryable = isMistake || FINAL_CODES.includes(code);
      throw sdk.ApplicationFailure.create({ message, type: code, nonRetryable, details: ["toolwright"] });
    } finally {
      clearInterval(heartbeat);
    }
  };
}
