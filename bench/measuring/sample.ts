/** Takes samples so that a slow moment of the machine falls on every contender alike. */
import { execFileSync } from "node:child_process";

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

export function mapValues<Name extends string, From, To>(
  record: Record<Name, From>,
  map: (value: From, name: Name) => To,
): Record<Name, To> {
  const entries = Object.entries(record) as [Name, From][];
  return Object.fromEntries(entries.map(([name, value]) => [name, map(value, name)])) as Record<Name, To>;
}

export function byName<Name extends string, Value>(names: readonly Name[], make: (name: Name) => Value) {
  return Object.fromEntries(names.map((name) => [name, make(name)])) as Record<Name, Value>;
}

/** Runs each job once a round, in an order that rotates. A first round warms the caches and is not kept. */
export async function interleave<Name extends string, Sample>(
  jobs: Record<Name, () => Sample | Promise<Sample>>,
  rounds: number,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(jobs) as Name[];
  const samples = byName(names, (): Sample[] => []);
  for (let round = 0; round <= rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const sample = await jobs[name]();
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}

export async function medians<Name extends string>(
  jobs: Record<Name, () => number | Promise<number>>,
  rounds: number,
): Promise<Record<Name, number>> {
  return mapValues(await interleave(jobs, rounds), median);
}

/** Runs the current Node with `args`, and returns what it printed. */
export function node(args: string[], cwd?: string): string {
  return execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

export function secondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}
