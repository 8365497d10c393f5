import assert from "node:assert/strict";
import { firstRequest } from "../measuring/probes.ts";
import { above, against } from "../measuring/report.ts";
import { byName, interleave, mapValues, median } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { PEERS } from "../projects/order-tools.ts";
import { orderAgent } from "../projects/project.ts";

async function rowsFor(count: number, rounds: number): Promise<Row[]> {
  const jobs = byName(["toolwright", ...PEERS], (contender) => {
    const agent = orderAgent(contender, count);
    return () => {
      const { tools, ...cost } = firstRequest(agent);
      assert.equal(tools.length, count);
      return cost;
    };
  });
  const samples = await interleave({ ...jobs, bare: () => firstRequest() }, rounds);
  const row = (measure: string, unit: "ms" | "mib", atMost: number): Row => {
    const totals = mapValues(samples, (each) => median(each.map((sample) => sample[unit])));
    const values = above(totals, "bare");
    return { measure, values, comparison: against(values, PEERS, atMost) };
  };
  const tools = count === 1 ? "1 tool" : `${count.toLocaleString("en-US")} tools`;
  if (count < 1000) return [row(`Time to the first request, ${tools}, ms`, "ms", 0.5)];
  return [row(`Time to the first request, ${tools}, ms`, "ms", 0.33), row(`Peak memory, ${tools}, MiB`, "mib", 0.5)];
}

export default {
  title: "Cold start, above bare Node",
  async measure({ quick }) {
    const rows: Row[] = [];
    for (const count of [1, 100, 1000]) rows.push(...(await rowsFor(count, quick ? 3 : 15)));
    return rows;
  },
} satisfies Section;
