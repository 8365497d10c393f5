/** Sets up and compiles a project for one contender. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { node } from "../measuring/sample.ts";
import { type Contender, orderTools } from "./order-tools.ts";
import { benchFile, packageFile, writeProject } from "./workspace.ts";

const PLUGINS: Partial<Record<Contender, object>> = {
  toolwright: { transform: "toolwright/transformer", transformProgram: true, requireParameterDescriptions: true },
  typia: { transform: "typia/lib/transform" },
};

const PROGRAMS: Record<Contender, string> = {
  toolwright: "toolwright",
  floor: "floor",
  "AI SDK": "ai-sdk",
  toolRunner: "tool-runner",
  typia: "typia",
  "MCP SDK": "mcp-sdk",
};

export const TSPC = packageFile("ts-patch", "bin/tspc.js");
export const TSC_7 = packageFile("typescript-7", "bin/tsc");

/** The packed package's command. */
export function toolwrightCli(): string {
  const folder = benchFile(".cache/node_modules/toolwright");
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin.toolwright);
}

/** A project that compiles src/ to dist/, with the contender's plugin if it has one. */
export function project(contender: Contender, label: string, files: Record<string, string>): string {
  const plugin = PLUGINS[contender];
  const compilerOptions = {
    target: "es2022",
    module: "nodenext",
    strict: true,
    skipLibCheck: true,
    types: [],
    rootDir: "src",
    outDir: "dist",
    plugins: plugin ? [plugin] : [],
  };
  const tsconfig = JSON.stringify({ compilerOptions, include: ["src"] }, null, 2);
  return writeProject(`${contender}-${label}`, { "tsconfig.json": tsconfig, ...files });
}

export const toolsProject = (contender: Contender, count: number): string =>
  project(contender, `tools-${count}`, orderTools(contender, count));

/** The text of a file in the contender's folder under programs/. */
export const programFile = (contender: Contender, name: string): string =>
  readFileSync(benchFile(`programs/${PROGRAMS[contender]}/${name}`), "utf8");

/** Compiles one of the contender's programs beside the files `tools`, and returns the path of the compiled program. */
export function compileProgram(contender: Contender, name: string, tools: Record<string, string>): string {
  const folder = project(contender, name, { ...tools, [`src/${name}.ts`]: programFile(contender, `${name}.ts`) });
  node([TSPC, ...(PLUGINS[contender] ? [] : ["--noCheck"])], folder);
  return join(folder, `dist/${name}.js`);
}

const agents = new Map<string, string>();

/** An agent with `count` order tools, compiled once a run. */
export function orderAgent(contender: Contender, count: number): string {
  const key = `${contender} ${count}`;
  const agent = agents.get(key) ?? compileProgram(contender, "agent", orderTools(contender, count));
  agents.set(key, agent);
  return agent;
}
