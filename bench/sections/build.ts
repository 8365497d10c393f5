import assert from "node:assert/strict";
import { against, withinLimit } from "../measuring/report.ts";
import { byName, medians, node, secondsOf } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { AI_SDKS, useAiSdk6 } from "../projects/agents.ts";
import { inlineTools } from "../projects/inline-tools.ts";
import { outputOf, SCHEMA, timedBuild } from "../projects/output.ts";
import { project, TSC_7, TSPC, toolsProject, toolwrightCli } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

const COUNT = 500;
const LAST_TOOL = `placeOrder${COUNT - 1}`;

const inline = (contender: "toolwright" | "AI SDK"): string =>
  project(contender, "inline", inlineTools(contender, COUNT));

/** typia's tools are the methods of classes, which are listed in place too. The floor is our sources with no plugin. */
async function onTypeScript6(rounds: number): Promise<Row[]> {
  const projects = { toolwright: inline("toolwright"), typia: toolsProject("typia", COUNT) };
  const { cli, ...values } = await medians(
    {
      toolwright: timedBuild(projects.toolwright, [TSPC], SCHEMA),
      cli: timedBuild(projects.toolwright, [toolwrightCli(), "build"], SCHEMA),
      "AI SDK 6": timedBuild(useAiSdk6(inline("AI SDK")), [TSPC], LAST_TOOL),
      typia: timedBuild(projects.typia, [TSPC], SCHEMA),
      floor: timedBuild(project("floor", "inline", inlineTools("toolwright", COUNT)), [TSPC], LAST_TOOL),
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

/** "tsc" is the compiler alone on the same sources, which leaves the tools uncompiled. */
async function onTypeScript7(rounds: number): Promise<Row[]> {
  const build = [toolwrightCli(), "build"];
  const built = useTypeScript7(inline("toolwright"));
  const { again, ...values } = await medians(
    {
      toolwright: timedBuild(useTypeScript7(inline("toolwright")), build, SCHEMA),
      again: () => secondsOf(() => assert.match(node(build, built), new RegExp(`Built ${COUNT} tools`))),
      "AI SDK 6": timedBuild(useAiSdk6(inline("AI SDK")), [TSC_7], LAST_TOOL),
      "AI SDK 7": timedBuild(inline("AI SDK"), [TSC_7], LAST_TOOL),
      tsc: timedBuild(inline("toolwright"), [TSC_7], LAST_TOOL),
    },
    rounds,
  );
  const unchanged = { toolwright: again, tsc: values.tsc };
  const measure = "TypeScript 7, `toolwright build`, s";
  return [
    { measure, values, comparison: against(values, ["tsc"], 2) },
    { measure: "The same beside the AI SDK, s", values, comparison: against(values, AI_SDKS, 1) },
    { measure: "The same with nothing changed, s", values: unchanged, comparison: against(unchanged, ["tsc"], 1.3) },
  ];
}

export default {
  title: "A clean build of 500 tools, listed inline",
  measure: async ({ quick }) => [...(await onTypeScript6(quick ? 1 : 5)), ...(await onTypeScript7(quick ? 1 : 7))],
} satisfies Section;
