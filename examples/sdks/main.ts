/** The real Stripe and Octokit clients as tools. Both talk to a local stand-in, so no account is needed. */
import { createInterface } from "node:readline";
import { Octokit } from "@octokit/rest";
import Stripe from "stripe";
import { Agent, type Answer, type PendingCall } from "toolwright";
import { scriptedModel } from "toolwright/testing";
import { startStandIns } from "./stand-ins.js";
import { type Deps, supportTools } from "./tools.js";

const { port, close } = await startStandIns();
const stripe = new Stripe("sk_test_dummy", { host: "127.0.0.1", port, protocol: "http" });
const octokit = new Octokit({ auth: "dummy", baseUrl: `http://127.0.0.1:${port}` });

const script = scriptedModel([
  [{ tool: "findCharge", args: { id: "ch_123" } }],
  [{ tool: "refund", args: { charge: "ch_123", amount: 1800, reason: "requested_by_customer" } }],
  [{ tool: "openIssue", args: { title: "Mugs arrive broken", body: "See charge ch_123." } }],
  "That is all I can do for this charge.",
]);
if (!process.env.ANTHROPIC_API_KEY) console.log("ANTHROPIC_API_KEY is not set, so the model's replies are scripted.");
const model = process.env.ANTHROPIC_API_KEY ? "anthropic/claude-sonnet-5-6" : script;

const keyboard = createInterface({ input: process.stdin });
const lines = keyboard[Symbol.asyncIterator]();

async function ask({ tool, args }: PendingCall): Promise<Answer> {
  console.log(`Run ${tool} with ${JSON.stringify(args)}? (y/n)`);
  const { value } = await lines.next();
  return value?.trim() === "y" ? { approve: true } : { deny: "The operator said no." };
}

try {
  const agent = new Agent<Deps>(model, { tools: supportTools(stripe, octokit), onPending: ask });
  const task = "The mug of charge ch_123 arrived broken. Refund it, and open an issue about the packaging.";
  console.log(await agent.do(task, { deps: { repo: "shop" } }));
} finally {
  keyboard.close();
  close();
}
