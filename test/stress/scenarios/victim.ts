/** `victim resume | cache <name>`: says "go" and sets to work, for `kills` to kill. It exports that work for recovery. */
import { appendFileSync, readFileSync } from "node:fs";
import { Agent, defineTool } from "toolwright";
import { z } from "zod";
import { MODEL } from "../support.ts";

const input = z.object({ key: z.string() });
const pay = { description: "Pays.", input, run: ({ key }: { key: string }) => appendFileSync("ledger", `${key}\n`) };

export const agent = new Agent(MODEL, {
  tools: [defineTool({ name: "refund", requiresConfirmation: true, ...pay }), defineTool({ name: "tip", ...pay })],
});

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
if (job === "cache") for (let index = 0; ; index++) await page.call({ key: `${name}-${index % 1000}` });
