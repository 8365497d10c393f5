/** Rows as a Markdown table, and the comparisons that most rows use. */
import { mapValues, median } from "./sample.ts";
import type { Comparison, Row } from "./section.ts";

/** Compares the column "toolwright" with the least of `peers`. */
export function against<Peer extends string>(
  values: Record<NoInfer<Peer> | "toolwright", number>,
  peers: readonly Peer[],
  atMost?: number,
): Comparison {
  const best = peers.reduce((least, peer) => (values[peer] < values[least] ? peer : least));
  return { ratio: values.toolwright / values[best], against: best, atMost };
}

/** Compares a figure with a fixed limit. */
export const withinLimit = (value: number, limit: number): Comparison => ({
  ratio: value / limit,
  against: `the limit of ${figure(limit)}`,
  atMost: 1,
});

/** Each of the other columns, less the column `base`. */
export function above<Name extends string, Base extends Name>(values: Record<Name, number>, base: Base) {
  const others = Object.entries<number>(values).filter(([name]) => name !== base);
  const differences = others.map(([name, value]) => [name, value - values[base]]);
  return Object.fromEntries(differences) as Record<Exclude<Name, Base>, number>;
}

/** The rows of several passes as one: each figure is its median, and each ratio also has its range. */
export function combine(passes: Row[][]): Row[] {
  return (passes[0] ?? []).map((row, index) => {
    const all = passes.map((rows) => rows[index] as Row);
    const values = mapValues(row.values, (_, name) => median(all.map((each) => each.values[name] as number)));
    const comparisons = all.flatMap((each) => each.comparison ?? []).sort((a, b) => a.ratio - b.ratio);
    const middle = comparisons[Math.floor(comparisons.length / 2)];
    if (!middle || passes.length === 1) return { ...row, values };
    const range: Comparison["range"] = [comparisons[0]?.ratio as number, comparisons.at(-1)?.ratio as number];
    return { ...row, values, comparison: { ...middle, range } };
  });
}

export const isMissed = ({ comparison }: Row): boolean =>
  comparison?.atMost !== undefined && !(comparison.ratio <= comparison.atMost);

const figure = (value: number | undefined): string =>
  value?.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 }) ?? "";

function verdict(row: Row): string[] {
  if (!row.comparison) return ["", "", "", ""];
  const { ratio, against, atMost, range } = row.comparison;
  const measured = [`${ratio.toFixed(2)}x ${against}`, range?.map((each) => each.toFixed(2)).join(" to ") ?? ""];
  if (atMost === undefined) return [...measured, "", ""];
  // A difference of two timings can come out below zero, and then says nothing.
  if (range && range[0] < 0) return ["", "", `at most ${atMost}x`, "lost in the noise"];
  const isClose = range && range[0] <= atMost && range[1] > atMost;
  const result = (isMissed(row) ? "**missed**" : "met") + (isClose ? ", within the spread" : "");
  return [...measured, `at most ${atMost}x`, result];
}

export function formatTable(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row.values)))];
  const body = rows.map((row) => [row.measure, ...columns.map((name) => figure(row.values[name])), ...verdict(row)]);
  const lines = [
    ["Measure", ...columns, "Ratio", "Spread", "Target", "Result"],
    ["---", ...columns.map(() => "---:"), "---", "---", "---", "---"],
    ...body,
  ];
  const isUsed = (_: string, column: number): boolean => body.some((cells) => cells[column]);
  return lines.map((cells) => `| ${cells.filter(isUsed).join(" | ")} |`).join("\n");
}
