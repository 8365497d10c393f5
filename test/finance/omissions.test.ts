/** Yahoo adds and drops fields without notice. */
import { toolsOf } from "toolwright";
import { YFinanceTools } from "toolwright/finance";
import { expect, test } from "vitest";
import { yahooStandIn } from "./yahoo-stand-in.ts";

const NEVER_READ =
  /^(language|region|triggerable|tradeable|esgPopulated|maxAge|priceHint|uuid|companyOfficers|gmtoffset|nav)$/;

/** The kit's tools, on a Yahoo whose answers have passed through `change`. */
function toolsWith(change: (name: string, value: unknown) => unknown) {
  const yahoo = yahooStandIn();
  async function fetch(url, init) {
    const response = await yahoo.fetch(url, init);
    if (!response.headers.get("content-type")?.includes("json")) return response;
    return Response.json(JSON.parse(await response.text(), change), { status: response.status });
  }
  return toolsOf(new YFinanceTools({ enableAll: true, fetch }));
}

const reports = (tools) => Promise.all(tools.map((tool) => tool.call({ symbol: "ACME" })));

test("every report is the same without the fields that it never reads", async () => {
  const whole = await reports(toolsWith((_, value) => value));
  expect(await reports(toolsWith((name, value) => (NEVER_READ.test(name) ? undefined : value)))).toEqual(whole);
});

test("a wrapped figure is read, and an empty one is left out", async () => {
  const changes = { marketCap: { raw: 5, fmt: "5" }, beta: {}, maxAge: undefined };
  const tools = toolsWith((name, value) => (name in changes ? changes[name] : value));
  const { shares } = await tools.find(({ name }) => name === "getStockFundamentals").call({ symbol: "ACME" });
  expect([shares.marketCap, shares.beta]).toEqual([5, undefined]);
});

test("a price that is no number is never passed on", async () => {
  const [price] = toolsWith((name, value) => (name === "regularMarketPrice" ? "n/a" : value));
  await expect(price.call({ symbol: "ACME" })).rejects.toThrow("has no price for ACME");
});
