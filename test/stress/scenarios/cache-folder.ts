/** A cache folder that is full or read-only costs no result and repeats no call. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { Agent, defineTool } from "toolwright";
import { toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { MODEL, report, size, upTo } from "../support.ts";

const NOBODY = 65_534;

async function runWith(cacheDir: string, count: number): Promise<void> {
  let executions = 0;
  const tool = defineTool({
    name: "quote",
    description: "Quotes.",
    cacheResults: true,
    cacheDir,
    cacheScope: ({ deps }) => deps,
    run: (_, { deps }) => ++executions && `quote for ${deps}`,
  });
  const agent = new Agent(MODEL, { tools: [tool] });
  const task = taskOf({ steps: [[[toolCall("quote")]]] });
  for (const user of upTo(count)) assert.equal(await agent.do(task, { deps: `${user}` }), `quote for ${user}`);
  assert.equal(executions, count);
}

const [, script = "", kind = "read-only"] = process.argv;
const count = size(100, 10);
if (kind === "read-only") {
  // No file may grow in that process, so each write fails as it would on a full disk.
  process.stdout.write(execFileSync("sh", ["-c", 'ulimit -f 0 && "$0" "$1" full', process.execPath, script]));
  await runWith("loads-every-module", 1);
}
mkdirSync(kind, { mode: kind === "read-only" ? 0o555 : 0o700 });
// Root could write there anyway.
const isRoot = kind === "read-only" && process.geteuid?.() === 0;
if (isRoot) process.seteuid?.(NOBODY);
await runWith(kind, count);
if (isRoot) process.seteuid?.(0);
assert.deepEqual(readdirSync(kind), []);
report(`${count} runs with a ${kind} cache folder: each call ran once and kept its result`);
