/**
 * Regular expressions meet the model's text, and one from a server or a schema library has passed no build. So a match
 * that could take long runs under a time limit. That limit starts a thread, which the usual short match is spared.
 */
import type { Context, Script } from "node:vm";
import type { Walk } from "./walk.ts";

/** The most steps of matching that one input gets with no time limit. */
export const MAX_UNTIMED_STEPS = 10_000_000;
const MAX_SECONDS = 2;

/** Thrown by a pattern's test. The pass must start again, under the time limit. */
export const NEEDS_TIME_LIMIT = Symbol();

/** Schemas from elsewhere hold patterns that the `u` flag refuses, such as `\_`. */
function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

/** Tests a text, and first takes from the walk the most steps that backtracking could need for it. */
export function patternTest(pattern: string): (text: string, walk: Walk) => boolean {
  const expression = toRegExp(pattern);
  const syntax = pattern.replace(/\\.|\[(\\.|[^\]])*\]/gs, "a");
  const hasRepeatedGroup = /\)[*+{]/.test(syntax);
  const repeats = syntax.match(/[*+]|\{\d*,/g)?.length ?? 0;
  const choices = syntax.match(/[|?]/g)?.length ?? 0;
  return (text, walk) => {
    // A match may start at any place. Each repeat may end at any place, and each choice may go both ways.
    const steps = (text.length + 1) ** (repeats + 1) * 2 ** choices * syntax.length;
    walk.patternSteps -= hasRepeatedGroup ? MAX_UNTIMED_STEPS + 1 : Math.min(steps, MAX_UNTIMED_STEPS + 1);
    if (walk.patternSteps < 0) throw NEEDS_TIME_LIMIT;
    return expression.test(text);
  };
}

interface Runner {
  script: Script;
  context: Context;
}

/** `null` on a host that has none. */
let runner: Runner | null | undefined;

/** It is tried once, as workerd has a `node:vm` that throws only when a script is run. */
function makeRunner(): Runner | null {
  try {
    const vm = process.getBuiltinModule("node:vm");
    const script = new vm.Script("work()");
    const context = vm.createContext({ work() {} });
    script.runInContext(context);
    return { script, context };
  } catch {
    return null;
  }
}

export const TOO_SLOW = `text that can be checked against its patterns in ${MAX_SECONDS} s`;

/**
 * What `work` returns, or what `instead` does if it blocks the thread for too long. Only `node:vm` can stop such code.
 * Hosts without it, such as workerd, have a limit of their own.
 */
export function withTimeLimit<Value>(work: () => Value, instead: () => Value): Value {
  if (runner === undefined) runner = makeRunner();
  if (!runner) return work();
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: MAX_SECONDS * 1000 });
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return instead();
    throw error;
  } finally {
    runner.context.work = undefined;
  }
}
