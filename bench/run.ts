/** Runs the benchmark's sections, or those that are named, and prints a Markdown table for each. */
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { formatTable, isMissed } from "./measuring/report.ts";
import type { Section } from "./measuring/section.ts";
import { openWorkspace, versionOf } from "./projects/workspace.ts";

const PEERS = [
  "ai",
  "@ai-sdk/anthropic",
  "@anthropic-ai/sdk",
  "zod",
  "typia",
  "typescript",
  "typescript-7",
  "vite",
  "@modelcontextprotocol/server",
];

const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const available = readdirSync(new URL("sections", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const unknown = positionals.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no section "${unknown}". Usage: npm run bench -- [--quick] [${available.join("|")}]...`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`);
console.log(`${PEERS.map((name) => `${name} ${versionOf(name)}`).join(", ")}.`);
if (values.quick) console.log("A quick run: few rounds, so the timings are rough.");

openWorkspace();
const missed: string[] = [];
for (const name of positionals.length > 0 ? positionals : available) {
  const section: Section = (await import(`./sections/${name}.ts`)).default;
  const rows = await section.measure({ quick: values.quick ?? false });
  console.log(`\n### ${section.title}\n\n${formatTable(rows)}`);
  missed.push(...rows.filter(isMissed).map((row) => `${name}: ${row.measure}`));
}
console.log(missed.length > 0 ? `\nMissed:\n- ${missed.join("\n- ")}` : "\nEvery target was met.");
