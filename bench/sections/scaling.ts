import { medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { SCHEMA, timedBuild } from "../projects/output.ts";
import { project, TSPC, toolsProject, toolwrightCli } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

const FIELD_TYPES = ["string", "number", '"on" | "off"', "string[]", "boolean | null"];

/** 50 tools, each with an input type of its own that has `width` fields. */
function wideProject(width: number): string {
  const field = (_: unknown, index: number): string =>
    `  /** Setting ${index}. */\n  field${index}: ${FIELD_TYPES[index % FIELD_TYPES.length]};`;
  const tool = (_: unknown, id: number): string => `interface Settings${id} {
${Array.from({ length: width }, field).join("\n")}
}
/** Save settings of kind ${id}. @tool */
export const save${id} = (settings: Settings${id}): string => settings.field0;`;
  return project("toolwright", `wide-${width}`, { "src/tools.ts": Array.from({ length: 50 }, tool).join("\n") });
}

export default {
  title: "Build time at ten times the size",
  async measure({ quick }) {
    const shapes = [
      { name: "500 and 5,000 tools", size: 500, make: (count: number) => toolsProject("toolwright", count) },
      { name: "50 tools of 40 and 400 fields", size: 40, make: wideProject },
    ];
    const routes = [
      { name: "TypeScript 6", job: (folder: string) => timedBuild(folder, [TSPC], SCHEMA) },
      {
        name: "TypeScript 7",
        job: (folder: string) => timedBuild(useTypeScript7(folder), [toolwrightCli(), "build"], SCHEMA),
      },
    ];
    const rows: Row[] = [];
    for (const { name, size, make } of shapes) {
      for (const route of routes) {
        const values = await medians(
          { small: route.job(make(size)), large: route.job(make(size * 10)) },
          quick ? 1 : 3,
        );
        const comparison = { ratio: values.large / values.small, against: "small", atMost: 10 };
        rows.push({ measure: `${name}, ${route.name}, s`, values, comparison });
      }
    }
    return rows;
  },
} satisfies Section;
