import assert from "node:assert/strict";
import { firstRequest } from "../measuring/probes.ts";
import { above, against } from "../measuring/report.ts";
import { byName, interleave, mapValues, median } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { AI_SDKS, agentOf, bundled } from "../projects/agents.ts";

const PEERS = [...AI_SDKS, "toolRunner", "typia"] as const;

interface Case {
  label: string;
  count: number;
  isBundled?: boolean;
  atMost?: number;
  memoryAtMost?: number;
}

const CASES: Case[] = [
  { label: "1 tool", count: 1, atMost: 0.33 },
  { label: "100 tools", count: 100, atMost: 0.25 },
  { label: "1,000 tools", count: 1000, atMost: 0.2, memoryAtMost: 0.4 },
  { label: "1 tool, all bundled", count: 1, isBundled: true },
  { label: "100 tools, all bundled", count: 100, isBundled: true, atMost: 0.33 },
  { label: "1,000 tools, all bundled", count: 1000, isBundled: true },
];

async function rowsFor({ label, count, isBundled, atMost, memoryAtMost }: Case, rounds: number): Promise<Row[]> {
  const jobs = byName(["toolwright", ...PEERS], (racer) => {
    const agent = isBundled ? bundled(agentOf(racer, count)) : agentOf(racer, count);
    return () => {
      const { tools, ...cost } = firstRequest(agent);
      assert.equal(tools.length, count);
      return cost;
    };
  });
  const samples = await interleave({ ...jobs, bare: () => firstRequest() }, rounds);
  const row = (measure: string, unit: "ms" | "mib", limit: number | undefined): Row => {
    const totals = mapValues(samples, (each) => median(each.map((sample) => sample[unit])));
    const values = above(totals, "bare");
    return { measure, values, comparison: against(values, PEERS, limit) };
  };
  const time = row(`Time to the first request, ${label}, ms`, "ms", atMost);
  return memoryAtMost ? [time, row(`Peak memory, ${label}, MiB`, "mib", memoryAtMost)] : [time];
}

export default {
  title: "Cold start, above bare Node",
  async measure({ quick }) {
    const rows: Row[] = [];
    for (const each of CASES) rows.push(...(await rowsFor(each, quick ? 3 : 15)));
    return rows;
  },
} satisfies Section;
