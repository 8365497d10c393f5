/** A worker for the scenarios on Temporal. Each tool appends a line to a file as it starts, which survives a kill. */
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { Agent, defineTool, type Model, type ToolOptions } from "toolwright";
import { compact } from "toolwright/middleware";
import { agentActivities } from "toolwright/temporal";
import { scriptedModel } from "toolwright/testing";
import { z } from "zod";
import { MODEL } from "../support.ts";

const input = z.object({ id: z.string() });

const recording = (name: string, options: ToolOptions) =>
  defineTool({
    name,
    description: "Records its call.",
    input,
    ...options,
    async run({ id }) {
      appendFileSync("calls.log", `${name} ${id}\n`);
      await delay(Math.random() * 500);
      return `${name} ${id}`;
    },
  });

const desk = new Agent(MODEL, {
  tools: [
    recording("find", { readOnly: true }),
    recording("pay", {}),
    recording("refund", { requiresConfirmation: true }),
  ],
});

const read = defineTool({
  name: "read",
  description: "Gives 45 KB.",
  input,
  run({ id }) {
    appendFileSync("steps.log", `${id} ${Date.now()}\n`);
    return `${id} `.padEnd(45_000, "lorem ipsum ");
  },
});

/** Reads the page after the latest one, until it has as many as the run's prompt says. */
const reading: Model = {
  contextWindow: 200_000,
  generate(request) {
    const [last] = request.messages.at(-1)?.content ?? [];
    const done = last?.type === "tool-result" ? Number.parseInt(last.text, 10) : 0;
    const next = { tool: "read", args: { id: `${done + 1}` }, id: `read_${done + 1}` };
    return scriptedModel([done < Number(request.runSystem) ? next : `${done}`]).generate(request);
  },
};
const summarising: Model = {
  generate: (request) => scriptedModel(["Pages were read. ".repeat(200)]).generate(request),
};
const reader = new Agent(reading, { tools: [read], maxSteps: Infinity, use: [compact({ model: summarising })] });

const logger = new DefaultLogger("ERROR");
Runtime.install({ logger, telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } } });
const codePath = "workflow.bundle.js";
if (!existsSync(codePath)) {
  const workflowsPath = createRequire(import.meta.url).resolve("toolwright/temporal/workflow");
  writeFileSync(codePath, (await bundleWorkflowCode({ workflowsPath, logger })).code);
}
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  taskQueue: process.argv[2],
  workflowBundle: { codePath },
  activities: agentActivities({ desk, reader }, { heartbeatTimeout: "10s" }),
});
process.on("disconnect", () => process.exit());
process.send?.("ready");
await worker.run();
process.exit();
