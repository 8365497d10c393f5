/** Approval runs in their thousands leave nothing behind, and those that are killed repeat nothing. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { Agent, type Answer, defineTool, type Model, type Run, type RunError } from "toolwright";
import { toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { liveHeap, megabytes, report, size, Tally, upTo } from "../support.ts";

const { desk }: typeof import("./victim.ts") = await import(`${process.cwd()}/victim.js`);

const APPROVE = { approve: true } as const;

const model: Model = {
  generate: async ({ messages }) =>
    messages.length > 1
      ? { content: [{ type: "text", text: "Done." }], stop: "end" }
      : { content: [{ type: "tool-call", id: "a", tool: "pay", input: {} }], stop: "tool-calls" },
};
const pay = defineTool({ name: "pay", description: "Pays.", requiresConfirmation: true, run: () => "Paid." });
const agent = new Agent(model, { tools: [pay], onStep: (step) => void JSON.stringify(step) });

async function finishRuns(count: number): Promise<number> {
  const finishOne = async () => {
    const { state } = await agent.run("Pay.");
    assert.equal((await agent.resume(state, { a: APPROVE })).status, "done");
  };
  for (const _ of upTo(count / 20)) await Promise.all(upTo(20).map(finishOne));
  return liveHeap();
}

const stateHome = process.env.XDG_STATE_HOME;
const home = resolve(mkdtempSync("claims-"));
writeFileSync(`${home}/file`, "");
for (const [place, folder] of [
  ["files", home],
  ["memory", `${home}/file`],
]) {
  process.env.XDG_STATE_HOME = folder;
  const count = size(10_000, 400);
  const [before, after] = [await finishRuns(size(1000, 200)), await finishRuns(count)];
  const files = readdirSync(`${home}/toolwright/claims`).length;
  report(
    `${count} approval runs with claims in ${place}: ${files} files, heap ${megabytes(before)} to ${megabytes(after)}`,
  );
  assert.ok(files === 0 && after - before < 1e6);
}
process.env.XDG_STATE_HOME = stateHome;

const trial = fc.record({
  moment: fc.nat(100),
  recovery: fc.constantFrom("approve", "edit", "deploy", "cancel", "history"),
});
const recoveries = new Tally();
const answerAll = ({ pending }: Pick<Run, "pending">, answer: (args: object) => Answer) =>
  Object.fromEntries(pending.map(({ id, args }) => [id, answer(args)]));

/** Goes on to the end as an operator would. It approves what it can, and closes what a crashed process took. */
async function recover(from: Pick<Run, "pending" | "state">, version: number, isEdited: boolean): Promise<unknown> {
  const approve = (args: object): Answer => (isEdited ? { approve: true, args: { ...args, edited: true } } : APPROVE);
  const close = (): Answer => ({ error: "The process crashed." });
  for (const answer of [approve, close]) {
    const run = await desk(version)
      .resume(from.state, answerAll(from, answer))
      .catch((error: RunError) => {
        assert.match(error.code, /^already-(answered|resumed)$/);
        recoveries.add(error.code);
        return error.run;
      });
    if (run) return run.status === "done" ? run.messages : recover(run, version, isEdited);
  }
  // The killed process had finished.
  return [];
}

writeFileSync("ledger", "");
const trials = fc.sample(trial, { seed: 5, numRuns: size(40, 6), unbiased: true });
for (const [id, { moment, recovery }] of trials.entries()) {
  const refund = (who: string) => toolCall("refund", { key: `${who} ${id}` }, who);
  const inner = taskOf({ steps: [[[refund("inner")]], [[toolCall("tip", { key: `tip ${id}` })]]] });
  const paused = await desk(1).run(
    taskOf({ steps: [[[refund("first"), toolCall("clerk", { task: inner }), refund("last")]]] }),
  );
  writeFileSync(`${id}.json`, JSON.stringify([paused.state, answerAll(paused, () => APPROVE)]));

  // Two replicas get the same approvals. Both are killed soon after one of the run's side effects.
  const watcher = watch("ledger");
  const replicas = upTo(2).map(() =>
    spawn(process.execPath, ["victim.js", "desk", `${id}`], { stdio: ["ignore", "ignore", "inherit"] }),
  );
  const ended = Promise.all(replicas.map((child) => once(child, "exit")));
  for (const _ of upTo(1 + (moment % 4))) await Promise.race([once(watcher, "change"), ended]);
  if (moment > 50) await delay(moment / 10 - 5);
  for (const child of replicas) child.kill("SIGKILL");
  watcher.close();
  for (const [code] of await ended) assert.ok(!code, "a replica failed by itself");

  let messages: unknown;
  if (recovery === "cancel")
    messages = await desk(1)
      .cancel(paused.state)
      .catch(() => []);
  else if (recovery === "history") messages = (await desk(1).run("Stop.", { history: paused.messages })).messages;
  else messages = await recover(paused, recovery === "deploy" ? 2 : 1, recovery === "edit");
  const ran = readFileSync("ledger", "utf8");
  for (const { id: who, text } of (messages as Run["messages"]).flatMap(({ content }) => content as never[])) {
    if (/(did|was|had) not run/.test(text)) assert.ok(!ran.includes(`${who} ${id}\n`), `${who} ${id} ran`);
  }
}
const ledger = readFileSync("ledger", "utf8").split("\n").filter(Boolean);
assert.ok(ledger.length >= trials.length);
assert.deepEqual([...new Set(ledger)], ledger);
report(
  `${trials.length} pairs of replicas killed (${recoveries}): ${ledger.length} side effects, none twice or denied`,
);
