/** Made-up listings, in the forms that Yahoo's endpoints use. */

const seconds = (moment: string) => Date.parse(moment) / 1000;
const DAY = 86_400;

export interface Listing {
  currency: string;
  timeZone: string;
  /** When the first daily bar opens. */
  opens: string;
  closes: (number | null)[];
  /** Indexes have no company behind them. */
  accountsIn?: string;
}

const NEW_YORK = { currency: "USD", timeZone: "America/New_York", opens: "2026-01-01T14:30Z" };
const rising = (length: number) => Array.from({ length }, (_, day) => 100 + day);

export const LISTINGS: Record<string, Listing> = {
  ACME: { ...NEW_YORK, closes: rising(250), accountsIn: "USD" },
  "^WIDE": { ...NEW_YORK, closes: rising(751) },
  "A&B.L": { currency: "GBp", timeZone: "Europe/London", opens: "2026-01-05T08:00Z", closes: [250], accountsIn: "EUR" },
  "KIWI.NZ": {
    currency: "NZD",
    timeZone: "Pacific/Auckland",
    opens: "2026-01-04T21:00Z",
    closes: [Math.fround(4.31), null, Math.fround(4.35)],
  },
};

export const quote = (symbol: string, { currency, timeZone, closes }: Listing) => ({
  ...{ language: "en-US", region: "US", quoteType: "EQUITY", market: "us_market", marketState: "CLOSED" },
  ...{ triggerable: true, tradeable: false, esgPopulated: false, sourceInterval: 15, exchangeDataDelayedBy: 0 },
  ...{ exchange: "NMS", fullExchangeName: "NasdaqGS", exchangeTimezoneShortName: "EST", gmtOffSetMilliseconds: 0 },
  symbol,
  currency,
  exchangeTimezoneName: timeZone,
  longName: "Acme Corp.",
  regularMarketPrice: closes.at(-1),
  regularMarketChangePercent: 0.28735632,
  regularMarketTime: seconds("2026-09-07T20:00Z"),
});

export function summaryModules(symbol: string, { currency, accountsIn }: Listing): Record<string, object> {
  const shared = { maxAge: 1, priceHint: 2, currency, fromCurrency: null, lastMarket: null };
  const names = { symbol, underlyingSymbol: null, shortName: "Acme", longName: "Acme Corp." };
  const market = {
    price: { ...shared, ...names, quoteType: "EQUITY", exchangeName: "NasdaqGS" },
    summaryDetail: {
      ...{ ...shared, algorithm: null, tradeable: false, marketCap: 349e9, beta: 1.2 },
      ...{ dividendRate: 2, dividendYield: 0.0057, fiftyTwoWeekLow: 100, fiftyTwoWeekHigh: 349 },
      ...{ trailingPE: 29.083334, forwardPE: 24.928572, priceToSalesTrailing12Months: 5.8166666 },
    },
  };
  if (!accountsIn) return market;
  return {
    ...market,
    assetProfile: {
      ...{ maxAge: 1, companyOfficers: [], sector: "Industrials", industry: "Tools", country: "United States" },
      ...{ fullTimeEmployees: 1200, website: "https://acme.example", longBusinessSummary: "Makes anvils." },
    },
    defaultKeyStatistics: {
      ...{ maxAge: 1, priceHint: 2, category: null, fundFamily: null, legalType: null, lastSplitFactor: null },
      ...{ sharesOutstanding: 1e9, trailingEps: 12, priceToBook: 8.725, enterpriseToEbitda: 19.95 },
    },
    financialData: {
      ...{ maxAge: 1, financialCurrency: accountsIn, recommendationKey: "buy", numberOfAnalystOpinions: 9 },
      ...{ targetLowPrice: 300, targetMeanPrice: 380, targetHighPrice: 450 },
      ...{ totalRevenue: 60e9, ebitda: 20e9, freeCashflow: 9e9, totalCash: 10e9, totalDebt: 60e9 },
      ...{ currentRatio: 1.1, quickRatio: 0.9, debtToEquity: 150, returnOnEquity: 0.3, returnOnAssets: 0.11 },
      ...{ grossMargins: 0.45123, operatingMargins: 0.28, profitMargins: 0.2, revenueGrowth: 0 },
    },
    recommendationTrend: {
      maxAge: 1,
      trend: [
        { period: "0m", strongBuy: 2, buy: 4, hold: 2, sell: 1, strongSell: 0 },
        { period: "-1m", strongBuy: 1, buy: 4, hold: 3, sell: 1, strongSell: 0 },
      ],
    },
  };
}

export function chart(symbol: string, { currency, timeZone, opens, closes }: Listing) {
  const start = seconds(opens);
  const session = { timezone: "EST", start, end: start, gmtoffset: 0 };
  const volume = closes.map((close) => close && 1000);
  const scaled = (factor: number) => closes.map((close) => close && close * factor);
  return {
    meta: {
      ...{ symbol, currency, exchangeTimezoneName: timeZone, exchangeName: "NMS", instrumentType: "EQUITY" },
      ...{ firstTradeDate: start, regularMarketTime: start, regularMarketPrice: closes.at(-1), priceHint: 2 },
      ...{ gmtoffset: 0, timezone: "EST", dataGranularity: "1d", range: "", validRanges: ["1d"] },
      currentTradingPeriod: { pre: session, regular: session, post: session },
    },
    timestamp: closes.map((_, day) => start + day * DAY),
    indicators: { quote: [{ open: scaled(0.9), high: scaled(2), low: scaled(0.5), close: closes, volume }] },
  };
}

const INCOME = {
  TotalRevenue: [50e9, 60e9],
  GrossProfit: [22e9, 27e9],
  OperatingIncome: [13e9, 17e9],
  EBITDA: [16e9, 20e9],
  PretaxIncome: [12e9, 15e9],
  NetIncome: [10e9, 12e9],
  DilutedEPS: [10, 12],
};

export function timeSeries(symbol: string, frequency: string) {
  const ends = frequency === "annual" ? ["2024-12-31", "2025-12-31"] : ["2026-03-31", "2026-06-30"];
  const periodType = frequency === "annual" ? "12M" : "3M";
  return Object.entries(INCOME).map(([line, amounts]) => ({
    meta: { symbol: [symbol], type: [frequency + line] },
    timestamp: ends.map(seconds),
    [frequency + line]: amounts.map((raw, index) => ({ asOfDate: ends[index], periodType, reportedValue: { raw } })),
  }));
}

export function search(count: number) {
  const timed = "Quotes News Algowatchlist PredefinedScreener Crunchbase Nav ResearchReports ScreenerField";
  const timings = `${timed} CulturalAssets SearchLists`.split(" ").map((part) => [`timeTakenFor${part}`, 1]);
  const news = Array.from({ length: count }, (_, index) => ({
    ...{ uuid: `story-${index}`, type: "STORY", title: `Anvil story ${index}`, publisher: "Trade Weekly" },
    link: `https://news.example/${index}`,
    providerPublishTime: seconds("2026-09-07T12:00Z"),
  }));
  const empty = { explains: [], quotes: [], nav: [], lists: [], researchReports: [] };
  return { ...empty, ...Object.fromEntries(timings), count, totalTime: 1, news };
}
