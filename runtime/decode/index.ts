/** Checks a model's arguments against the schema that it was shown, mends slips and revives values. */
import type { Shape } from "../spec/spec.ts";
import { compileShape } from "./compile.ts";
import { MAX_UNTIMED_STEPS, NEEDS_TIME_LIMIT, TOO_SLOW, withTimeLimit } from "./patterns.ts";
import { type Fault, report } from "./report.ts";
import type { Repair, Walk } from "./walk.ts";

export type { Repair };

/** `message` has a line `- path: what is wrong` for each of `faults`, and no heading. */
export type Decoded = { ok: true; value: unknown } | { ok: false; faults: Fault[]; message: string };

/** Leaves `input` alone, and shares no array or object with it. Accepts what it has returned. */
export type Decoder = (input: unknown) => Decoded;

export function createDecoder(shape: Shape, repair: Repair): Decoder {
  const { decode } = compileShape(shape);
  const fillsAbsent = repair === "all" && shape.schema.type === "object";
  const refuse = (input: unknown, expected: string): Decoded => report([{ keys: [], expected, value: input }]);

  function pass(input: unknown, patternSteps: number): Decoded {
    const walk: Walk = { repair, misses: [], depth: 0, values: 0, texts: 0, patternSteps, trials: undefined };
    try {
      const value = decode(fillsAbsent && (input ?? "") === "" ? {} : input, walk);
      return walk.misses.length === 0 ? { ok: true, value } : report(walk.misses);
    } catch (error) {
      if (error instanceof RangeError) return refuse(input, `a smaller input (${error.message})`);
      if (error !== NEEDS_TIME_LIMIT) throw error;
      return timedPass(input);
    }
  }

  function timedPass(input: unknown): Decoded {
    return withTimeLimit(
      () => pass(input, Number.POSITIVE_INFINITY),
      () => refuse(input, TOO_SLOW),
    );
  }

  return (input) => pass(input, MAX_UNTIMED_STEPS);
}
