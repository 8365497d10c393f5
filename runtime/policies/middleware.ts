/** A user's `tool` middleware as a policy. It sees plain values and thrown errors, where policies see outcomes. */
import { untilAborted } from "../base/abort.ts";
import { copyOf } from "../spec/copy.ts";
import { type Call, caught, failure, type NextTool, type Outcome, type Policy, type ToolMiddleware } from "./policy.ts";

/** What `next()` gives while a child call waits for an answer. */
const PAUSED = Object.freeze({ paused: true });

function requestOf({ id, callId, definition, args, settings }: Call): Parameters<ToolMiddleware>[0] {
  const { runId, step, usage, deps, signal, trace } = settings;
  const { name, description } = definition;
  return { runId, step, usage, deps, signal, trace, id, callId, name, description, args: copyOf(args) };
}

export function asPolicy(middleware: ToolMiddleware): Policy {
  return async (call, next) => {
    const { signal } = call.settings;
    let running: Promise<Outcome> | undefined;
    let latest: Outcome | undefined;
    let attempts = 0;

    async function execute(trace = call.trace): Promise<Outcome> {
      latest = await next({ ...call, trace });
      attempts += latest.attempts;
      return latest;
    }

    async function proceed(more?: Parameters<NextTool>[0]): Promise<unknown> {
      // An approval is for one execution, so a middleware that tries again gets the first outcome again.
      const isSpent = call.isApproved || call.isContinued || latest?.status === "suspended";
      if (!running || !isSpent) running = execute(more?.trace);
      const outcome = await running;
      if (outcome.status === "failed") throw outcome.error;
      return outcome.status === "done" ? outcome.result : PAUSED;
    }

    try {
      const result = await untilAborted(middleware(requestOf(call), proceed), signal);
      // A forgotten `return` or `await` must not lose the tool's result.
      if (result === undefined) await running;
      const isKept = result === undefined || (latest?.status === "done" && result === latest.result);
      if (latest && (isKept || latest.status === "suspended")) return { ...latest, attempts };
      return { status: "done", result, attempts, isReplaced: true };
    } catch (error) {
      await running;
      if (!latest) return caught(error, "vetoed", signal);
      if (latest.status === "suspended") return latest;
      if (latest.status === "done") return failure("withheld", error, attempts);
      return failure(latest.reason, error, attempts);
    }
  };
}
