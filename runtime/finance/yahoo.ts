/** Requests to Yahoo, with its failures put in words that a model can act on. */
import YahooFinance from "yahoo-finance2";
import { getCrumbClear } from "yahoo-finance2/lib/getCrumb";
import type { ChartResultArray } from "yahoo-finance2/modules/chart";
import type { FundamentalsTimeSeriesFinancialsResult } from "yahoo-finance2/modules/fundamentalsTimeSeries";
import type { Quote } from "yahoo-finance2/modules/quote";
import type { QuoteSummaryModules, QuoteSummaryResult } from "yahoo-finance2/modules/quoteSummary";
import type { SearchNews } from "yahoo-finance2/modules/search";
import { RetryableError, ToolError } from "../errors/classes.ts";

const HANDSHAKE_LIMIT_MS = 10_000;

const ignore = (): void => {};

/** By default the library writes to stdout and asks the npm registry for its latest version. */
const client = new YahooFinance({
  versionCheck: false,
  logger: { info: ignore, warn: ignore, error: ignore, debug: ignore, dir: ignore },
});

const daysAgo = (days: number): Date => new Date(Date.now() - days * 86_400_000);

/** The requests of one tool call about one symbol. */
export class Listing {
  readonly symbol: string;
  readonly #fetch: typeof fetch;
  readonly #signal: AbortSignal | undefined;
  /** The library puts the symbol in a URL's path as it is. */
  readonly #inPath: string;
  readonly #options = { fetch: this.#request.bind(this) as typeof fetch };

  constructor(symbol: string, fetcher: typeof fetch, signal: AbortSignal | undefined) {
    this.symbol = symbol.toUpperCase();
    this.#inPath = encodeURIComponent(this.symbol);
    this.#fetch = fetcher;
    this.#signal = signal;
  }

  /** For a listing that Yahoo knows, or not, but has no `subject` for. */
  lacks(subject: string): never {
    throw new ToolError(
      `Yahoo Finance has no ${subject} for ${this.symbol}. Check the symbol: outside the US it has a suffix, as in SAP.DE.`,
    );
  }

  async quote(): Promise<Quote> {
    return (await client.quote(this.symbol, {}, this.#options)) ?? this.lacks("price");
  }

  summary(...modules: QuoteSummaryModules[]): Promise<QuoteSummaryResult> {
    return client.quoteSummary(this.#inPath, { modules }, this.#options);
  }

  async news(newsCount: number): Promise<SearchNews[]> {
    return (await client.search(this.symbol, { newsCount, quotesCount: 0 }, this.#options)).news;
  }

  async statements(type: "annual" | "quarterly"): Promise<FundamentalsTimeSeriesFinancialsResult[]> {
    const query = { module: "financials", type, period1: daysAgo(type === "annual" ? 6 * 365 : 2 * 365) };
    const statements = await client.fundamentalsTimeSeries(this.#inPath, query, this.#options);
    return statements.filter((statement) => statement.TYPE === "FINANCIALS");
  }

  chart(days: number, interval: "1d" | "1wk" | "1mo"): Promise<ChartResultArray> {
    return client.chart(this.#inPath, { period1: daysAgo(days), interval, includePrePost: false }, this.#options);
  }

  async #request(url: string, init: RequestInit): Promise<Response> {
    const isForData = new URL(url).pathname.includes("/finance/");
    // Calls in flight share one handshake for a cookie, so no single caller may abort it.
    const signal = isForData ? (this.#signal ?? null) : AbortSignal.timeout(HANDSHAKE_LIMIT_MS);
    const send = this.#fetch;
    const response = await send(url, { ...init, signal }).catch((cause: unknown) => {
      throw new RetryableError("Yahoo Finance could not be reached.", { cause });
    });
    const { status } = response;
    const isBusy = status === 429 || status >= 500;
    if (!isBusy && (response.ok || !isForData)) return response;
    await response.body?.cancel();
    if (status === 404) this.lacks("such data");
    // The cookie has expired. Forgetting it makes the next attempt fetch another.
    if (status === 401 && client._opts.cookieJar) await getCrumbClear(client._opts.cookieJar);
    throw new (isBusy || status === 401 ? RetryableError : ToolError)(`Yahoo Finance answered with HTTP ${status}.`);
  }
}
