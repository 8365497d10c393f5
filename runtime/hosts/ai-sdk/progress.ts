/** A generator's yields as the SDK's preliminary results. */
import type { HostOptions } from "../../policies/policy.ts";
import { DEFAULT_RESULT_CHARS } from "../../results/result.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { progressOf } from "../progress.ts";

/** A generator can yield faster than the SDK reads. Past this many unread reports, the oldest is dropped. */
const MAX_UNREAD = 100;

/** The SDK repeats the last value of an iterable as a preliminary result, so only a generator's call is made one. */
export const reportsProgress = ({ target }: ToolDefinition): boolean =>
  /GeneratorFunction$/.test(Reflect.get(target, Symbol.toStringTag) ?? "");

/** The SDK iterates over this, and takes the last value as the output. Code that calls `execute` itself can await it. */
export function withProgress(
  definition: ToolDefinition,
  host: HostOptions,
  execute: (onProgress: (value: unknown) => void) => Promise<unknown>,
): Promise<unknown> & AsyncIterable<unknown> {
  const unread: unknown[] = [];
  let hasEnded = false;
  let wake = (): void => {};
  const output = execute((value) => {
    const progress = progressOf(definition, value, DEFAULT_RESULT_CHARS, host);
    if (progress !== undefined) unread.push(progress);
    if (unread.length > MAX_UNREAD) unread.shift();
    wake();
  });
  const end = (): void => {
    hasEnded = true;
    wake();
  };
  output.then(end, end);

  async function* values(): AsyncGenerator<unknown> {
    while (unread.length > 0 || !hasEnded) {
      if (unread.length > 0) yield unread.shift();
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
    yield await output;
  }
  return Object.assign(output, { [Symbol.asyncIterator]: values });
}
