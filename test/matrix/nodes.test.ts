/** What depends on the version of Node: the quick start, and the hooks behind `toolwright/register`. */
import { describe, expect, test } from "vitest";
import { setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { CLI, eventually, own, Sandbox, tarball, type Version } from "../routes/sandbox.ts";
import { NODES } from "./nodes.ts";
import { expectedReport, register } from "./routes.ts";

/** One of each way in which hooks run: on their own thread before and after it lost `require`, and on the main one. */
const STANDS_FOR_OTHERS = /^(20\.(?!19)|22\.17|22\.22|26\.10)/;

/** The guard leans on the names of Node's own classes. */
const LEFT_RUNNING = `import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { defineTool } from "toolwright";

/** Refund. @tool({ requiresConfirmation: true }) */
const refund = () => "Refunded.";
const attempt = () => Promise.resolve().then(refund).catch((error) => error.code);

const server = createServer(async (_, response) => response.end(await attempt()));
let left: Promise<unknown>[] = [];
function run() {
  server.listen(0, "127.0.0.1");
  left = [
    sleep(5).then(attempt),
    new Promise((resolve) => setTimeout(() => resolve(attempt()), 5)),
    new Promise((resolve) => setInterval(() => resolve(attempt()), 5)),
    once(server, "listening").then(async () => (await fetch("http://127.0.0.1:" + Object(server.address()).port)).text()),
  ];
}
await defineTool({ name: "start", description: "Start.", run }).call();
console.log(...(await Promise.all(left)));
process.exit();
`;

describe.for(NODES)("Node $name", ({ name, path }) => {
  const testOnSome = test.runIf(STANDS_FOR_OTHERS.test(name) || NODES.length === 1);

  function projectOn(version?: Version, ...fixtures: string[]) {
    const project = new Sandbox(version, ...fixtures);
    project.node = path;
    return project;
  }

  test("runs the README's three commands", async () => {
    const project = projectOn();
    await project.succeed(["install", "--prefer-offline", "--no-audit", "--no-fund", tarball(), "typescript"], "npm");
    await project.succeed(["--no", "toolwright", "init"], "npx");
    expect(await project.succeed(["start"], "npm")).toContain("= 299");
  });

  test.for(["6", "7"] as const)("runs ES modules, CommonJS and a mix of them, on TypeScript %s", async (version) => {
    const project = projectOn(version, "all-forms", "mixed-modules");
    project.write("node_modules/modern/package.json", { type: "module", exports: "./index.js" });
    project.write("node_modules/modern/index.js", "export const answer = 42;");
    project.write("node_modules/classic/index.js", 'exports.has = [typeof require.cache, require("modern").answer];');
    const expected = await expectedReport();
    expect(await project.succeed(register("src/start.mts"))).toBe(`object,42\n${expected}`);

    project.write("package.json", { name: "all-forms" });
    expect(await project.succeed(register("src/start.cts"))).toBe(`north 42 object true\n${expected}`);
    expect(await project.succeed(register("src/start.mts"))).toBe(`object,42\n${expected}`);
    expect(await project.fail(register("src/crash.ts"))).toMatch(THROW_SITE);
  });

  test("guards what a call leaves running, and lets go of its server and its interval", async () => {
    const project = projectOn("7", "all-forms");
    project.write("src/left-running.ts", LEFT_RUNNING);
    expect(await project.succeed(register("src/left-running.ts"))).toBe("lost-pause lost-pause Refunded. Refunded.");
  });

  testOnSome("toolwright mcp serves a file's tools", async () => {
    const project = projectOn("7", "all-forms");
    project.link("@modelcontextprotocol", own("@modelcontextprotocol"));
    project.write("src/served.ts", 'export { ship } from "./tools.js";');
    const server = project.start([CLI, "mcp", "src/served.ts"]);
    const send = (message: object) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const clientInfo = { name: "test", version: "1" };
    send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
    await eventually(() => server.output).toContain("serverInfo");
    send({ id: 2, method: "tools/call", params: { name: "ship", arguments: { order: { boxes: 2, speed: "slow" } } } });
    await eventually(() => server.output).toContain("2 slow none");
  });

  testOnSome("--watch runs again when a file of types changes, also after a failure", async () => {
    const project = projectOn("7", "all-forms");
    project.replace("src/types/order.ts", "@maximum", "@maxLength");
    const watcher = project.start(["--watch", ...register("src/main.ts")]);
    await eventually(() => watcher.output).toContain("Failed running");
    project.replace("src/types/order.ts", "@maxLength", "@maximum");
    await eventually(() => watcher.output).toContain('"maximum":5');
    setMaximum(project, 9);
    await eventually(() => watcher.output).toContain('"maximum":9');
  });

  testOnSome("runs the tests of node --test, and a worker", async () => {
    const project = projectOn("7", "all-forms");
    project.write("src/tools.test.ts", 'import { Worker } from "node:worker_threads";\nnew Worker("./src/main.ts");');
    expect(await project.succeed(["--test", ...register("src/tools.test.ts")])).toContain("Which wing.");
  });
});
