/** Projects that the packed command line builds, and what a process costs. */
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

export const CLI = "node_modules/toolwright/dist/cli.js";

/** Writes a project, and returns the path of its tsconfig. */
export function writeProject(folder: string, files: Record<string, string>): string {
  const compilerOptions = { module: "nodenext", target: "es2023", strict: true, skipLibCheck: true, types: ["node"] };
  const tsconfig = JSON.stringify({ compilerOptions: { ...compilerOptions, rootDir: ".", outDir: "dist" } });
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ ...files, "tsconfig.json": tsconfig })) {
    writeFileSync(`${folder}/${name}`, text);
  }
  return `${folder}/tsconfig.json`;
}

const PROBE = 'process.on("exit", () => console.log("\\nUSAGE", JSON.stringify(process.resourceUsage())))';

/** Runs Node. Processor time is measured, as it varies less with the machine's other work. */
export function measure(...args: string[]) {
  const flags = ["--import", `data:text/javascript,${encodeURIComponent(PROBE)}`];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, ...args], { encoding: "utf8" });
  const [output, usage = "{}"] = stdout.split("\nUSAGE");
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { status, output: output + stderr, seconds: (userCPUTime + systemCPUTime) / 1e6, bytes: maxRSS * 1024 };
}
