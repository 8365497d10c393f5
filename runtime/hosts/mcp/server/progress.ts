import { toText } from "../../../results/json.ts";
import type { Exchange } from "./exchange.ts";

const LONGEST_MESSAGE = 1000;

/** A generator can yield faster than any client reads. Past this many reports, there are at most ten a second. */
const UNTHROTTLED = 100;
const INTERVAL_MS = 100;

/** Reports each yield as progress to a client that asked for it, and else as a log message of level `debug`. */
export function progressReporter({ tool, context: { mcpReq } }: Exchange): (value: unknown) => void {
  let progress = 0;
  let sentAt = 0;
  return (value) => {
    if (++progress > UNTHROTTLED && performance.now() - sentAt < INTERVAL_MS) return;
    sentAt = performance.now();
    // Yields can be the result, which `showResult` keeps from whatever the client may pass to its model.
    const message =
      tool.options.showResult === true ? undefined : toText(value, LONGEST_MESSAGE).slice(0, LONGEST_MESSAGE);
    const progressToken = mcpReq._meta?.progressToken;
    const sending =
      progressToken === undefined
        ? mcpReq.log("debug", message ?? progress, tool.name)
        : mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, message } });
    // A client that has left aborts the call.
    sending.catch(() => {});
  };
}
