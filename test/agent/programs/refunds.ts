/** `refunds pause | resume | stream | crash | stall | close <folder>`: each step of an approval, in a process of its own. */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, type Claims, defineTool, type ToolwrightError } from "../../../runtime/index.ts";

const [step, folder] = process.argv.slice(2);

const refund = defineTool({
  name: "refund",
  description: "Refunds the order.",
  requiresConfirmation: true,
  async run() {
    appendFileSync(`${folder}/ledger`, "refund\n");
    if (step === "crash") process.kill(process.pid, "SIGKILL");
    while (step === "stall" && !existsSync(`${folder}/go-on`)) await sleep(10);
  },
});

const url = process.env.REDIS_URL;
const redis = url ? await (await import("@keyv/redis")).createClient({ url }).connect() : undefined;
const claims: Claims | undefined = redis && {
  claim: async (key) => (await redis.set(key, "1", { NX: true })) === "OK",
};
const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [refund], claims });

async function act(): Promise<unknown> {
  if (step === "pause") return writeFileSync(`${folder}/state`, JSON.stringify((await agent.run("Refund it")).state));
  const state = JSON.parse(readFileSync(`${folder}/state`, "utf8"));
  console.log("ready");
  await text(process.stdin);
  const answers = { a: step === "close" ? { result: "It went through." } : ({ approve: true } as const) };
  if (step !== "stream") return (await agent.resume(state, answers)).output;
  for await (const event of agent.resumeStream(state, answers)) if (event.type === "end") return event.run.output;
}

console.log(await act().catch((error: ToolwrightError) => error.code ?? error));
await redis?.close();
