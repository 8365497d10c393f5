import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { connectMcp } from "../../runtime/hosts/mcp/index.ts";
import { CLI } from "../routes/sandbox.ts";
import { byName, namesOf } from "../tools/support.ts";
import { mcpProject, overStdio } from "./served.ts";

const PING = "/** Answer. @tool */\nexport const ping = () => 'pong';\n";

const FORMS = `import { defineTool, tool, ToolKit, type ToolContext } from "toolwright";
${PING}
export const deps = { user: "Ada" };
/** Name the user. @tool */
export default function user(context: ToolContext<{ user: string }>) { return context.deps.user; }
/** Not marked, so not served. */
export function helper() {}
export class Kit extends ToolKit {
  /** Open. */
  @tool open() {}
}
export const kit = new Kit();
class Counter {
  /** Count. */
  next() { return 1; }
}
export const counter = tool(new Counter(), { prefix: "counter_" });
export const plain = new Counter();
export const list = [ping, defineTool({ name: "made", description: "Made.", run: () => 1 })];
export const words = ["a"];
`;

test.each(["module", "commonjs"])("a file's tools are its compiled exports, in a %s package", async (type) => {
  const project = mcpProject();
  project.write("package.json", { type });
  project.write("src/my tools.ts", FORMS);
  await using remote = await connectMcp(overStdio(project, "src/my tools.ts"));
  expect(namesOf(remote.functions()).sort()).toEqual(["counter_next", "made", "open", "ping", "user"]);
  expect(await byName(remote.functions(), "user").call()).toBe("Ada");
});

test("it ends when the client leaves, whatever the file keeps open, and stdout stays clean", async () => {
  const project = mcpProject();
  project.write("src/a.ts", `${PING}console.log("Loaded.");\nsetInterval(() => {}, 1000);`);
  const running = project.start([CLI, "mcp", "src/a.ts"]);
  running.child.stdin.end();
  expect([(await running.closed)[0], running.stdout, running.output]).toEqual([0, "", "Loaded.\n"]);
});

test("each fault is one message that names the fix", async () => {
  const project = mcpProject([]);
  project.write("src/a.ts", PING);
  project.write("src/none.ts", "export function helper() {}");
  project.write("src/bad.ts", "/** @tool */\nexport function bad() {}");
  const failure = (...args: string[]) => project.fail([CLI, "mcp", ...args]);
  expect(await failure()).toContain("Name one file");
  expect(await failure("src/b.ts")).toContain('There is no file "src/b.ts"');
  expect(await failure("src/a.ts", "--port", "eighty")).toContain("--port must be");
  expect(await failure("src/none.ts")).toMatch(/^The file exports no tools\..*\n$/);
  expect(await failure("src/bad.ts")).toMatch(/^src.bad\.ts\(2,17\): error TS\d+: .*\n$/);
  expect(await failure("src/a.ts")).toMatch(/^.*npm install @modelcontextprotocol\/server\n$/);
  expect(await failure("src/a.ts", "--port", "0", "--host", "0.0.0.0")).toContain("Set TOOLWRIGHT_MCP_TOKEN.");
});

test("each part of the SDK is asked for only where it is needed", async () => {
  const project = mcpProject(["server"]);
  const failure = (code: string) => project.fail(["-e", `const mcp = require("toolwright/mcp"); ${code}`]);
  expect(await failure("mcp.serveMcp([], { port: 0 })")).toContain("npm install @modelcontextprotocol/node");
  expect(await failure('mcp.connectMcp({ command: "node" })')).toContain("npm install @modelcontextprotocol/client");
});

test("a server can be bundled into one file", async () => {
  const project = mcpProject(["server"]);
  project.write(
    "server.js",
    `import { defineTool } from "toolwright";
    import { serveMcp } from "toolwright/mcp";
    serveMcp([defineTool({ name: "ping", description: "Answer.", run: () => (console.log("Pinged."), "pong") })]);`,
  );
  const outfile = project.path("bundle.mjs");
  buildSync({ entryPoints: [project.path("server.js")], outfile, bundle: true, platform: "node", format: "esm" });
  project.remove("node_modules");
  await using remote = await connectMcp({ command: process.execPath, args: [outfile] });
  expect(await byName(remote.functions(), "ping").call()).toBe("pong");
});

test("a version of the SDK that cannot be used is refused by name", async () => {
  const project = mcpProject([]);
  project.write("node_modules/@modelcontextprotocol/client/index.js", "exports.Client = class {};");
  project.write("node_modules/ai/package.json", { version: "5.0.0" });
  const failure = (code: string) => project.fail(["-e", code]);
  expect(await failure('require("toolwright/mcp").connectMcp({ command: "node" })')).toContain(
    "@modelcontextprotocol/client@2",
  );
  expect(await failure('require("toolwright/ai-sdk").toAiSdkTools([])')).toContain(
    "needs ai 6 or later, and found 5.0.0",
  );
});
