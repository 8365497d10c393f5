/** What a program's sandbox is told and tells. It is all plain data, so a sandbox can be on another thread. */

export interface SandboxLimits {
  computeMs: number;
  memoryBytes: number;
  calls: number;
  /** Of all calls together. */
  argumentChars: number;
  outputChars: number;
}

export interface Start {
  code: string;
  /** For `Math.random`. */
  seed: number;
  /** What `Date.now()` gives until the next input. */
  time: number;
  limits: SandboxLimits;
}

/** The end of one call. With neither `value` nor `error`, the call gave `undefined`. */
export interface Settlement {
  /** The calls of a program are numbered from 1, in the order made. */
  call: number;
  time: number;
  /** JSON text. */
  value?: string;
  /** The message, as JSON text. */
  error?: string;
}

/** A `Start`, and then settlements. The same inputs in the same order always give the same updates. */
export type Input = Start | Settlement;

export interface MadeCall {
  tool: string;
  /** JSON text. */
  input: string;
}

/** Why a program cannot go on. */
export interface Stop {
  reason: "syntax" | "thrown" | "compute" | "memory" | "calls" | "arguments" | "output";
  message?: string;
  line?: number | undefined;
}

/** All that a program did after one input, until it could only wait. */
export interface SandboxUpdate {
  calls: MadeCall[];
  logs: string[];
  /** Set once it has returned. `text` is absent for `undefined`. */
  returned?: { text: string | undefined };
  stop?: Stop;
  /** The rejections that nothing has handled so far. */
  unhandled: Stop[];
  /** How much of `computeMs` is left. */
  remainingMs: number;
}

export interface Sandbox {
  /** One input at a time. Rejects only if no sandbox can be started. */
  advance(input: Input): Promise<SandboxUpdate>;
  close(): void;
}

/** The `tool` of a call of `findTools`. No real tool can have this name. */
export const LOOKUP = "(findTools)";

export const stoppedUpdate = (stop: Stop): SandboxUpdate => ({
  calls: [],
  logs: [],
  stop,
  unhandled: [],
  remainingMs: 0,
});
