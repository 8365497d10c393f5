/** Reports on the company behind a listing. Its accounts can be in another currency than its shares. */
import { dayIn, momentOf, percent, priceUnit, ratio, wholeUnit } from "./figures.ts";
import type { Listing } from "./yahoo.ts";

export async function profile(listing: Listing) {
  const { price, assetProfile } = await listing.summary("price", "assetProfile");
  const about = assetProfile ?? listing.lacks("company profile");
  return {
    symbol: listing.symbol,
    name: price?.longName ?? price?.shortName,
    exchange: price?.exchangeName,
    sector: about.sector,
    industry: about.industry,
    country: about.country,
    employees: about.fullTimeEmployees,
    website: about.website,
    summary: about.longBusinessSummary ?? about.description,
  };
}

export async function recommendations(listing: Listing) {
  const summary = await listing.summary("price", "financialData", "recommendationTrend");
  const { financialData: data, recommendationTrend: ratings } = summary;
  if (!ratings?.trend?.length) return listing.lacks("analyst ratings");
  return {
    symbol: listing.symbol,
    consensus: data?.recommendationKey,
    priceTarget: {
      currency: priceUnit(summary.price?.currency),
      low: data?.targetLowPrice,
      mean: data?.targetMeanPrice,
      high: data?.targetHighPrice,
      analysts: data?.numberOfAnalystOpinions,
    },
    ratings: ratings.trend.map(({ period, strongBuy, buy, hold, sell, strongSell }) => ({
      monthsAgo: Math.abs(Number.parseInt(period, 10)),
      ...{ strongBuy, buy, hold, sell, strongSell },
    })),
  };
}

export async function news(listing: Listing, count: number) {
  const stories = (await listing.news(count)).map(({ title, publisher, providerPublishTime, link }) => ({
    title,
    publisher,
    published: momentOf(providerPublishTime)?.toISOString(),
    link,
  }));
  return { symbol: listing.symbol, stories };
}

export async function fundamentals(listing: Listing) {
  const summary = await listing.summary("summaryDetail", "defaultKeyStatistics", "financialData");
  const { defaultKeyStatistics: statistics, financialData: data } = summary;
  const detail = summary.summaryDetail ?? listing.lacks("fundamentals");
  return {
    symbol: listing.symbol,
    shares: {
      currency: wholeUnit(detail.currency),
      marketCap: detail.marketCap,
      outstanding: statistics?.sharesOutstanding,
      trailingEps: statistics?.trailingEps,
      annualDividend: detail.dividendRate,
      beta: detail.beta,
    },
    range52Weeks: { currency: priceUnit(detail.currency), low: detail.fiftyTwoWeekLow, high: detail.fiftyTwoWeekHigh },
    accounts: data && {
      currency: data.financialCurrency,
      trailingRevenue: data.totalRevenue,
      trailingEbitda: data.ebitda,
      trailingFreeCashFlow: data.freeCashflow,
      cash: data.totalCash,
      debt: data.totalDebt,
    },
  };
}

export async function incomeStatements(listing: Listing, frequency: "annual" | "quarterly") {
  const [statements, summary] = await Promise.all([listing.statements(frequency), listing.summary("financialData")]);
  if (statements.length === 0) return listing.lacks("income statements");
  const dayOf = dayIn("UTC");
  return {
    symbol: listing.symbol,
    currency: summary.financialData?.financialCurrency,
    frequency,
    statements: statements
      .map((statement) => ({ statement, end: momentOf(statement.date) ?? listing.lacks("dated income statements") }))
      .sort((a, b) => b.end.getTime() - a.end.getTime())
      .map(({ statement, end }) => ({
        periodEnd: dayOf(end),
        revenue: statement.totalRevenue,
        grossProfit: statement.grossProfit,
        operatingIncome: statement.operatingIncome,
        ebitda: statement.EBITDA,
        pretaxIncome: statement.pretaxIncome,
        netIncome: statement.netIncome,
        dilutedEps: statement.dilutedEPS,
      })),
  };
}

export async function ratios(listing: Listing) {
  const summary = await listing.summary("summaryDetail", "defaultKeyStatistics", "financialData");
  const { summaryDetail: detail, defaultKeyStatistics: statistics } = summary;
  const data = summary.financialData ?? listing.lacks("financial ratios");
  return {
    symbol: listing.symbol,
    trailingPe: ratio(detail?.trailingPE),
    forwardPe: ratio(detail?.forwardPE),
    priceToBook: ratio(statistics?.priceToBook),
    priceToSales: ratio(detail?.priceToSalesTrailing12Months),
    enterpriseValueToEbitda: ratio(statistics?.enterpriseToEbitda),
    currentRatio: ratio(data.currentRatio),
    quickRatio: ratio(data.quickRatio),
    // Yahoo gives this one ratio as a percentage.
    debtToEquity: ratio(data.debtToEquity, 0.01),
    grossMarginPercent: percent(data.grossMargins),
    operatingMarginPercent: percent(data.operatingMargins),
    netMarginPercent: percent(data.profitMargins),
    returnOnEquityPercent: percent(data.returnOnEquity),
    returnOnAssetsPercent: percent(data.returnOnAssets),
    revenueGrowthPercent: percent(data.revenueGrowth),
    dividendYieldPercent: percent(detail?.dividendYield),
  };
}
