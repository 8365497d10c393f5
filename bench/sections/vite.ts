import { against } from "../measuring/report.ts";
import { medians } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import { type Contender, orderTools } from "../projects/order-tools.ts";
import { SCHEMA, timedBuild } from "../projects/output.ts";
import { project } from "../projects/project.ts";
import { packageFile, useTypeScript7 } from "../projects/workspace.ts";

const COMMAND = [packageFile("vite", "bin/vite.js"), "build", "--ssr", "src/tools.ts"];

function viteProject(contender: Contender, plugin?: string): string {
  const config = plugin
    ? `import plugin from "${plugin}";\nexport default { plugins: [plugin()] };`
    : "export default {};";
  return project(contender, "vite", { ...orderTools(contender, 500), "vite.config.js": config });
}

export default {
  title: "A Vite build of 500 tools",
  async measure({ quick }) {
    const { native, ...values } = await medians(
      {
        toolwright: timedBuild(viteProject("toolwright", "toolwright/vite"), COMMAND, SCHEMA),
        native: timedBuild(useTypeScript7(viteProject("toolwright", "toolwright/vite")), COMMAND, SCHEMA),
        typia: timedBuild(viteProject("typia", "@typia/unplugin/vite"), COMMAND, SCHEMA),
        floor: timedBuild(viteProject("floor"), COMMAND, "placeOrder499"),
      },
      quick ? 1 : 5,
    );
    const on7 = { ...values, toolwright: native };
    return [
      { measure: "TypeScript 6, s", values, comparison: against(values, ["typia"], 0.5) },
      { measure: "TypeScript 7 (typia on 6), s", values: on7, comparison: against(on7, ["typia"], 0.5) },
    ];
  },
} satisfies Section;
