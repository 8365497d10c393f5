/** The limits of one program. */
import { checkNames } from "../../base/check-names.ts";
import { wrongOption } from "../../errors/runs.ts";
import { toSeconds } from "../../spec/options.ts";
import type { Duration } from "../../tools/tool-options.ts";
import type { SandboxLimits } from "./sandbox/port.ts";

/** What one program may use. */
export interface CodeLimits {
  /** How long a program may compute, not counting its waits for tools. 5 seconds by default, and 1 on workerd. */
  computeTime?: Duration | undefined;
  /** The sandbox's memory, which also bounds arguments and results. 64 by default, and 32 on workerd. */
  memoryMb?: number | undefined;
  /** How many calls a program may make. 1,000 by default. */
  calls?: number | undefined;
  /** How many of them run at once. Others wait their turn. 10 by default. */
  concurrentCalls?: number | undefined;
  /** How much a program may log and return. 100,000 by default. */
  outputChars?: number | undefined;
  /** Longer declarations give way to a list of names, from which the model looks them up. 30,000 by default. */
  declarationChars?: number | undefined;
}

export interface Limits extends SandboxLimits {
  /** Of one call. All results together may be as long as `memoryBytes`. */
  resultChars: number;
  concurrentCalls: number;
  declarationChars: number;
  /** For the whole program, from its start or its latest resume. */
  timeoutMs: number;
}

const DEFAULTS = {
  computeTime: 5,
  memoryMb: 64,
  calls: 1000,
  concurrentCalls: 10,
  outputChars: 100_000,
  declarationChars: 30_000,
};

const DEFAULT_TIMEOUT = "10m";

/** WebAssembly's memory has 32-bit addresses. */
const MAX_MEMORY_MB = 2048;

function toMs(name: string, duration: unknown): number {
  const seconds = toSeconds(duration);
  if (!(seconds > 0)) throw wrongOption(name, 'seconds above 0, or text such as "500ms" or "2h"');
  return seconds * 1000;
}

/** `ofHost` replaces the defaults. Throws for a limit that is unknown or makes no sense. */
export function readLimits(given: CodeLimits, ofHost: CodeLimits, timeout: Duration = DEFAULT_TIMEOUT): Limits {
  checkNames('"limits"', given, Object.keys(DEFAULTS));
  const read = (name: keyof CodeLimits): unknown => given[name] ?? ofHost[name] ?? DEFAULTS[name];
  const count = (name: keyof CodeLimits): number => {
    const value = read(name);
    if (typeof value !== "number" || !(value >= 1)) throw wrongOption(`limits.${name}`, "a number, 1 or more");
    return Math.floor(value);
  };
  if (count("memoryMb") > MAX_MEMORY_MB) throw wrongOption("limits.memoryMb", `at most ${MAX_MEMORY_MB}`);
  const memoryBytes = count("memoryMb") * 2 ** 20;
  return {
    computeMs: toMs("limits.computeTime", read("computeTime")),
    memoryBytes,
    argumentChars: memoryBytes / 4,
    // A result is in memory as text, as a string in the sandbox and as objects.
    resultChars: memoryBytes / 8,
    calls: count("calls"),
    concurrentCalls: count("concurrentCalls"),
    outputChars: count("outputChars"),
    declarationChars: count("declarationChars"),
    timeoutMs: toMs("timeout", timeout),
  };
}
