/** The desk as a user's project, served by the packed `toolwright mcp`. */
import { readFileSync } from "node:fs";
import { CLI, eventually, own, Sandbox } from "../routes/sandbox.ts";

export function mcpProject(peers = ["server", "node"]): Sandbox {
  const project = new Sandbox("7");
  for (const name of peers) project.link(`@modelcontextprotocol/${name}`, own(`@modelcontextprotocol/${name}`));
  project.write("package.json", { type: "module" });
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [] };
  project.write("tsconfig.json", { compilerOptions, include: ["src"] });
  return project;
}

const NOISE = `
// @ts-ignore
import { execFileSync, spawn } from "node:child_process";
console.log("Loading.");
/** Talk. @tool */
export async function chatter(): Promise<string> {
  const node = (globalThis as any).process.execPath;
  const args = ["-e", "process.stdout.write('no end of line')"];
  execFileSync(node, args, { stdio: "inherit" });
  await new Promise((resolve) => spawn(node, args, { stdio: [0, 1, 2] }).on("close", resolve));
  console.log("not JSON");
  (globalThis as any).process.stdout.write("half a line");
  return "Said.";
}
`;

export function deskProject(): Sandbox {
  const project = mcpProject();
  const source = readFileSync(new URL("desk.ts", import.meta.url), "utf8");
  project.write("src/desk.ts", source.replace("../../runtime/index.ts", "toolwright") + NOISE);
  return project;
}

/** Hosts start a server from any folder. */
export const overStdio = (project: Sandbox, file = "src/desk.ts") => ({
  command: process.execPath,
  args: [project.path(CLI), "mcp", project.path(file)],
});

/** The URL of a server that ends with the current test. */
export async function overHttp(project: Sandbox, file = "src/desk.ts") {
  const running = project.start([CLI, "mcp", file, "--port", "0"]);
  await eventually(() => running.output).toMatch(/Serving MCP at \S+\n/);
  return { url: /Serving MCP at (\S+)/.exec(running.output)?.[1] as string, child: running.child };
}
