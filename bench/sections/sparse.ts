import { against } from "../measuring/report.ts";
import { medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { type Contender, orderTools } from "../projects/order-tools.ts";
import { SCHEMA, timedBuild } from "../projects/output.ts";
import { project, TSC_7, TSPC, toolwrightCli } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

/** An ordinary module with no tools. The modules' imports form a binary tree. */
function plainModule(id: number): string {
  const parent = id >> 1;
  return `${id > 0 ? `import { total${parent} } from "./plain${parent}.js";` : ""}
/** A line of ledger ${id}. */
export interface Line${id} {
  label: string;
  cents: number;
}

/** Adds up the lines that are not refunds. */
export function total${id}(lines: Line${id}[]): number {
  const charges = lines.filter((line) => line.cents > 0);
  return charges.reduce((sum, line) => sum + line.cents, ${id > 0 ? `total${parent}([])` : 0});
}`;
}

function sparseProject(contender: Contender): string {
  const tools = orderTools(contender, 5);
  const length = 2000 - Object.keys(tools).length;
  const plain = Array.from({ length }, (_, id) => [`src/plain${id}.ts`, plainModule(id)]);
  return project(contender, "sparse", { ...tools, ...Object.fromEntries(plain) });
}

export default {
  title: "A clean build of 2,000 files with five tools",
  async measure({ quick }) {
    const row = async (measure: string, ours: () => number, compiler: string, atMost?: number): Promise<Row> => {
      const floor = timedBuild(sparseProject("floor"), [compiler], "placeOrder4");
      const values = await medians({ toolwright: ours, floor }, quick ? 1 : 7);
      return { measure, values, comparison: against(values, ["floor"], atMost) };
    };
    const native = timedBuild(useTypeScript7(sparseProject("toolwright")), [toolwrightCli(), "build"], SCHEMA);
    return [
      await row("TypeScript 6, `tspc`, s", timedBuild(sparseProject("toolwright"), [TSPC], SCHEMA), TSPC, 1.1),
      await row("TypeScript 7, `toolwright build`, s", native, TSC_7),
    ];
  },
} satisfies Section;
