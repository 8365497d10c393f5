/** What the scenarios share. Each runs in a project that has the packed package installed. */
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";

export const MODEL = "anthropic/claude-sonnet-5-6";

/** The full count, or the one for `--short`. */
export const size = (full: number, short: number): number => (process.env.SHORT ? short : full);

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export const report = (line: string): void => console.log(`  ${line}`);

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** The heap in use, once finalizers have had their turn. */
export async function liveHeap(): Promise<number> {
  for (const _ of upTo(3)) {
    globalThis.gc?.();
    await delay(20);
  }
  return process.memoryUsage().heapUsed;
}

/** A call does not wait long for its cache, so under load some writes outlast their runs. */
async function diskAtRest(): Promise<void> {
  for (let calm = 0; calm < 5; await delay(20)) {
    calm = process.getActiveResourcesInfo().some((kind) => /^(FSReq|CloseReq)/.test(kind)) ? 0 : calm + 1;
  }
}

export async function assertNothingLeft(): Promise<void> {
  await diskAtRest();
  const isOutput = (kind: string): boolean => kind === "PipeWrap" || kind === "TTYWrap";
  assert.deepEqual(
    process.getActiveResourcesInfo().filter((kind) => !isOutput(kind)),
    [],
  );
  report("no timer or open socket holds the process");
}

/** Counts things by name. */
export class Tally extends Map<string, number> {
  add(name: string): void {
    this.set(name, (this.get(name) ?? 0) + 1);
  }

  override toString(): string {
    return [...this]
      .sort()
      .map(([name, count]) => `${name} ${count}`)
      .join(", ");
  }
}
