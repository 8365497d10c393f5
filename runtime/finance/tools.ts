import { ToolKit, tool } from "../index.ts";
import type { Int } from "../tools/types.ts";
import { fundamentals, incomeStatements, news, profile, ratios, recommendations } from "./company.ts";
import { currentPrice, type Interval, type Period, priceHistory, technicalIndicators } from "./market.ts";
import { toKitOptions, type YFinanceOptions } from "./options.ts";
import { Listing } from "./yahoo.ts";

/** @pattern ^[A-Za-z0-9^][A-Za-z0-9.=&_-]{0,24}$ */
type Ticker = string;

/** @minimum 1 @maximum 10 */
type StoryCount = Int;

/** Market data from Yahoo Finance. Only the current price is offered until flags turn on more. */
export class YFinanceTools extends ToolKit {
  readonly #fetch: typeof fetch | undefined;

  constructor(options: YFinanceOptions = {}) {
    super(toKitOptions(options));
    this.#fetch = options.fetch;
  }

  #listing(symbol: Ticker, signal: AbortSignal | undefined): Listing {
    return new Listing(symbol, this.#fetch ?? fetch, signal);
  }

  /**
   * Get the latest price of a stock, fund, index or currency pair, and its change on the day.
   * @param symbol Yahoo Finance ticker, such as AAPL, SAP.DE, ^GSPC or EURUSD=X.
   */
  @tool
  getCurrentStockPrice(symbol: Ticker, signal?: AbortSignal) {
    return currentPrice(this.#listing(symbol, signal));
  }

  /**
   * Get what a company does, with its sector, country and number of employees.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   */
  @tool
  getCompanyInfo(symbol: Ticker, signal?: AbortSignal) {
    return profile(this.#listing(symbol, signal));
  }

  /**
   * Get analysts' buy, hold and sell ratings for recent months, and their price targets.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   */
  @tool
  getAnalystRecommendations(symbol: Ticker, signal?: AbortSignal) {
    return recommendations(this.#listing(symbol, signal));
  }

  /**
   * Get recent headlines about a company, with links.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   * @param count How many stories.
   */
  @tool
  getCompanyNews(symbol: Ticker, count: StoryCount = 3, signal?: AbortSignal) {
    return news(this.#listing(symbol, signal), count);
  }

  /**
   * Get a company's market value, earnings per share, dividend, 52-week range, revenue, cash and debt.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   */
  @tool
  getStockFundamentals(symbol: Ticker, signal?: AbortSignal) {
    return fundamentals(this.#listing(symbol, signal));
  }

  /**
   * Get the main lines of a company's recent income statements, newest first.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   * @param frequency The length of each statement's period.
   */
  @tool
  getIncomeStatements(symbol: Ticker, frequency: "annual" | "quarterly" = "annual", signal?: AbortSignal) {
    return incomeStatements(this.#listing(symbol, signal), frequency);
  }

  /**
   * Get a company's ratios of valuation, liquidity, debt and profitability.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   */
  @tool
  getKeyFinancialRatios(symbol: Ticker, signal?: AbortSignal) {
    return ratios(this.#listing(symbol, signal));
  }

  /**
   * Get past prices and volumes, oldest first. They are adjusted for splits, but not for dividends.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   * @param period How far back to go.
   * @param interval The time that each row covers. By default, one that suits the period.
   */
  @tool
  getHistoricalStockPrices(symbol: Ticker, period: Period = "1mo", interval?: Interval, signal?: AbortSignal) {
    return priceHistory(this.#listing(symbol, signal), period, interval);
  }

  /**
   * Get the latest moving averages, RSI, MACD and Bollinger bands, from daily closing prices.
   * @param symbol Yahoo Finance ticker, such as AAPL or SAP.DE.
   */
  @tool
  getTechnicalIndicators(symbol: Ticker, signal?: AbortSignal) {
    return technicalIndicators(this.#listing(symbol, signal));
  }
}
