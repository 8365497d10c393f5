import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { test } from "vitest";
import { addSpeed, dropDescription, MISSING_NOTE, restoreDescription, setMaximum } from "../routes/all-forms.ts";
import { eventually, type Sandbox, TSPC } from "../routes/sandbox.ts";
import { COMPILER_ROUTES, projectFor, ROUTES, type Route } from "./routes.ts";

/** All that the route has written, with the escapes of string literals removed. */
function written(project: Sandbox, { output }: Route) {
  if (!project.has(output)) return "";
  const inDist = () => readdirSync(project.path(output), { recursive: true, encoding: "utf8" });
  const names = output === "dist" ? inDist().flatMap((name) => (name.endsWith(".js") ? `dist/${name}` : [])) : [output];
  return names.map(project.read).join("").replaceAll("\\", "");
}

const BUILD_MODE = (["5.9", "6"] as const).map(
  (version): Route => ({ name: "tspc -b", version, build: [], watch: [TSPC, "-b", "--watch"], output: "dist" }),
);

const CASES = [
  ...[...ROUTES, ...BUILD_MODE].filter(({ watch }) => watch).map((route) => ({ ...route, removeComments: true })),
  ...COMPILER_ROUTES.map((route) => ({ ...route, removeComments: false })),
];

test.for(CASES)("$name on $version, removeComments $removeComments: each save shows", async (route) => {
  const project = await projectFor(route);
  project.configure({ removeComments: route.removeComments });
  const watcher = project.start(route.watch as string[]);
  const shows = (text: string) => eventually(() => written(project, route) + watcher.output).toContain(text);
  await shows('"maximum":5');
  // In build mode the compiler starts to watch only after its first build, and does not say when.
  for (let saves = 0; route.name === "tspc -b" && saves < 30 && !watcher.output.includes("File change"); saves++) {
    setMaximum(project, 5);
    await setTimeout(1000);
  }

  for (const maximum of [6, 7, 8]) {
    setMaximum(project, maximum);
    await shows(`"maximum":${maximum}`);
  }
  addSpeed(project);
  await shows('["slow","fast","warp"]');

  dropDescription(project);
  await eventually(() => watcher.output).toMatch(MISSING_NOTE);
  restoreDescription(project);
  for (const maximum of [10, 11, 12]) setMaximum(project, maximum);
  await shows('"maximum":12');
});

test.for(ROUTES.filter(({ watch, version }) => watch && version === "7"))(
  "$name follows the upgrade of a package whose types a tool uses",
  async (route) => {
    const project = await projectFor(route);
    const install = (version: string, speeds: string) => {
      project.write("node_modules/speeds/package.json", { name: "speeds", version, types: "index.d.ts" });
      project.write("node_modules/speeds/index.d.ts", `export type Speed = ${speeds};`);
      project.write("yarn.lock", `speeds@^1.0.0:\n  version "${version}"\n`);
    };
    install("1.0.0", '"slow" | "fast"');
    project.replace(
      "src/types/order.ts",
      'export type Speed = "slow" | "fast";',
      'import type { Speed } from "speeds";',
    );
    project.start(route.watch as string[]);
    await eventually(() => written(project, route)).toContain('["slow","fast"]');
    install("1.1.0", '"slow" | "fast" | "warp"');
    await eventually(() => written(project, route)).toContain('["slow","fast","warp"]');
  },
);

test.for(ROUTES.filter(({ watch, version }) => watch && version === "7"))(
  "$name follows a file that adds to a tool's type without being imported",
  async (route) => {
    const project = await projectFor(route);
    const addition = (block: string) => project.write("src/addition.ts", `export {};\n${block}`);
    addition(route.name === "vite dev" ? "" : "declare global {}");
    project.start(route.watch as string[]);
    await eventually(() => written(project, route)).toContain('"maximum":5');
    addition('declare module "./types/order.js" { interface Order { /** Wrap it. */ gift?: boolean } }');
    await eventually(() => written(project, route)).toContain('"description":"Wrap it."');
  },
);
