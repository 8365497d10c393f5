/** Runs one task on both integrations in turn, each with a worker of its own, and prints the samples as JSON. */
import { createRequire } from "node:module";
import { AiSdkPlugin } from "@temporalio/ai-sdk";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { Agent, defineTool } from "toolwright";
import { agentActivities, startAgent } from "toolwright/temporal";
import { z } from "zod";

const [address, ...numbers] = process.argv.slice(2);
const [steps, resultChars, rounds] = numbers.map(Number);
const { resolve } = createRequire(import.meta.url);
const TASK = "Read every page.";

const readPage = async ({ page }) => `Page ${page}: `.padEnd(resultChars, "lorem ipsum ");

/** Both models answer at once, so all the time is the integration's and Temporal's. */
const pagesIn = (messages) => messages.filter(({ role }) => role === "tool").length;

const ourModel = {
  async generate({ messages }) {
    const page = pagesIn(messages);
    if (page === steps) return { stop: "end", content: [{ type: "text", text: `${page}` }] };
    return { stop: "tool-calls", content: [{ type: "tool-call", id: `c${page}`, tool: "readPage", input: { page } }] };
  },
};

const peerModel = {
  async doGenerate({ prompt }) {
    const page = pagesIn(prompt);
    const call = { type: "tool-call", toolCallId: `c${page}`, toolName: "readPage", input: JSON.stringify({ page }) };
    return {
      content: [page === steps ? { type: "text", text: `${page}` } : call],
      finishReason: { unified: page === steps ? "stop" : "tool-calls" },
      usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } },
      warnings: [],
    };
  },
};

Runtime.install({ logger: new DefaultLogger("ERROR") });
const connection = await NativeConnection.connect({ address });
const client = new Client({ connection: await Connection.connect({ address }) });
const [ourQueue, peerQueue] = [crypto.randomUUID(), crypto.randomUUID()];

const input = z.object({ page: z.number() });
const tools = [defineTool({ name: "readPage", description: "Read a page.", input, run: readPage })];
const ourWorker = await Worker.create({
  connection,
  taskQueue: ourQueue,
  workflowsPath: resolve("toolwright/temporal/workflow"),
  activities: agentActivities({ reader: new Agent(ourModel, { tools, maxSteps: 1000 }) }),
});
const peerWorker = await Worker.create({
  connection,
  taskQueue: peerQueue,
  workflowsPath: resolve("./workflows.js"),
  // The peer's bundle has an `import()`, and webpack's chunk loader cannot run in the sandbox.
  bundlerOptions: { webpackConfigHook: (config) => ({ ...config, output: { ...config.output, asyncChunks: false } }) },
  activities: { readPage },
  plugins: [new AiSdkPlugin({ modelProvider: { languageModel: () => peerModel } })],
});

const starters = {
  toolwright: (id) => startAgent(client, "reader", TASK, { id, taskQueue: ourQueue }),
  peer: (workflowId) => client.workflow.start("peerAgent", { workflowId, taskQueue: peerQueue, args: [TASK] }),
};

async function sample(start) {
  const id = crypto.randomUUID();
  const began = performance.now();
  const answer = await (await start(id)).result();
  const stepMs = (performance.now() - began) / steps;
  const { historySize, raw } = await client.workflow.getHandle(id).describe();
  const { firstRunId, execution } = raw.workflowExecutionInfo;
  if (answer !== `${steps}`) throw new Error(`A run read ${answer} of ${steps} pages.`);
  if (firstRunId !== execution.runId) throw new Error("A run continued as new, so this is not all of its history.");
  return { stepMs, historyBytes: historySize };
}

/** A first round warms both workers, and is not kept. */
async function measure() {
  const samples = { toolwright: [], peer: [] };
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? ["toolwright", "peer"] : ["peer", "toolwright"]) {
      const taken = await sample(starters[name]);
      if (round > 0) samples[name].push(taken);
    }
  }
  return samples;
}

console.log(JSON.stringify(await ourWorker.runUntil(() => peerWorker.runUntil(measure))));
await Promise.all([connection.close(), client.connection.close()]);
