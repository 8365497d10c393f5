import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { type Script, textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { builtExamples } from "./project.ts";

const { folder, run } = builtExamples();

async function play(args: string[], script: Script) {
  const { env, requests } = await standIn(script);
  return {
    output: await run(process.execPath, args, env),
    requests,
    offered: requests.map((request) => request.tools?.map((tool) => tool.name)),
    results: requests.flatMap(toolResults).map((result) => textOf(result.content)),
  };
}

describe("npm start", () => {
  test("with no key, it says that replies are scripted, shows the schemas and changes the orders", async () => {
    const output = await run(process.execPath, ["dist/start.js"]);
    expect(output).toContain("the model's replies are scripted");
    expect(output).toMatch(/enum: \[ 'damaged', 'late', 'unwanted' \]/);
    const [before, after] = output.split("The orders after:");
    expect(before).toMatch(/'delivered' │ 0 /);
    expect(before).toContain("Refunded $18.00 of A-1001");
    expect(after).toMatch(/'delivered' │ 1800 .*\n.*'7 Harbour Lane'/);
  });

  test("with a key, it asks the API", async () => {
    const tooMuch = toolCall("refund", { orderId: "A-1001", cents: 6001, reason: "late" });
    const { output, results } = await play(["dist/start.js"], [[tooMuch], "That is more than you paid."]);
    expect(results).toEqual([expect.stringContaining("Only 6000 cents")]);
    expect(output).toContain("That is more than you paid.");
    expect(output).not.toContain("scripted");
  });
});

test("one tool", async () => {
  const script = [[toolCall("getTime", { timeZone: "Asia/Tokyo" })], "It is late."];
  const { output, results } = await play(["dist/one-tool.js"], script);
  expect(results).toEqual([expect.stringMatching(/\d\d:\d\d:\d\d GMT\+9/)]);
  expect(output).toContain("It is late.");
});

test("several tools", async () => {
  const calls = [
    toolCall("countWords", { text: "tea for two" }),
    toolCall("convertTemperature", { degrees: 100, to: "F" }),
    toolCall("daysBetween", { from: "2028-02-01T00:00:00Z", until: "2028-03-01T00:00:00Z" }),
    toolCall("sortNumbers", { numbers: [10, 9, 33] }),
  ];
  const { results } = await play(["dist/several-tools.js"], [calls, "Done."]);
  expect(results).toEqual(["3", "212", "29", "[9,10,33]"]);
});

test("code mode", async () => {
  const code = `const orders = await Promise.all((await tools.listOrders()).map((id) => tools.getOrder({ id })));
    return orders.filter(({ daysLate }) => daysLate > 7).map(({ id }) => id);`;
  const { offered, results } = await play(["dist/code-mode.js"], [[toolCall("run_code", { code })], "Two were late."]);
  expect([offered[0], results]).toEqual([["run_code"], ['["A-1010","A-1026"]']]);
});

test("a stock analyst", async () => {
  const outfile = join(folder, "fake-yahoo.js");
  buildSync({ entryPoints: [join(import.meta.dirname, "fake-yahoo.ts")], bundle: true, format: "esm", outfile });
  const calls = ["getCurrentStockPrice", "getTechnicalIndicators"].map((name) => toolCall(name, { symbol: "ACME" }));
  const args = ["--import", "./fake-yahoo.js", "dist/stock-analyst.js", "ACME"];
  const { offered, results } = await play(args, [calls, "It rises."]);
  expect(offered[0]).toHaveLength(4);
  expect(results.map((result) => JSON.parse(result))).toMatchObject([{ price: 349 }, { sma50: 324.5 }]);
});

test("a calculator class", async () => {
  const calls = [
    toolCall("add", { terms: [5, 3] }),
    toolCall("multiply", { factors: [8, 12] }),
    toolCall("divide", { dividend: 96, divisor: 4 }),
    toolCall("divide", { dividend: 96, divisor: 0 }),
  ];
  const { results } = await play(["dist/calculator.js"], [calls, "24"]);
  expect(results).toEqual(["8", "96", "24", expect.stringContaining("The divisor must not be 0.")]);
});

test("a stateful counter", async () => {
  const script = [[toolCall("increment", { by: 5 })], "5", [toolCall("increment"), toolCall("read")], "6"];
  const { offered, output, results } = await play(["dist/counter.js"], script);
  expect(offered[0]).toEqual(["increment", "read"]);
  expect(results).toEqual(["5", "6", "6"]);
  expect(output).toContain("The counter stands at 6.");
});

test("a kit with hidden helpers", async () => {
  const calls = [5, 8].map((quantity) => toolCall("warehouse_reserve", { sku: "mug-7", quantity }));
  const { offered, results } = await play(["dist/kit.js"], [calls, "Reserved."]);
  expect(offered[0]).toEqual(["warehouse_inStock", "warehouse_reserve"]);
  expect(results).toEqual(["Reserved 5, and 7 are left.", expect.stringContaining("Only 7 are in stock.")]);
});

test("adding and removing tools", async () => {
  const calls = [toolCall("saveNote", { text: "Descale." }), toolCall("readNotes"), toolCall("clearNotes")];
  const script = calls.flatMap((call) => [[call], "Done."]);
  const { offered, output, results } = await play(["dist/changing-tools.js"], script);
  expect([offered[0], offered[2], offered[4]]).toEqual([
    ["readNotes", "saveNote"],
    ["readNotes"],
    ["readNotes", "clearNotes"],
  ]);
  expect(results.slice(1)).toEqual(['["Descale."]', "1"]);
  expect(output).toMatch(/The agent's tools: readNotes\n$/);
});

test("tool instructions", async () => {
  const script = [[toolCall("getPolicy", { topic: "returns" })], "Yes."];
  const { requests, results } = await play(["dist/instructions.js"], script);
  expect(textOf(requests[0].system)).toMatch(/tea shop.*getPolicy.*quote it word for word/s);
  expect(results).toEqual(["Unopened tea can be returned within 30 days."]);
});

test("typed extraction from a PDF", async () => {
  const lines = [4200, 1800].map((cents) => ({ text: "Crockery", cents }));
  const invoice = { number: "2027-014", due: "2027-03-31T00:00:00Z", currency: "EUR", lines };
  const { output, requests } = await play(["dist/extract-invoice.js"], [JSON.stringify(invoice)]);
  const source = { media_type: "application/pdf", data: readFileSync(join(folder, "invoice.pdf"), "base64") };
  expect(requests[0].messages[0].content).toContainEqual(
    expect.objectContaining({ type: "document", source: expect.objectContaining(source) }),
  );
  expect(output).toBe("Invoice 2027-014: 60.00 EUR, due Wed, 31 Mar 2027 00:00:00 GMT\n");
});
