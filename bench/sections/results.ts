import { warmMedians } from "../measuring/probes.ts";
import { against } from "../measuring/report.ts";
import type { Row, Section } from "../measuring/section.ts";
import { once } from "../projects/agents.ts";
import { compileProgram } from "../projects/project.ts";

export default {
  title: "A 1 MB result, cut to its type and encoded",
  async measure({ quick }) {
    const ours = once("result", () => compileProgram("toolwright", "result", {}));
    const theirs = once("zod result", () => compileProgram("AI SDK", "result", {}));
    async function row(measure: string, limit: string, atMost?: number): Promise<Row> {
      const values = await warmMedians(
        "results.js",
        { toolwright: [ours, limit], zod: [theirs, limit] },
        quick ? 5 : 21,
      );
      return { measure, values, comparison: against(values, ["zod"], atMost) };
    }
    return [
      await row("All of it sent, ms", "Infinity", 0.5),
      await row("Its start and end sent, as by default (zod writes all), ms", "100000", 0.5),
    ];
  },
} satisfies Section;
