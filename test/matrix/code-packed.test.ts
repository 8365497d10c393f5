/** Code mode as users get it: the packed package, in processes of its own. */
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { shopProject } from "../code/project.ts";

const TOOLS = `import { appendFileSync } from "node:fs";
import { tool } from "toolwright";
import { codeMode } from "toolwright/code";
import { getOrder, revive, showCard } from "./shop.js";

/**
 * Refund an order.
 * @param id Its id.
 */
function refund(id: string): { refunded: string } {
  appendFileSync("refunds.txt", id);
  return { refunded: id };
}

/** Count the stock. It has no mark, so the build must find it in the list. */
const countStock = (): number => 7;

export const runCode = codeMode([getOrder, revive, showCard, countStock, tool(refund, { requiresConfirmation: true })]);`;

const MAIN = `import { readFileSync, writeFileSync } from "node:fs";
import { Agent } from "toolwright";
import { scriptedModel } from "toolwright/testing";
import { runCode } from "./tools.js";

const [mode, given] = process.argv.slice(2);
const program = { tool: "run_code", args: { code: given }, id: "p" };
const report = ({ messages }: any) => messages.at(-1).content[0].text;
const agent = new Agent(scriptedModel(mode === "approve" ? [report] : [program, report]), { tools: [runCode] });
if (mode === "print") {
  await agent.printDo("Go.", { onPending: () => ({ approve: true }) });
} else {
  const saved = () => JSON.parse(readFileSync("state.json", "utf8"));
  const run = mode === "run" ? await agent.run("Go.") : await agent.resume(saved(), { [given]: { approve: true } });
  if (run.status === "paused") writeFileSync("state.json", JSON.stringify(run.state));
  console.log(run.status === "paused" ? run.pending.map(({ id, args }) => id + " " + args.id).join() : run.output);
}`;

const SERVER = `import { serveMcp } from "toolwright/mcp";
import { runCode } from "./tools.js";
await serveMcp([runCode]);`;

const files = { "src/tools.ts": TOOLS, "src/main.ts": MAIN, "src/server.ts": SERVER };
const project = shopProject(files, ["quickjs-wasi", "sucrase", "@modelcontextprotocol/server"]);

const REFUNDS = `const orders = await Promise.all(["A", "B"].map((id) => tools.getOrder({ id })));
return Promise.all(orders.map(({ id }) => tools.refund({ id })));`;

test("values cross as their types say", async () => {
  const code = `console.log(await tools.getOrder({ id: "A" }), await tools.getOrder({ id: "none" }), await tools.countStock());
    return tools.revive({ at: new Date(0), big: 2n ** 64n, tags: new Set(["a", "b"]) });`;
  expect(await project.succeed(["dist/main.js", "run", code])).toBe(
    '{"id":"A","status":"paid","placed":"1970-01-01T00:00:00.000Z","address":{"street":"Quay Road","zip":"0150"},' +
      '"lines":[]} null 7\nReturned: 1970 18446744073709551617 2',
  );
});

test("a program goes on in another process after each pause", async () => {
  project.remove("refunds.txt");
  expect(await project.succeed(["dist/main.js", "run", REFUNDS])).toBe("p/3 A,p/4 B");
  expect(await project.succeed(["dist/main.js", "approve", "p/4"])).toBe("p/3 A");
  expect(await project.succeed(["dist/main.js", "approve", "p/3"])).toBe('[{"refunded":"A"},{"refunded":"B"}]');
  expect(project.read("refunds.txt")).toBe("BA");
});

test("printDo shows the calls under their program", async () => {
  const output = await project.succeed(["dist/main.js", "print", REFUNDS]);
  expect(output).toMatch(/^\S+ run_code.*^ +\S+ getOrder.*^ +\S+ refund/ms);
});

test("an MCP host runs a program through the one tool, and its user answers the pauses", async () => {
  project.remove("refunds.txt");
  const client = new Client({ name: "host", version: "1" }, { capabilities: { elicitation: {} } });
  const asked: string[] = [];
  client.setRequestHandler("elicitation/create", ({ params }) => {
    asked.push(params.message);
    const keys = Object.keys(params.requestedSchema.properties);
    return { action: "accept", content: Object.fromEntries(keys.map((key) => [key, true])) };
  });
  const server = { command: process.execPath, args: ["dist/server.js"], cwd: project.folder };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools).toMatchObject([{ name: "run_code", description: expect.stringContaining("type Order = {") }]);
  const call = async (code) => (await client.callTool({ name: "run_code", arguments: { code } })).content[0].text;
  expect(await call("return tools.countStock();")).toBe("7");
  expect(await call(REFUNDS)).toBe('[{"refunded":"A"},{"refunded":"B"}]');
  expect(asked.join()).toMatch(/refund.*A.*refund.*B/s);
  expect(project.read("refunds.txt")).toBe("AB");
});

test("it runs from CommonJS", async () => {
  const script = 'require("toolwright/code").codeMode([]).call({ code: "return 6 * 7" }).then(console.log)';
  expect(await project.succeed(["-e", script])).toBe("42");
});

test("a peer that is missing, or too old, is refused at import", async () => {
  const load = () => project.fail(["--input-type=module", "-e", 'import "toolwright/code"']);
  project.remove("node_modules/sucrase");
  expect(await load()).toContain("npm install quickjs-wasi@3 sucrase@3");
  project.write("node_modules/sucrase/package.json", { name: "sucrase", version: "3.20.0" });
  expect(await load()).toContain("Found sucrase 3.20.0.");
});
