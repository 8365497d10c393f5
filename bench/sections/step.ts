import { firstRequest, warmMedians } from "../measuring/probes.ts";
import { against } from "../measuring/report.ts";
import { byName, mapValues } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { AI_SDKS, agentOf, once } from "../projects/agents.ts";
import { ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram } from "../projects/project.ts";

const SAMPLE_MS = 150;
const PEERS = [...AI_SDKS, "toolRunner"] as const;

/** The floor sends the very definitions that toolwright sends. */
function floorAgent(count: number): string {
  const { tools } = firstRequest(agentOf("toolwright", count));
  const definitions = `export const definitions = ${JSON.stringify(tools)};`;
  return compileProgram("floor", "agent", { ...orderTools("floor", count), "src/definitions.ts": definitions });
}

async function rowsFor(count: number, atMost: number, rounds: number): Promise<Row[]> {
  const agents = {
    ...byName(["toolwright", ...PEERS], (racer) => agentOf(racer, count)),
    floor: once(`floor ${count}`, () => floorAgent(count)),
    layered: once(`layered ${count}`, () => compileProgram("toolwright", "layered", orderTools("toolwright", count))),
  };
  const args = mapValues(agents, (agent) => [agent, JSON.stringify(ORDER), String(SAMPLE_MS)]);
  const { layered, ...values } = await warmMedians("steps.js", args, rounds);
  const withMiddleware = { ...values, toolwright: layered };
  return [
    { measure: `A step, ${count} tools, ms`, values, comparison: against(values, PEERS, atMost) },
    {
      measure: `The same with fallback, budget and compact, ${count} tools, ms`,
      values: withMiddleware,
      comparison: against(withMiddleware, PEERS, 0.5),
    },
  ];
}

export default {
  title: "One streamed step",
  async measure({ quick }) {
    const rounds = quick ? 7 : 21;
    return [...(await rowsFor(10, 0.33, rounds)), ...(await rowsFor(100, 0.2, rounds))];
  },
} satisfies Section;
