import { Agent, anthropic, ToolError, toolsOf } from "toolwright";
import { YFinanceTools } from "toolwright/finance";
import { describe, expect, test, vi } from "vitest";
import { textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { expireSession, yahooStandIn } from "./yahoo-stand-in.ts";

const namesOf = (source: object) => toolsOf(source).map((tool) => tool.name);
const priceTool = (fetch: typeof globalThis.fetch, options = {}) =>
  toolsOf(new YFinanceTools({ fetch, ...options }))[0];
const isQuote = (url: URL) => url.pathname === "/v7/finance/quote";

describe("flags", () => {
  test("only the price is on by default", () => {
    expect(namesOf(new YFinanceTools())).toEqual(["getCurrentStockPrice"]);
  });

  test.each([
    ["companyInfo", "getCompanyInfo"],
    ["analystRecommendations", "getAnalystRecommendations"],
    ["companyNews", "getCompanyNews"],
    ["stockFundamentals", "getStockFundamentals"],
    ["incomeStatements", "getIncomeStatements"],
    ["keyFinancialRatios", "getKeyFinancialRatios"],
    ["historicalPrices", "getHistoricalStockPrices"],
    ["technicalIndicators", "getTechnicalIndicators"],
  ])("%s turns on %s, for the instance and for functions()", (flag, name) => {
    const kit = new YFinanceTools({ stockPrice: false, [flag]: true });
    expect([namesOf(kit), namesOf(kit.functions())]).toEqual([[name], [name]]);
  });

  test("a flag that is false wins over enableAll", () => {
    expect(namesOf(new YFinanceTools({ enableAll: true }))).toHaveLength(9);
    expect(namesOf(new YFinanceTools({ enableAll: true, companyNews: false }))).not.toContain("getCompanyNews");
  });

  test("the options of a kit apply, and a misspelt flag is an error", () => {
    expect(namesOf(new YFinanceTools({ prefix: "yahoo_" }))).toEqual(["yahoo_getCurrentStockPrice"]);
    expect(() => namesOf(new YFinanceTools({ compnyInfo: true } as object))).toThrow("compnyInfo");
  });
});

describe("faults", () => {
  const tools = toolsOf(new YFinanceTools({ enableAll: true, companyNews: false, fetch: yahooStandIn().fetch }));

  test.each(tools)("$name tells the model that a symbol is unknown", async (tool) => {
    const error = await tool.call({ symbol: "NOPE" }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ToolError);
    expect(error).toHaveProperty("message", expect.stringMatching(/has no .* for NOPE\. Check the symbol/));
  });

  test.each(tools.filter((tool) => /Info|Analyst|Income|Ratios/.test(tool.name)))(
    "$name says that an index has no such data",
    (tool) => expect(tool.call({ symbol: "^WIDE" })).rejects.toThrow(/has no .* for \^WIDE/),
  );

  test.each(["", "..", "ACME,A&B.L", "ACME/x", "ACME?x=1", "Acme Corp"])("%j is no symbol", async (symbol) => {
    const yahoo = yahooStandIn();
    await expect(priceTool(yahoo.fetch).call({ symbol })).rejects.toThrow("symbol");
    expect(yahoo.requests).toEqual([]);
  });

  test.each([
    ["a rate limit", () => new Response("Too Many Requests", { status: 429 })],
    ["a server's fault", () => new Response("", { status: 503 })],
    ["a lost connection", () => Promise.reject(new TypeError("fetch failed"))],
  ])("%s is retried, and nothing is printed", async (_, fault) => {
    const printed = (["log", "warn", "error"] as const).map((method) => vi.spyOn(console, method));
    const faults = [fault];
    const yahoo = yahooStandIn((url) => (isQuote(url) ? faults.pop()?.() : undefined));
    expect(await priceTool(yahoo.fetch).call({ symbol: "ACME" })).toHaveProperty("price", 349);
    expect(yahoo.requests.filter(isQuote)).toHaveLength(2);
    expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });

  test("a refusal is not retried", async () => {
    const yahoo = yahooStandIn((url) => (isQuote(url) ? new Response("", { status: 403 }) : undefined));
    await expect(priceTool(yahoo.fetch).call({ symbol: "ACME" })).rejects.toThrow("HTTP 403");
    expect(yahoo.requests.filter(isQuote)).toHaveLength(1);
  });

  test("an expired cookie is renewed", async () => {
    const tool = priceTool(yahooStandIn().fetch);
    await tool.call({ symbol: "ACME" });
    expireSession();
    expect(await tool.call({ symbol: "ACME" })).toHaveProperty("price", 349);
  });

  test("an abort reaches the request", async () => {
    const caller = new AbortController();
    let signal: AbortSignal | null | undefined;
    const yahoo = yahooStandIn((url, init) => {
      if (!isQuote(url)) return undefined;
      signal = init.signal;
      caller.abort();
      return Promise.reject(signal?.reason);
    });
    await expect(priceTool(yahoo.fetch).call({ symbol: "ACME" }, { signal: caller.signal })).rejects.toThrow();
    expect(signal?.aborted).toBe(true);
  });
});

test("an Agent gets the price, and the model never sees the signal parameter", async () => {
  const api = await standIn([[toolCall("getCurrentStockPrice", { symbol: "ACME" })], "349 dollars."]);
  const tools = [new YFinanceTools({ fetch: yahooStandIn().fetch })];
  await new Agent(anthropic("claude-sonnet-5-6", api.options), { tools }).do("What does Acme cost?");
  expect(Object.keys(api.requests[0].tools?.[0].input_schema.properties)).toEqual(["symbol"]);
  expect(JSON.parse(textOf(toolResults(api.requests[1])[0].content))).toMatchObject({ price: 349, currency: "USD" });
});
