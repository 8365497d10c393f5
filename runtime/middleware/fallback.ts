import { modelOf } from "../agent/model-choice.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { wrongOption } from "../errors/runs.ts";
import type { Middleware, ModelChoice } from "../index.ts";

/** Statuses below 500 that say "not now" rather than "not this request". */
const BUSY = [408, 409, 429];

/** Our adapters say so. Of another model's errors, all but a refused request count. */
function isOutage(error: unknown): boolean {
  if (error instanceof ToolwrightError) return !!error.outage;
  const { status, statusCode } = Object(error);
  const code = Number(status ?? statusCode);
  return !(code >= 400 && code < 500) || BUSY.includes(code);
}

/**
 * Sends a request to the next of `choices` when the one before is down, or breaks off in mid-stream. A refusal or a bad
 * request would meet the same end there, so it stands. Each request starts with the run's own model again.
 */
export function fallback(...choices: ModelChoice[]): Middleware {
  if (choices.length === 0) throw wrongOption("fallback", "given one model or more");
  const spares = choices.map(modelOf);
  return {
    async model(request, next) {
      let { model } = request;
      for (const spare of spares) {
        try {
          const reply = await next({ ...request, model });
          if (reply.stop !== "retry") return reply;
        } catch (error) {
          if (request.signal?.aborted || !isOutage(error)) throw error;
        }
        model = spare;
      }
      return next({ ...request, model });
    },
  };
}
