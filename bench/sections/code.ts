import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { against } from "../measuring/report.ts";
import { mapValues, medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { orderTools } from "../projects/order-tools.ts";
import { compileProgram, programFile } from "../projects/project.ts";

type Pair<Value> = Record<"toolwright" | "direct", Value>;

function tokens(measure: string, texts: Pair<string | { requests: string[] }>, atMost?: number): Row {
  const values = mapValues(texts, (text) => countTokens(typeof text === "string" ? text : text.requests.join("\n")));
  return { measure: `${measure}, tokens`, values, comparison: against(values, ["direct"], atMost) };
}

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export default {
  title: "Code mode, beside direct calls (o200k tokens; the programs are scripted, and no live model wrote them)",
  async measure({ quick }) {
    const files = { ...orderTools("toolwright", 20), "src/store.ts": programFile("toolwright", "store.ts") };
    const program = pathToFileURL(compileProgram("toolwright", "code", files)).href;
    const { OFFERS, JOINING, ONE_CALL, INVOICES, runWithCalls } = await import(program);

    const totals: Record<string, number> = {};
    for (const invoice of INVOICES) {
      assert.equal(Math.round(JSON.stringify(invoice).length / 1000), 2);
      for (const { cents } of invoice.lines) totals[invoice.customer] = (totals[invoice.customer] ?? 0) + cents;
    }
    assert.deepEqual(JSON.parse(JOINING.toolwright.result), totals);
    for (const offer of Object.values<Pair<string>>(OFFERS))
      assert.equal(offer.toolwright.match(/Promise</g)?.length, 20);

    const samplers = mapValues({ 0: 0, 100: 100, 1000: 1000 }, (count) => () => timeOf(() => runWithCalls(count)));
    const times = Object.entries(await medians(samplers, quick ? 3 : 9));
    return [
      tokens("20 store tools: declarations with return types, against input schemas", OFFERS.store, 0.7),
      tokens("20 order tools that share no type: the same", OFFERS.orders, 0.7),
      tokens("Input to join 50 results of 2 KB", JOINING, 0.1),
      tokens("Input for one call, where code mode does not pay", ONE_CALL),
      ...times.map(([count, ms]) => ({
        measure: `A program of ${count} calls in a row, ms`,
        values: { toolwright: ms },
      })),
    ];
  },
} satisfies Section;
