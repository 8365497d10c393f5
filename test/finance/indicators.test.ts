import { expect, test } from "vitest";
import { bollinger, ema, macd, rsi, sma } from "../../runtime/finance/indicators.ts";

const ramp = (length: number) => Array.from({ length }, (_, day) => 100 + 2 * day);

test("the simple average takes the latest closes", () => {
  expect(sma([100, 1, 2, 6], 3)).toBe(3);
});

test("the exponential average starts from a simple one", () => {
  // The weight is 2 / (3 + 1): 4, then (4 + 10) / 2 = 7, then (7 + 3) / 2 = 5.
  expect([3, 4, 5].map((days) => ema([2, 4, 6, 10, 3].slice(0, days), 3))).toEqual([4, 7, 5]);
});

test("RSI smooths as Wilder does", () => {
  // The changes are +3, -1, +3: gain 2 and loss 1/3. After -3 they are 4/3 and 11/9.
  expect(rsi([10, 13, 12, 15], 3)).toBeCloseTo(100 - 100 / (1 + 6), 10);
  expect(rsi([10, 13, 12, 15, 12], 3)).toBeCloseTo(100 - 100 / (1 + 12 / 11), 10);
});

test("RSI is 100, 0 and 50 for prices that only rise, only fall and never move", () => {
  expect([ramp(20), ramp(20).reverse(), Array(20).fill(7)].map((closes) => rsi(closes, 14))).toEqual([100, 0, 50]);
});

test("MACD of a steady rise is seven days of it", () => {
  // An average over n days lags a straight line by (n - 1) / 2 days, and 12.5 - 5.5 = 7.
  expect(macd(ramp(60))).toEqual({
    line: expect.closeTo(14),
    signal: expect.closeTo(14),
    histogram: expect.closeTo(0),
  });
});

test("MACD after one jump", () => {
  // A jump of 351 moves the averages by 2/13 and 2/27 of it, 54 and 26, and the signal by 2/10 of their difference.
  expect(macd([...Array(40).fill(100), 451])).toEqual({
    line: expect.closeTo(28),
    signal: expect.closeTo(5.6),
    histogram: expect.closeTo(22.4),
  });
});

test("Bollinger bands use the population's deviation", () => {
  // The last eight have mean 5 and deviation 2.
  expect(bollinger([50, 2, 4, 4, 4, 5, 5, 7, 9], 8)).toEqual({ lower: 1, upper: 9 });
});

test.each([
  ["sma", 20, (closes: number[]) => sma(closes, 20)],
  ["ema", 20, (closes: number[]) => ema(closes, 20)],
  ["rsi", 15, (closes: number[]) => rsi(closes, 14)],
  ["macd", 34, macd],
  ["bollinger", 20, (closes: number[]) => bollinger(closes, 20)],
])("%s needs %i closes", (_, needed, indicator) => {
  expect(indicator(ramp(needed - 1))).toBeUndefined();
  expect(indicator(ramp(needed))).toBeDefined();
});
