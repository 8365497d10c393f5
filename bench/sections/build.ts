import { against, withinLimit } from "../measuring/report.ts";
import { byName, medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { outputOf, SCHEMA, timedBuild } from "../projects/output.ts";
import { TSC_7, TSPC, toolsProject, toolwrightCli } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

const COUNT = 500;
const LAST_TOOL = `placeOrder${COUNT - 1}`;

async function onTypeScript6(rounds: number): Promise<Row[]> {
  const projects = byName(["toolwright", "AI SDK", "typia", "floor"], (contender) => toolsProject(contender, COUNT));
  const { cli, ...values } = await medians(
    {
      toolwright: timedBuild(projects.toolwright, [TSPC], SCHEMA),
      cli: timedBuild(projects.toolwright, [toolwrightCli(), "build"], SCHEMA),
      "AI SDK": timedBuild(projects["AI SDK"], [TSPC], LAST_TOOL),
      typia: timedBuild(projects.typia, [TSPC], SCHEMA),
      floor: timedBuild(projects.floor, [TSPC], LAST_TOOL),
    },
    rounds,
  );
  const byCli = { ...values, toolwright: cli };
  const bytes = byName(
    ["toolwright", "typia"],
    (contender) => Buffer.byteLength(outputOf(projects[contender])) / COUNT,
  );
  return [
    { measure: "TypeScript 6, `tspc`, s", values, comparison: against(values, ["typia"], 0.5) },
    { measure: "TypeScript 6, `toolwright build`, s", values: byCli, comparison: against(byCli, ["typia"], 0.5) },
    { measure: "Emitted bytes a tool", values: bytes, comparison: withinLimit(bytes.toolwright, 1500) },
  ];
}

async function onTypeScript7(rounds: number): Promise<Row> {
  const values = await medians(
    {
      toolwright: timedBuild(useTypeScript7(toolsProject("toolwright", COUNT)), [toolwrightCli(), "build"], SCHEMA),
      "AI SDK": timedBuild(toolsProject("AI SDK", COUNT), [TSC_7], LAST_TOOL),
      floor: timedBuild(toolsProject("floor", COUNT), [TSC_7], LAST_TOOL),
    },
    rounds,
  );
  return { measure: "TypeScript 7, `toolwright build`, s", values, comparison: against(values, ["AI SDK"], 1) };
}

export default {
  title: "A clean build of 500 tools",
  measure: async ({ quick }) => [...(await onTypeScript6(quick ? 1 : 5)), await onTypeScript7(quick ? 1 : 7)],
} satisfies Section;
