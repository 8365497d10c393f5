import assert from "node:assert/strict";
import { medians, node, secondsOf } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { orderTools } from "../projects/order-tools.ts";
import { clearCache } from "../projects/output.ts";
import { project, toolwrightCli } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

const MAIN = `import { toolsOf } from "toolwright";
import { tools } from "./tools.js";
console.log(\`\${toolsOf(tools).length} tools\`);`;

const ESBUILD = `import { build } from "esbuild";
import toolwright from "toolwright/esbuild";
const options = { bundle: true, format: "esm", packages: "external", outdir: "dist", plugins: [toolwright()] };
await build({ entryPoints: ["src/main.ts"], ...options });
await import("./dist/main.js");`;

export default {
  title: "The other commands and routes, with an empty cache",
  async measure({ quick }) {
    const commands = {
      "`toolwright check`": [toolwrightCli(), "check"],
      "`toolwright list`": [toolwrightCli(), "list"],
      "`node --import toolwright/register`": ["--import", "toolwright/register", "src/main.ts"],
      "An esbuild build, then a run": ["build.js"],
    };
    const rows: Row[] = [];
    for (const [name, args] of Object.entries(commands)) {
      const job = (count: number, useCompiler = (folder: string) => folder) => {
        const files = { ...orderTools("toolwright", count), "src/main.ts": MAIN, "build.js": ESBUILD };
        const folder = useCompiler(project("toolwright", "commands", files));
        return () => {
          clearCache(folder);
          return secondsOf(() => assert.match(node(args, folder), new RegExp(`\\b${count} tools`)));
        };
      };
      const jobs = {
        "5 tools, on 6": job(5),
        "500, on 6": job(500),
        "5, on 7": job(5, useTypeScript7),
        "500, on 7": job(500, useTypeScript7),
      };
      rows.push({ measure: `${name}, s`, values: await medians(jobs, quick ? 1 : 3) });
    }
    return rows;
  },
} satisfies Section;
