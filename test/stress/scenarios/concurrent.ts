/** Many runs at once on one Agent: no result or cache entry crosses between them. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { Agent, defineTool, type ToolContext } from "toolwright";
import { toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { assertNothingLeft, MODEL, report, size, upTo } from "../support.ts";

const count = size(1000, 200);
let executions = 0;

async function run(_: object, { deps }: ToolContext<number>): Promise<string> {
  executions++;
  await delay(deps % 17);
  return `user ${deps}`;
}

const cached = { cacheResults: true, cacheScope: ({ deps }: ToolContext<number>) => String(deps) };
const tools = Object.entries({ fresh: {}, memory: cached, disk: { ...cached, cacheDir: "concurrent-cache" } }).map(
  ([name, options]) => defineTool({ name, description: "Names the user.", run, ...options }),
);
const agent = new Agent<number>(MODEL, { tools });
const task = taskOf({ steps: [[tools.map(({ name }) => toolCall(name))]], times: 2 });

async function useDisk(users: number[]): Promise<void> {
  for (const deps of users) assert.equal(await tools.at(-1)?.call({}, { deps }), `user ${deps}`);
}

async function runAtOnce(): Promise<void> {
  // On a slow machine the burst makes the disk too late to be used, so some entries are there before it.
  await useDisk(upTo(count / 10));
  executions = 0;
  const runs = await Promise.all(upTo(count).map((deps) => agent.run(task, { deps })));
  for (const [user, { output, toolCalls }] of runs.entries()) {
    const results = [...toolCalls.map(({ result }) => result), ...String(output).split("\n")];
    assert.deepEqual(results, Array(9).fill(`user ${user}`));
  }
  const hits = runs.flatMap(({ toolCalls }) => toolCalls).filter(({ attempts }) => attempts === 0).length;
  assert.ok(hits >= count, "the cache was hardly used");
  assert.equal(executions + hits, count * 6);
  report(`${count} runs at once, ${executions} executions and ${hits} cache hits: each result was its own user's`);
  await assertNothingLeft();
  execFileSync(process.execPath, [...process.argv.slice(1), "read"], { stdio: "inherit" });
}

async function readBack(): Promise<void> {
  await useDisk(upTo(count));
  assert.ok(executions < count, "nothing was cached on disk");
  report(`another process read ${count - executions} entries back from disk, each its own user's`);
}

await (process.argv.includes("read") ? readBack() : runAtOnce());
