/** Rows as a Markdown table, and the comparisons that most rows use. */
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

export const isMissed = ({ comparison }: Row): boolean =>
  comparison?.atMost !== undefined && !(comparison.ratio <= comparison.atMost);

const figure = (value: number | undefined): string =>
  value?.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 }) ?? "";

function verdict(row: Row): string[] {
  if (!row.comparison) return ["", "", ""];
  const { ratio, against, atMost } = row.comparison;
  const target = atMost === undefined ? ["", ""] : [`at most ${atMost}x`, isMissed(row) ? "**missed**" : "met"];
  return [`${ratio.toFixed(2)}x ${against}`, ...target];
}

export function formatTable(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row.values)))];
  const body = rows.map((row) => [row.measure, ...columns.map((name) => figure(row.values[name])), ...verdict(row)]);
  const lines = [
    ["Measure", ...columns, "Ratio", "Target", "Result"],
    ["---", ...columns.map(() => "---:"), "---", "---", "---"],
    ...body,
  ];
  const isUsed = (_: string, column: number): boolean => body.some((cells) => cells[column]);
  return lines.map((cells) => `| ${cells.filter(isUsed).join(" | ")} |`).join("\n");
}
