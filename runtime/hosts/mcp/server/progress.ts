/** Tells a client of the values that a tool yields. */
import type { HostOptions } from "../../../policies/policy.ts";
import { jsonToText } from "../../../results/json.ts";
import { progressOf } from "../../progress.ts";
import type { Exchange } from "./exchange.ts";

const MAX_MESSAGE_CHARS = 1000;

/** A generator can yield faster than any client reads. Past this many reports, there are at most ten a second. */
const UNTHROTTLED = 100;
const INTERVAL_MS = 100;

/** Reports each yield as progress to a client that asked for it, and else as a log message of level `debug`. */
export function progressReporter({ served, context }: Exchange, host: HostOptions): (yielded: unknown) => void {
  const { definition } = served;
  const { mcpReq } = context;
  let progress = 0;
  let sentAt = 0;
  return (yielded) => {
    if (++progress > UNTHROTTLED && performance.now() - sentAt < INTERVAL_MS) return;
    sentAt = performance.now();
    const value = progressOf(definition, yielded, MAX_MESSAGE_CHARS, host) ?? undefined;
    const message = value === undefined ? undefined : jsonToText(value).slice(0, MAX_MESSAGE_CHARS);
    const progressToken = mcpReq._meta?.progressToken;
    const sending =
      progressToken === undefined
        ? mcpReq.log("debug", message ?? progress, definition.name)
        : mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, message } });
    // A client that has left aborts the call.
    sending.catch(() => {});
  };
}
