/** `victim resume | desk | cache <name>`: says "go" and sets to work, to be killed. It exports that work for recovery. */
import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { Agent, defineTool } from "toolwright";
import { z } from "zod";
import { MODEL } from "../support.ts";

const input = z.object({ key: z.string() });
const pay = { description: "Pays.", input, run: ({ key }: { key: string }) => appendFileSync("ledger", `${key}\n`) };

export const agent = new Agent(MODEL, {
  tools: [defineTool({ name: "refund", requiresConfirmation: true, ...pay }), defineTool({ name: "tip", ...pay })],
});

/** An Agent with a sub-agent. Each `version` is a deploy that changes the refund. */
export function desk(version: number): Agent {
  const refund = defineTool({
    ...pay,
    name: "refund",
    description: `Refunds, version ${version}.`,
    input: input.extend({ edited: z.boolean().optional() }),
    requiresConfirmation: true,
  });
  const clerk = new Agent(MODEL, { name: "clerk", tools: [refund, defineTool({ name: "tip", ...pay })] });
  return new Agent(MODEL, { tools: [refund, clerk.asTool({ description: "Refunds and tips." })] });
}

export const pageOf = (key: string): string => `${key};`.repeat(200_000);

export const pages = { fetched: 0 };

export const page = defineTool({
  name: "page",
  description: "Fetches a page.",
  input,
  cacheResults: true,
  cacheDir: "kill-cache",
  cacheScope: "all",
  run({ key }) {
    pages.fetched++;
    return pageOf(key);
  },
});

const [job, name] = process.argv.slice(2);
if (job) console.log("go");
if (job === "resume") await agent.resume(JSON.parse(readFileSync(`${name}.json`, "utf8")), { a: { approve: true } });
if (job === "desk") {
  const [state, answers] = JSON.parse(readFileSync(`${name}.json`, "utf8"));
  await desk(1)
    .resume(state, answers)
    .catch((error) => assert.equal(error.code, "already-answered"));
}
if (job === "cache") for (let index = 0; ; index++) await page.call({ key: `${name}-${index % 1000}` });
