import assert from "node:assert/strict";
import { firstRequest } from "../measuring/probes.ts";
import { against } from "../measuring/report.ts";
import { byName } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import { type Contender, PEERS } from "../projects/order-tools.ts";
import { compileProgram, programFile } from "../projects/project.ts";

function bytesSent(contender: Contender): number {
  const files = {
    "src/tools.ts": programFile(contender, "desk.ts"),
    ...(contender === "toolRunner" && { "src/zod-desk.ts": programFile("AI SDK", "desk.ts") }),
  };
  const { tools } = firstRequest(compileProgram(contender, "agent", files));
  assert.equal(tools.length, 6);
  const definitions = tools.map(({ name, description, input_schema }) => ({ name, description, input_schema }));
  return Buffer.byteLength(JSON.stringify(definitions));
}

export default {
  isExact: true,
  title: "What the model is sent",
  async measure() {
    const values = byName(["toolwright", ...PEERS], bytesSent);
    return [{ measure: "Six support-desk tools, bytes", values, comparison: against(values, ["typia"], 1) }];
  },
} satisfies Section;
