import { toolsOf } from "toolwright";
import { YFinanceTools } from "toolwright/finance";
import { expect, test } from "vitest";
import { yahooStandIn } from "./yahoo-stand-in.ts";

const yahoo = yahooStandIn();
const tools = toolsOf(new YFinanceTools({ enableAll: true, fetch: yahoo.fetch }));
const call = (name: string, args: object) => tools.find((tool) => tool.name === name)?.call(args);

test("the current price", async () => {
  expect(await call("getCurrentStockPrice", { symbol: "acme" })).toEqual({
    symbol: "ACME",
    name: "Acme Corp.",
    price: 349,
    currency: "USD",
    changePercent: 0.2874,
    asOf: "2026-09-07T20:00:00.000Z",
    marketState: "CLOSED",
  });
});

test("the company", async () => {
  expect(await call("getCompanyInfo", { symbol: "ACME" })).toEqual({
    symbol: "ACME",
    name: "Acme Corp.",
    exchange: "NasdaqGS",
    sector: "Industrials",
    industry: "Tools",
    country: "United States",
    employees: 1200,
    website: "https://acme.example",
    summary: "Makes anvils.",
  });
});

test("analysts' ratings", async () => {
  expect(await call("getAnalystRecommendations", { symbol: "ACME" })).toEqual({
    symbol: "ACME",
    consensus: "buy",
    priceTarget: { currency: "USD", low: 300, mean: 380, high: 450, analysts: 9 },
    ratings: [
      { monthsAgo: 0, strongBuy: 2, buy: 4, hold: 2, sell: 1, strongSell: 0 },
      { monthsAgo: 1, strongBuy: 1, buy: 4, hold: 3, sell: 1, strongSell: 0 },
    ],
  });
});

test("news", async () => {
  const story = { title: "Anvil story 0", publisher: "Trade Weekly", link: "https://news.example/0" };
  expect(await call("getCompanyNews", { symbol: "ACME", count: 1 })).toEqual({
    symbol: "ACME",
    stories: [{ ...story, published: "2026-09-07T12:00:00.000Z" }],
  });
  expect(await call("getCompanyNews", { symbol: "ACME" })).toHaveProperty("stories.length", 3);
  await expect(call("getCompanyNews", { symbol: "ACME", count: 11 })).rejects.toThrow(/count.*10/);
});

test("fundamentals keep pence, pounds and the currency of the accounts apart", async () => {
  expect(await call("getStockFundamentals", { symbol: "A&B.L" })).toEqual({
    symbol: "A&B.L",
    shares: { currency: "GBP", marketCap: 349e9, outstanding: 1e9, trailingEps: 12, annualDividend: 2, beta: 1.2 },
    range52Weeks: { currency: "GBp (1/100 GBP)", low: 100, high: 349 },
    accounts: {
      currency: "EUR",
      trailingRevenue: 60e9,
      trailingEbitda: 20e9,
      trailingFreeCashFlow: 9e9,
      cash: 10e9,
      debt: 60e9,
    },
  });
});

test("income statements come newest first, in the currency of the accounts", async () => {
  const latest = { revenue: 60e9, grossProfit: 27e9, operatingIncome: 17e9, ebitda: 20e9, pretaxIncome: 15e9 };
  expect(await call("getIncomeStatements", { symbol: "A&B.L" })).toMatchObject({
    currency: "EUR",
    frequency: "annual",
    statements: [
      { periodEnd: "2025-12-31", ...latest, netIncome: 12e9, dilutedEps: 12 },
      { periodEnd: "2024-12-31", revenue: 50e9 },
    ],
  });
  const quarters = await call("getIncomeStatements", { symbol: "ACME", frequency: "quarterly" });
  expect(quarters).toHaveProperty("statements.0.periodEnd", "2026-06-30");
});

test("ratios are plain multiples unless their name says percent", async () => {
  expect(await call("getKeyFinancialRatios", { symbol: "ACME" })).toEqual({
    symbol: "ACME",
    trailingPe: 29.08,
    forwardPe: 24.93,
    priceToBook: 8.725,
    priceToSales: 5.817,
    enterpriseValueToEbitda: 19.95,
    currentRatio: 1.1,
    quickRatio: 0.9,
    debtToEquity: 1.5,
    grossMarginPercent: 45.12,
    operatingMarginPercent: 28,
    netMarginPercent: 20,
    returnOnEquityPercent: 30,
    returnOnAssetsPercent: 11,
    revenueGrowthPercent: 0,
    dividendYieldPercent: 0.57,
  });
});

test("history has the exchange's own dates, no empty days and no float noise", async () => {
  expect(await call("getHistoricalStockPrices", { symbol: "KIWI.NZ" })).toEqual({
    symbol: "KIWI.NZ",
    currency: "NZD",
    interval: "1d",
    columns: ["date", "open", "high", "low", "close", "volume"],
    rows: [
      ["2026-01-05", 3.879, 8.62, 2.155, 4.31, 1000],
      ["2026-01-07", 3.915, 8.7, 2.175, 4.35, 1000],
    ],
  });
});

test.each([
  [{ period: "5y" }, 1827, "1mo"],
  [{ period: "1y", interval: "1d" }, 366, "1d"],
])("history for %o asks for %i days by %s", async (args, days, interval) => {
  await call("getHistoricalStockPrices", { symbol: "ACME", ...args });
  const query = Object.fromEntries(yahoo.requests.at(-1)?.searchParams ?? []);
  expect((Number(query.period2) - Number(query.period1)) / 86_400).toBeCloseTo(days);
  expect(query.interval).toBe(interval);
});

test("a history that is too long says how to shorten it", async () => {
  const history = call("getHistoricalStockPrices", { symbol: "^WIDE", period: "5y", interval: "1d" });
  await expect(history).rejects.toThrow("That is 751 rows, and the limit is 750. Ask for a longer interval.");
});

test("indicators of a price that rises by 1 a day to 349", async () => {
  // An average of n days lags by (n - 1) / 2, and 20 consecutive numbers deviate by sqrt(399 / 12) = 5.76628.
  expect(await call("getTechnicalIndicators", { symbol: "ACME" })).toEqual({
    symbol: "ACME",
    currency: "USD",
    asOf: "2026-09-07",
    close: 349,
    sma20: 339.5,
    sma50: 324.5,
    sma200: 249.5,
    ema20: 339.5,
    rsi14: 100,
    macd: { line: 7, signal: 7, histogram: expect.closeTo(0) },
    bollinger20: { lower: 327.9674, upper: 351.0326 },
  });
});

test("a young listing gets no indicator that its history cannot support", async () => {
  const report = await call("getTechnicalIndicators", { symbol: "KIWI.NZ" });
  expect(report).toEqual({ symbol: "KIWI.NZ", currency: "NZD", asOf: "2026-01-07", close: 4.35 });
});
