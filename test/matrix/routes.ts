/** Every way to build fixtures/projects/all-forms, as the arguments that Node is given. */
import { cpSync, realpathSync } from "node:fs";
import { CLI, extra, own, Sandbox, TSPC, type Version } from "../routes/sandbox.ts";

export interface Route {
  name: string;
  version: Version;
  build: string[];
  watch?: string[];
  /** Where the tools end up: in compiled files, or already run, with their report in a file or on standard output. */
  output: "dist" | "report.json" | "stdout";
  prepare?(project: Sandbox): Promise<void>;
}

export const register = (file: string) => ["--import", "toolwright/register", file];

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

export const ROUTES = [
  ...COMPILER_ROUTES,
  ...on(["5.9", "6"], { name: "patched tsc", build: [TSC], output: "dist", prepare: patchCopy }),
  ...on(
    ["6", "7"],
    watching("vite build", [VITE, "build"]),
    watching("vite dev", ["vite-dev.mjs"], "report.json"),
    { ...watching("vitest", [VITEST], "report.json"), build: [VITEST, "run"] },
    watching("rollup", ["node_modules/rollup/dist/bin/rollup", "-c"]),
    watching("esbuild", ["esbuild.mjs"]),
    watching("webpack", ["webpack.cjs"]),
    watching("webpack with the loader", ["webpack.cjs", "--loader"]),
  ),
  ...on(["5.9", "6", "7"], { name: "register", build: register("src/main.ts"), output: "stdout" }),
];

export function bundlerProject(version: Version) {
  const project = new Sandbox(version, "all-forms", "bundlers");
  for (const name of ["vite", "vitest", "rollup", "rollup-plugin-esbuild", "esbuild"]) project.link(name, own(name));
  for (const name of ["webpack", "esbuild-loader"]) project.link(name, extra(name));
  return project;
}

export async function projectFor({ version, prepare }: Route) {
  const project = bundlerProject(version);
  await prepare?.(project);
  return project;
}

/** Builds, and gives what the project's tools then say of themselves. */
export async function reportBy(project: Sandbox, { build, output }: Pick<Route, "build" | "output">) {
  const printed = await project.succeed(build);
  if (output === "stdout") return printed;
  return output === "dist" ? project.succeed(["dist/main.js"]) : project.read(output);
}

let reference: Promise<string> | undefined;

/** The bytes that every route must give. */
export function expectedReport() {
  reference ??= reportBy(new Sandbox("7", "all-forms"), { build: [CLI, "build"], output: "dist" });
  return reference;
}
