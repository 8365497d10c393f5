import type { ToolContext } from "../tools/types.ts";
import type { Call } from "./policy.ts";

const TRACE = Symbol.for("toolwright.trace");

/** The trace headers that a tool should send to another process, if a middleware has given any. */
export const traceOf = (context: ToolContext): Call["trace"] => Reflect.get(context, TRACE);

type Source = Pick<Call, "callId" | "settings" | "getSignal" | "trace">;

/** Its getters are own, so that a spread keeps them, and shared: new ones for each call cost more than the rest of it. */
class Context implements ToolContext {
  static readonly #GETTERS: PropertyDescriptorMap = {
    signal: {
      enumerable: true,
      get(this: Context): AbortSignal {
        return this.#call.getSignal();
      },
    },
    deps: {
      enumerable: true,
      get(this: Context): unknown {
        return this.#call.settings.deps;
      },
    },
  };

  declare readonly signal: AbortSignal;
  declare readonly deps: unknown;
  readonly runId: string;
  readonly callId: string;
  readonly #call: Source;

  get [TRACE](): Call["trace"] {
    return this.#call.trace;
  }

  constructor(call: Source) {
    this.#call = call;
    this.runId = call.settings.runId;
    this.callId = call.callId;
    Object.defineProperties(this, Context.#GETTERS);
  }
}

/** What a tool, a hook or a guard gets as `context`. */
export const contextOf = (call: Source): ToolContext => new Context(call);
