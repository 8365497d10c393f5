/** Technical indicators of closing prices, oldest first. Each is `undefined` when there are too few of them. */

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Starts at the mean of the first `period` values, then moves toward each later one by `weight`. */
function smoothed(values: number[], period: number, weight: number): number[] {
  if (values.length < period) return [];
  let average = mean(values.slice(0, period));
  const series = [average];
  for (const value of values.slice(period)) {
    average += (value - average) * weight;
    series.push(average);
  }
  return series;
}

const emaSeries = (values: number[], period: number): number[] => smoothed(values, period, 2 / (period + 1));

export const sma = (closes: number[], period: number): number | undefined =>
  closes.length < period ? undefined : mean(closes.slice(-period));

export const ema = (closes: number[], period: number): number | undefined => emaSeries(closes, period).at(-1);

/** Wilder's relative strength index. A price that never moved gives 50. */
export function rsi(closes: number[], period: number): number | undefined {
  const changes = closes.slice(1).map((close, index) => close - (closes[index] as number));
  const [gain, loss] = [1, -1].map((sign) => {
    const moves = changes.map((change) => Math.max(sign * change, 0));
    return smoothed(moves, period, 1 / period).at(-1);
  });
  if (gain === undefined || loss === undefined) return undefined;
  return gain + loss === 0 ? 50 : (100 * gain) / (gain + loss);
}

/** MACD with the usual periods of 12, 26 and 9. */
export function macd(closes: number[]): Record<"line" | "signal" | "histogram", number> | undefined {
  const fast = emaSeries(closes, 12).slice(26 - 12);
  const lines = emaSeries(closes, 26).map((slow, index) => (fast[index] as number) - slow);
  const [line, signal] = [lines.at(-1), ema(lines, 9)];
  return line === undefined || signal === undefined ? undefined : { line, signal, histogram: line - signal };
}

/** Two population standard deviations on each side of the simple average. */
export function bollinger(closes: number[], period: number): Record<"lower" | "upper", number> | undefined {
  const middle = sma(closes, period);
  if (middle === undefined) return undefined;
  const deviation = Math.sqrt(mean(closes.slice(-period).map((close) => (close - middle) ** 2)));
  return { lower: middle - 2 * deviation, upper: middle + 2 * deviation };
}
