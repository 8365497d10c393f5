/** Every way to build fixtures/projects/all-forms, as the arguments that Node or Bun is given. */
import { cpSync, existsSync, readdirSync, realpathSync } from "node:fs";
import { CLI, extra, own, Sandbox, starter, TSPC, type Version } from "../routes/sandbox.ts";

export interface Route {
  name: string;
  version: Version;
  build: string[];
  watch?: string[];
  /** Where the tools end up: in compiled files, or already run, with their report in a file or on standard output. */
  output: "dist" | "report.json" | "stdout";
  /** What runs it, where that is not Node. */
  program?: string;
  prepare?(project: Sandbox): Promise<void>;
}

export const register = (file: string) => ["--import", "toolwright/register", file];

/** The makers' install scripts only copy these binaries, and are not run. */
export function binary(scope: string, path: string) {
  const candidates = readdirSync(extra(scope)).map((name) => extra(`${scope}/${name}/${path}`));
  return candidates.find(existsSync) as string;
}

export const BUN = binary("@oven", "bin/bun");

export const JEST = starter("jest/bin/jest.js");
export const TSDOWN = starter("tsdown/dist/run.mjs");

const VITE = "node_modules/vite/bin/vite.js";
const VITEST = "node_modules/vitest/vitest.mjs";
export const TSC = "node_modules/typescript/bin/tsc";

const watching = (name: string, build: string[], output: Route["output"] = "dist") => ({
  name,
  build,
  watch: [...build, "--watch"],
  output,
});

/** `ts-patch install` rewrites the compiler's files, so it is given a copy of its own. */
async function patchCopy(project: Sandbox) {
  const installed = realpathSync(project.path("node_modules/typescript"));
  project.remove("node_modules/typescript");
  cpSync(installed, project.path("node_modules/typescript"), { recursive: true });
  await project.succeed([
    "node_modules/ts-patch/bin/ts-patch.js",
    "install",
    "--dir",
    project.path("node_modules/typescript"),
  ]);
}

const on = (versions: Version[], ...routes: Omit<Route, "version">[]): Route[] =>
  routes.flatMap((route) => versions.map((version) => ({ ...route, version })));

export const COMPILER_ROUTES = [
  ...on(["5.9", "6"], watching("tspc", [TSPC])),
  ...on(["5.9", "6", "7"], watching("toolwright build", [CLI, "build"])),
];

const esbuild = watching("esbuild", ["esbuild.mjs"]);

const jest = (follower: string): Omit<Route, "version"> => ({
  name: `jest with ${follower}`,
  build: [JEST, "--selectProjects", follower],
  output: "report.json",
});

const bun: Omit<Route, "version"> = {
  name: "bun",
  program: BUN,
  build: ["--no-install", "--preload", "toolwright/bun", "src/main.ts"],
  output: "stdout",
};

/** Every route that is handed one file at a time shares one step, so a few of them stand for all on TypeScript 6. */
export const ROUTES = [
  ...COMPILER_ROUTES,
  ...on(["6"], { name: "patched tsc", build: [TSC], output: "dist", prepare: patchCopy }),
  ...on(["5.9", "6", "7"], { name: "register", build: register("src/main.ts"), output: "stdout" }),
  ...on(["6"], esbuild, bun, jest("ts-jest")),
  ...on(
    ["7"],
    watching("vite build", [VITE, "build"]),
    watching("vite dev", ["vite-dev.mjs"], "report.json"),
    { ...watching("vitest", [VITEST], "report.json"), build: [VITEST, "run"] },
    watching("rollup", ["node_modules/rollup/dist/bin/rollup", "-c"]),
    watching("rolldown", [starter("rolldown/bin/cli.mjs"), "-c"]),
    watching("tsdown", [TSDOWN]),
    { name: "tsup", build: [starter("tsup/dist/cli-default.js")], output: "dist" },
    esbuild,
    watching("webpack", ["webpack.cjs"]),
    watching("webpack with the loader", ["webpack.cjs", "--loader"]),
    jest("alone"),
    jest("swc"),
    jest("babel"),
    bun,
    { name: "Bun.build", program: BUN, build: ["--no-install", "bun-build.mjs"], output: "dist" },
  ),
];

/** One of each route, on the quickest compiler that it has. */
export const EACH_ROUTE = [...new Map(ROUTES.map((route) => [route.name, route])).values()].filter(
  ({ prepare }) => !prepare,
);

export function bundlerProject(version: Version, fixture = "all-forms") {
  const project = new Sandbox(version, fixture, "bundlers");
  for (const name of ["vite", "vitest", "rollup", "rollup-plugin-esbuild", "esbuild"]) project.link(name, own(name));
  for (const name of ["webpack", "esbuild-loader"]) project.link(name, extra(name));
  for (const name of ["ts-jest", "@swc", "@babel"]) project.link(name, starter(name));
  return project;
}

export async function projectFor({ version, prepare }: Route) {
  const project = bundlerProject(version);
  await prepare?.(project);
  return project;
}

/** Builds, and gives what the project's tools then say of themselves. */
export async function reportBy(
  project: Sandbox,
  { build, output, program }: Pick<Route, "build" | "output" | "program">,
) {
  const printed = await project.succeed(build, program);
  if (output === "stdout") return printed;
  return output === "dist" ? project.succeed(["dist/main.js"]) : project.read(output);
}

let reference: Promise<string> | undefined;

/** The bytes that every route must give. */
export function expectedReport() {
  reference ??= reportBy(new Sandbox("7", "all-forms"), { build: [CLI, "build"], output: "dist" });
  return reference;
}
