import { warmMedians } from "../measuring/probes.ts";
import { above, against } from "../measuring/report.ts";
import { mapValues } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { AI_SDKS, onAiSdk6, once } from "../projects/agents.ts";
import { type Contender, ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram } from "../projects/project.ts";

const compile = (contender: Contender): string => compileProgram(contender, "chat", orderTools(contender, 10));

/** toolwright saves each step to a folder, with fsync. The peers save nothing. The cost of playing the replies is taken off. */
async function rowFor(pace: "at once" | "paced", measure: string, rounds: number): Promise<Row> {
  const programs = {
    toolwright: once("chat", () => compile("toolwright")),
    "AI SDK 6": once("chat 6", () => onAiSdk6(compile("AI SDK"))),
    "AI SDK 7": once("chat 7", () => compile("AI SDK")),
    probe: "",
  };
  const args = mapValues(programs, (program) => [program, JSON.stringify(ORDER), pace]);
  const values = above(await warmMedians("chat.js", args, rounds), "probe");
  return { measure, values, comparison: against(values, AI_SDKS, 0.5) };
}

export default {
  title: "Chat",
  async measure({ quick }) {
    return [
      await rowFor("at once", "A turn of 1,000 pieces and 3 calls, CPU ms", quick ? 7 : 21),
      await rowFor("paced", "The same with the pieces 1 ms apart, CPU ms", quick ? 3 : 9),
    ];
  },
} satisfies Section;
