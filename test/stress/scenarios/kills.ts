/** Processes killed during a resume or a cache write. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import type { RunError, RunState } from "toolwright";
import { toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { report, size, Tally, upTo } from "../support.ts";

// The built file, as the cache's key holds the tool's code.
const { agent, page, pageOf, pages }: typeof import("./victim.ts") = await import(`${process.cwd()}/victim.js`);

const moments = fc.sample(fc.nat(100), { seed: 7, numRuns: size(30, 4), unbiased: true });

async function kill(job: string, name: number, wait: () => Promise<unknown>): Promise<void> {
  const child = spawn(process.execPath, ["victim.js", job, `${name}`], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  await Promise.race([once(child.stdout, "data").then(wait), ended]);
  child.kill("SIGKILL");
  assert.ok(!(await ended)[0], "the victim failed by itself");
}

const recoveries = new Tally();

async function recover(state: RunState, answers: Parameters<typeof agent.resume>[1]): Promise<void> {
  try {
    assert.equal((await agent.resume(state, answers)).status, "done");
  } catch (thrown) {
    const error = thrown as RunError;
    recoveries.add(error.code);
    if (/has finished/.test(error.message)) return;
    if (error.code === "already-answered") return recover(state, { a: { error: "The process crashed." } });
    assert.equal(error.code, "already-resumed");
    return recover(error.run.state, {});
  }
}

writeFileSync("ledger", "");
for (const [id, moment] of moments.entries()) {
  const steps = [[[toolCall("refund", { key: `refund ${id}` }, "a")]], [[toolCall("tip", { key: `tip ${id}` })]]];
  const { state } = await agent.run(taskOf({ steps }));
  writeFileSync(`${id}.json`, JSON.stringify(state));
  await kill("resume", id, () => delay(moment ** 2 / 25));
  await recover(state, { a: { approve: true } });
}
const ledger = readFileSync("ledger", "utf8").trim().split("\n");
assert.deepEqual([...new Set(ledger)], ledger);
report(`${moments.length} resumes killed and recovered (${recoveries}): ${ledger.length} side effects, none twice`);

let [read, torn] = [0, 0];
for (const [id, moment] of moments.entries()) {
  await page.call({ key: "makes the folder" });
  // The kill follows a change in the folder, so that it often meets a write.
  const watcher = watch("kill-cache");
  await kill("cache", id, async () => {
    for (const _ of upTo(1 + (moment % 20))) await once(watcher, "change");
  });
  watcher.close();
  const files = readdirSync("kill-cache");
  torn += files.filter((name) => name.includes(".")).length;
  pages.fetched = 0;
  for (const key of upTo(files.length).map((index) => `${id}-${index}`))
    assert.ok((await page.call({ key })) === pageOf(key));
  read += files.length - pages.fetched;
  rmSync("kill-cache", { recursive: true });
}
assert.ok(read > 0, "no entry of a killed process was read");
report(`${moments.length} cache writers killed, ${torn} in mid-write: ${read} entries read back whole, none damaged`);
