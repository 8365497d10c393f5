/** Requests to Yahoo, with its failures put in words that a model can act on. */
import YahooFinance from "yahoo-finance2";
import type { ChartResultArray } from "yahoo-finance2/modules/chart";
import type { FundamentalsTimeSeriesFinancialsResult } from "yahoo-finance2/modules/fundamentalsTimeSeries";
import type { Quote } from "yahoo-finance2/modules/quote";
import type { QuoteSummaryModules, QuoteSummaryResult } from "yahoo-finance2/modules/quoteSummary";
import type { SearchNews } from "yahoo-finance2/modules/search";
import { RetryableError, ToolError } from "../errors/classes.ts";
import { yahooTooOld } from "../errors/finance.ts";
import { isPlain } from "../spec/copy.ts";

const HANDSHAKE_LIMIT_MS = 10_000;

if (!YahooFinance.prototype?.fundamentalsTimeSeries) throw yahooTooOld();

const ignore = (): void => {};

/** By default the library writes to stdout and asks the npm registry for its latest version. */
const client = new YahooFinance({
  versionCheck: false,
  logger: { info: ignore, warn: ignore, error: ignore, debug: ignore, dir: ignore },
});

const daysAgo = (days: number): Date => new Date(Date.now() - days * 86_400_000);

/**
 * Yahoo writes some figures as `{ raw, fmt }`, and a missing one as `{}`. The library unwraps them only in the parts of an
 * answer that pass its validation. Dates may be left as seconds in the same way: see `momentOf`.
 */
function plainFields<Result>(value: unknown): Result {
  if (Array.isArray(value)) return value.map(plainFields) as Result;
  if (!isPlain(value)) return (value ?? undefined) as Result;
  if ("raw" in value || Object.keys(value).length === 0) return value.raw as Result;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plainFields(field)])) as Result;
}

/** The requests of one tool call about one symbol. */
export class Listing {
  readonly symbol: string;
  readonly #fetch: typeof fetch;
  readonly #signal: AbortSignal | undefined;
  /** The library puts the symbol in a URL's path as it is. */
  readonly #inPath: string;
  /** The library's validation fails a whole answer over a field that is never read here. */
  readonly #options = { fetch: this.#request.bind(this) as typeof fetch, validateResult: false } as const;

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
    const quote = await client.quote(this.symbol, {}, this.#options);
    return quote ? plainFields(quote) : this.lacks("price");
  }

  async summary(...modules: QuoteSummaryModules[]): Promise<QuoteSummaryResult> {
    const summary = await client.quoteSummary(this.#inPath, { modules }, this.#options);
    return plainFields(summary) ?? {};
  }

  async news(newsCount: number): Promise<SearchNews[]> {
    const found = await client.search(this.symbol, { newsCount, quotesCount: 0 }, this.#options);
    return plainFields<{ news?: SearchNews[] } | undefined>(found)?.news ?? [];
  }

  async statements(type: "annual" | "quarterly"): Promise<FundamentalsTimeSeriesFinancialsResult[]> {
    const query = { module: "financials", type, period1: daysAgo(type === "annual" ? 6 * 365 : 2 * 365) };
    const statements = await client.fundamentalsTimeSeries(this.#inPath, query, this.#options);
    return plainFields<FundamentalsTimeSeriesFinancialsResult[]>(statements).filter(
      (statement) => statement.TYPE === "FINANCIALS",
    );
  }

  async chart(days: number, interval: "1d" | "1wk" | "1mo"): Promise<ChartResultArray> {
    const query = { period1: daysAgo(days), interval, includePrePost: false };
    return (await client.chart(this.#inPath, query, this.#options)) as ChartResultArray;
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
    if (status === 401 && client._opts.cookieJar) {
      // Imported here, as an old version has no such module and would fail before it could be refused in words.
      const { getCrumbClear } = await import("yahoo-finance2/lib/getCrumb");
      await getCrumbClear(client._opts.cookieJar);
    }
    throw new (isBusy || status === 401 ? RetryableError : ToolError)(`Yahoo Finance answered with HTTP ${status}.`);
  }
}
