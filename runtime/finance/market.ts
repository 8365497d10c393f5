/** Reports on a listing's prices. */
import { ToolError } from "../errors/classes.ts";
import { dayIn, momentOf, price, priceUnit, ratio } from "./figures.ts";
import { bollinger, ema, macd, rsi, sma } from "./indicators.ts";
import type { Listing } from "./yahoo.ts";

export type Period = "1wk" | "1mo" | "3mo" | "6mo" | "1y" | "2y" | "5y" | "10y";
export type Interval = "1d" | "1wk" | "1mo";

const PERIODS: Record<Period, [days: number, usualInterval: Interval]> = {
  "1wk": [7, "1d"],
  "1mo": [31, "1d"],
  "3mo": [92, "1d"],
  "6mo": [183, "1wk"],
  "1y": [366, "1wk"],
  "2y": [731, "1mo"],
  "5y": [1827, "1mo"],
  "10y": [3653, "1mo"],
};

const MAX_ROWS = 750;

/** Smoothed averages need a long run-up before their starting value stops mattering. */
const INDICATOR_DAYS = 731;

export async function currentPrice(listing: Listing) {
  const quote = await listing.quote();
  return {
    symbol: quote.symbol ?? listing.symbol,
    name: quote.longName ?? quote.shortName,
    price: Number.isFinite(quote.regularMarketPrice) ? quote.regularMarketPrice : listing.lacks("price"),
    currency: priceUnit(quote.currency),
    changePercent: ratio(quote.regularMarketChangePercent),
    asOf: momentOf(quote.regularMarketTime)?.toISOString(),
    marketState: quote.marketState,
  };
}

/** Yahoo pads days without trading with nulls. */
async function tradedBars(listing: Listing, days: number, interval: Interval) {
  const { meta, quotes } = await listing.chart(days, interval);
  const bars = quotes.flatMap(({ close, ...bar }) => (typeof close === "number" ? [{ ...bar, close }] : []));
  return {
    bars,
    latest: bars.at(-1) ?? listing.lacks("prices in that period"),
    dayOf: dayIn(meta.exchangeTimezoneName),
    heading: { symbol: meta.symbol ?? listing.symbol, currency: priceUnit(meta.currency) },
  };
}

export async function priceHistory(listing: Listing, period: Period, interval = PERIODS[period][1]) {
  const { bars, dayOf, heading } = await tradedBars(listing, PERIODS[period][0], interval);
  if (bars.length > MAX_ROWS) {
    throw new ToolError(`That is ${bars.length} rows, and the limit is ${MAX_ROWS}. Ask for a longer interval.`);
  }
  return {
    ...heading,
    interval,
    columns: ["date", "open", "high", "low", "close", "volume"],
    rows: bars.map(({ date, open, high, low, close, volume }) => [
      dayOf(date),
      ...[open, high, low, close].map((value) => price(value) ?? null),
      volume,
    ]),
  };
}

export async function technicalIndicators(listing: Listing) {
  const { bars, latest, dayOf, heading } = await tradedBars(listing, INDICATOR_DAYS, "1d");
  const closes = bars.map((bar) => bar.close);
  const trend = macd(closes);
  const bands = bollinger(closes, 20);
  return {
    ...heading,
    asOf: dayOf(latest.date),
    close: price(latest.close),
    sma20: price(sma(closes, 20)),
    sma50: price(sma(closes, 50)),
    sma200: price(sma(closes, 200)),
    ema20: price(ema(closes, 20)),
    rsi14: ratio(rsi(closes, 14)),
    macd: trend && { line: ratio(trend.line), signal: ratio(trend.signal), histogram: ratio(trend.histogram) },
    bollinger20: bands && { lower: price(bands.lower), upper: price(bands.upper) },
  };
}
