import { firstRequest, warmMedians } from "../measuring/probes.ts";
import { above, against } from "../measuring/report.ts";
import { byName, mapValues } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram, orderAgent } from "../projects/project.ts";

const SAMPLE_MS = 250;

/** The floor sends the very definitions that toolwright sends. */
function floorAgent(count: number): string {
  const { tools } = firstRequest(orderAgent("toolwright", count));
  const definitions = `export const definitions = ${JSON.stringify(tools)};`;
  return compileProgram("floor", "agent", { ...orderTools("floor", count), "src/definitions.ts": definitions });
}

async function rowsFor(count: number, rounds: number): Promise<Row[]> {
  const agents = byName(["toolwright", "AI SDK", "toolRunner"], (contender) => orderAgent(contender, count));
  const args = mapValues({ ...agents, floor: floorAgent(count) }, (agent) => [
    agent,
    JSON.stringify(ORDER),
    String(SAMPLE_MS),
  ]);
  const values = await warmMedians("steps.js", args, rounds);
  const extra = above(values, "floor");
  return [
    { measure: `A step, ${count} tools, ms`, values, comparison: against(values, ["toolRunner"]) },
    { measure: `Above the floor, ${count} tools, ms`, values: extra, comparison: against(extra, ["toolRunner"], 0.5) },
  ];
}

export default {
  title: "One streamed step",
  measure: async ({ quick }) => [...(await rowsFor(10, quick ? 7 : 21)), ...(await rowsFor(100, quick ? 7 : 21))],
} satisfies Section;
