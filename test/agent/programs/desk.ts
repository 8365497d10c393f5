/** `desk <scene>`: `printDo` on a scripted model. Build it and run it in a terminal to try the questions. */
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { Agent, defineTool, type ToolwrightError } from "../../../runtime/index.ts";
import { type ScriptedTurn, scriptedModel } from "../../../runtime/testing/index.ts";

const CODES = "\x1b[31mred\x1b[0m \x1b]0;title\x07 \x1b[2J\x9b2J over\rwrite \u202eback";

const tools = [
  defineTool({
    name: "lookUp",
    description: "Finds an order.",
    input: z.object({ order: z.string() }),
    async *run({ order }) {
      yield `Searching for ${order}`;
      await delay(20);
      return { order, cents: 1800 };
    },
  }),
  defineTool({ name: "audit", description: "Fails.", run: () => Promise.reject(new Error(`No database ${CODES}`)) }),
  defineTool({ name: "receipt", description: "Prints.", showResult: true, run: () => `Receipt\n${CODES}` }),
  defineTool({ name: "close", description: "Ends.", stopAfterToolCall: true, run: () => "Ticket closed." }),
  defineTool({
    name: "refund",
    description: "Refunds.",
    input: z.object({ order: z.string() }),
    requiresConfirmation: true,
    run: ({ order }) => `Refunded ${order}`,
  }),
  defineTool({
    name: "ship",
    description: "Ships.",
    input: z.object({
      boxes: z.int().min(1).describe("How many"),
      express: z.boolean(),
      zip: z.string().refine((zip) => zip !== "0000", "No such zip"),
    }),
    requiresUserInput: true,
    run: (args) => args,
  }),
];

const lookUp = (order: string) => ({ tool: "lookUp", args: { order } });
const scenes: Record<string, ScriptedTurn[]> = {
  plain: [["Let me look.", lookUp("A1")], { content: "It cost $18.", usage: { inputTokens: 1200, outputTokens: 30 } }],
  codes: [[CODES, lookUp(CODES), { tool: "audit" }, { tool: "receipt" }, { tool: CODES }], { tool: "close" }],
  ask: [[lookUp("A1"), { tool: "refund", args: { order: "A1\u200b" } }, { tool: "ship" }], "All done."],
};

// Lets a test stand in for a terminal.
if (process.env.AS_TERMINAL) process.stdin.isTTY = process.stdout.isTTY = true;

await new Agent(scriptedModel(scenes[process.argv[2] ?? ""] ?? []), { tools })
  .printDo("Help")
  .catch((error: ToolwrightError) => console.error(`Failed: ${error.code}`));
