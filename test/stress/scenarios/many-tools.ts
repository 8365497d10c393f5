/** Ten times the tools, in a build and in a run, cost at most ten times the time and memory. */
import assert from "node:assert/strict";
import { toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { CLI, measure, writeProject } from "../project.ts";
import { MODEL, megabytes, report, size, upTo } from "../support.ts";

const PER_FILE = 50;

const toolSource = (id: number): string => `
interface Line${id} { sku: string; quantity: number; gift${id}?: boolean }
/**
 * Changes an order of shop ${id}.
 * @param order The order's number.
 * @param lines What it should hold.
 * @param speed How to ship it.
 * @tool
 */
function change${id}(order: string, lines: Line${id}[], speed: "slow" | "fast" = "slow"): string {
  return ["${id}", order, lines.length, speed].join();
}`;

function partSource(part: number): string {
  const ids = upTo(PER_FILE).map((place) => part * PER_FILE + place);
  return `import type { Agent } from "toolwright";${ids.map(toolSource).join("")}
export default (agent: Agent): void => agent.addTools([${ids.map((id) => `change${id}`)}]);`;
}

function costsOf(count: number) {
  const parts = upTo(count / PER_FILE);
  const task = taskOf({ steps: [[[toolCall(`change${count - 1}`, { order: "A1", lines: [] })]]] });
  const main = `import { Agent } from "toolwright";
${parts.map((part) => `import part${part} from "./part${part}.js";`).join("\n")}
const agent = new Agent("${MODEL}");
for (const addTo of [${parts.map((part) => `part${part}`)}]) addTo(agent);
console.log(Object.keys(agent.registeredAgentTools).length, await agent.do(${JSON.stringify(task)}));`;
  const files = Object.fromEntries(parts.map((part) => [`part${part}.ts`, partSource(part)]));
  const build = measure(CLI, "build", "-p", writeProject(`tools-${count}`, { ...files, "main.ts": main }));
  assert.equal(build.status, 0, build.output);
  const run = measure(`tools-${count}/dist/main.js`);
  assert.equal(run.output, `${count} ${count - 1},A1,0,slow\n`);
  return { build, run };
}

const count = size(500, 50);
const [few, many] = [costsOf(count), costsOf(count * 10)];
for (const stage of ["build", "run"] as const) {
  const [small, large] = [few[stage], many[stage]].map(
    (it) => `${it.seconds.toFixed(2)} s CPU, ${megabytes(it.bytes)}`,
  );
  report(`${stage}: ${count} tools ${small}; ${count * 10} tools ${large}`);
  for (const cost of ["seconds", "bytes"] as const) assert.ok(many[stage][cost] <= 10 * few[stage][cost], cost);
}
