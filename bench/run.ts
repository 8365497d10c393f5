/** Runs the benchmark's sections, or those that are named, and prints a Markdown table for each. */
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { combine, formatTable, isMissed } from "./measuring/report.ts";
import type { Row, Section } from "./measuring/section.ts";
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

/** A section is measured several times over, in new processes, as they differ more than the rounds within one do. */
const PASSES = 3;

const options = { quick: { type: "boolean" }, long: { type: "boolean" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const available = readdirSync(new URL("sections", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const unknown = positionals.find((name) => !available.includes(name));
if (unknown) {
  console.error(
    `There is no section "${unknown}". Usage: npm run bench -- [--quick | --long] [${available.join("|")}]...`,
  );
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`);
console.log(`${PEERS.map((name) => `${name} ${versionOf(name)}`).join(", ")}.`);
if (values.quick) console.log("A quick run: one pass, so there is no spread.");

openWorkspace();
const missed: string[] = [];
for (const name of positionals.length > 0 ? positionals : available) {
  const section: Section = (await import(`./sections/${name}.ts`)).default;
  const passes: Row[][] = [];
  const count = values.quick || section.isExact ? 1 : PASSES;
  while (passes.length < count) passes.push(await section.measure({ quick: !values.long }));
  const rows = combine(passes);
  console.log(`\n### ${section.title}\n\n${formatTable(rows)}`);
  missed.push(...rows.filter(isMissed).map((row) => `${name}: ${row.measure}`));
}
console.log(missed.length > 0 ? `\nMissed:\n- ${missed.join("\n- ")}` : "\nEvery target was met.");
