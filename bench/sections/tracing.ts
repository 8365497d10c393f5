import { warmMedians } from "../measuring/probes.ts";
import { against } from "../measuring/report.ts";
import { mapValues } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import { agentOf, onAiSdk6, once } from "../projects/agents.ts";
import { ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram } from "../projects/project.ts";

const TOOLS = 10;
const SAMPLE_MS = 200;

export default {
  title: "Tracing",
  async measure({ quick }) {
    const agents = {
      ours: agentOf("toolwright", TOOLS),
      oursTraced: once("traced", () => compileProgram("toolwright", "traced", orderTools("toolwright", TOOLS))),
      theirs: agentOf("AI SDK 6", TOOLS),
      theirsTraced: once("traced 6", () => onAiSdk6(compileProgram("AI SDK", "traced", orderTools("AI SDK", TOOLS)))),
    };
    const args = mapValues(agents, (agent) => [agent, JSON.stringify(ORDER), String(SAMPLE_MS)]);
    const ms = await warmMedians("traced-steps.js", args, quick ? 11 : 31);
    const traced = { toolwright: ms.oursTraced, "AI SDK 6": ms.theirsTraced };
    const added = { toolwright: ms.oursTraced - ms.ours, "AI SDK 6": ms.theirsTraced - ms.theirs };
    return [
      { measure: "A traced step, 10 tools, ms", values: traced, comparison: against(traced, ["AI SDK 6"]) },
      { measure: "What tracing adds to it, ms", values: added, comparison: against(added, ["AI SDK 6"], 0.5) },
    ];
  },
} satisfies Section;
