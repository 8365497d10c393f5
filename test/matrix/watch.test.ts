import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { addSpeed, dropDescription, MISSING_NOTE, restoreDescription, setMaximum } from "../routes/all-forms.ts";
import { eventually, type Sandbox, TSPC } from "../routes/sandbox.ts";
import { COMPILER_ROUTES, projectFor, ROUTES, type Route, reportBy } from "./routes.ts";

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
  ...COMPILER_ROUTES.filter(({ version }) => version !== "5.9").map((route) => ({ ...route, removeComments: false })),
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
  // It also takes a save during a build to be older than that build's output.
  const isIdle = () => route.name !== "tspc -b" || /Watching for file changes\.\s*$/.test(watcher.output);

  for (const maximum of [6, 7, 8]) {
    await eventually(isIdle).toBe(true);
    setMaximum(project, maximum);
    await shows(`"maximum":${maximum}`);
  }
  await eventually(isIdle).toBe(true);
  addSpeed(project);
  await shows('["slow","fast","warp"]');

  dropDescription(project);
  await eventually(() => watcher.output).toMatch(MISSING_NOTE);
  restoreDescription(project);
  for (const maximum of [10, 11, 12]) setMaximum(project, maximum);
  await shows('"maximum":12');
});

const WATCHERS = ROUTES.filter(
  ({ name, watch, version }) => watch && (version === "7" || (version === "6" && name === "toolwright build")),
);

test.for(WATCHERS)(
  "$name on $version follows JSON, generated types, an upgrade and a global addition",
  async (route) => {
    const project = await projectFor(route);
    const install = (version: string, speeds: string) => {
      project.write("node_modules/speeds/package.json", { name: "speeds", version, types: "index.d.ts" });
      project.write("node_modules/speeds/index.d.ts", `export type Speed = ${speeds};`);
      project.write("yarn.lock", `speeds@^1.0.0:\n  version "${version}"\n`);
    };
    const generate = (role: string) => {
      project.remove("node_modules/.prisma");
      project.write("node_modules/.prisma/client/index.d.ts", `export type Role = "user" | "${role}";`);
    };
    const addition = (block: string) => project.write("src/addition.ts", `export {};\n${block}`);
    install("1.0.0", '"slow" | "fast"');
    generate("admin");
    addition(route.name === "vite dev" ? "" : "declare global {}");
    project.write("node_modules/@prisma/client/package.json", { name: "@prisma/client", version: "6.0.0" });
    project.write("node_modules/@prisma/client/index.d.ts", 'export * from ".prisma/client";');
    project.write("src/zones.json", { east: 1, west: 2 });
    project.configure({ resolveJsonModule: true });
    project.replace(
      "src/types/order.ts",
      'export type Speed = "slow" | "fast";\n\nexport interface Order {',
      `import type { Role } from "@prisma/client";
    import type { Speed } from "speeds";
    import type zones from "../zones.json";
    export interface Order {
      /** Where. */ zone?: keyof typeof zones;
      /** Who. */ role?: Role;`,
    );
    const watcher = project.start(route.watch as string[]);
    const shows = (text: string) => eventually(() => written(project, route) + watcher.output).toContain(text);
    await shows('["east","west"]');

    project.write("src/zones.json", { east: 1, polar: 2 });
    await shows('["east","polar"]');
    generate("owner");
    await shows('["user","owner"]');
    install("1.1.0", '"slow" | "fast" | "warp"');
    await shows('["slow","fast","warp"]');
    addition('declare module "./types/order.js" { interface Order { /** Wrap it. */ gift?: boolean } }');
    await shows('"description":"Wrap it."');

    if (!route.name.startsWith("webpack")) return;
    await watcher.stop();
    await reportBy(project, route);
    generate("guest");
    expect(await reportBy(project, route)).toContain('["user","guest"]');
  },
);
