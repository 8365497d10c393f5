/** Many durable runs on three workers, of which one is killed every few seconds. Each approval is sent five times. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type AgentRun, agentRun, startAgent } from "toolwright/temporal";
import { toolCall } from "../../support/stand-in/index.ts";
import { client, close, kill, startWorker, taskQueue } from "../durable.ts";
import { taskOf } from "../plan.ts";
import { report, size, Tally, upTo } from "../support.ts";

const RUNS = size(200, 30);
const MAX_KILLS = size(25, 4);
const MAX_TRIES = 10;

const workers = [await startWorker(), ...(await Promise.all([startWorker(), startWorker()]))];
const answers = new Tally();
let isOver = false;
let kills = 0;

async function killAtRandom(): Promise<void> {
  for (await delay(2000); !isOver && kills < MAX_KILLS; await delay(1000 + Math.random() * 2000)) {
    const index = Math.floor(Math.random() * workers.length);
    await kill(workers[index]);
    kills++;
    workers[index] = await startWorker();
  }
}

/** A Query that went to a killed worker times out. */
async function patiently<Value>(ask: () => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await ask();
    } catch (error) {
      if (tries === MAX_TRIES || Object(error).name !== "ServiceError") throw error;
    }
  }
}

async function approveFiveTimes(run: AgentRun, id: string): Promise<void> {
  const sent = upTo(5).map(() => agentRun(client, run.id).answer({ [id]: { approve: true } }));
  const outcomes = (await Promise.allSettled(sent)).map((each) =>
    each.status === "fulfilled" ? "accepted" : (each.reason.code ?? each.reason.name),
  );
  for (const outcome of outcomes) answers.add(outcome);
  // A sender whose request has failed on its way cannot know whether its answer was the one.
  const accepted = outcomes.filter((outcome) => outcome === "accepted").length;
  const isInDoubt = outcomes.some((outcome) => outcome !== "already-answered");
  assert.ok(accepted === 1 || (accepted === 0 && isInDoubt), `${outcomes}`);
}

async function play(index: number): Promise<string[]> {
  const call = (name: string, part = "") => toolCall(name, { id: `${index}${part}` });
  const steps = [[[call("find"), call("pay", "a")]], [[call("refund")]], [[call("pay", "b")]]];
  const run = await startAgent(client, "desk", taskOf({ id: index, steps }), { taskQueue });
  const nextPending = async () => (await patiently(() => run.pending()))[0];
  for (let pending = await nextPending(); pending; pending = await nextPending()) {
    await approveFiveTimes(run, pending.id);
  }
  await run.result();
  const { events } = await client.workflow.getHandle(run.id).fetchHistory();
  assert.equal(events?.filter((event) => event.workflowExecutionUpdateAcceptedEventAttributes).length, 1);
  const messages = await patiently(() => run.messages());
  return messages.flatMap(({ role, content }) => (role === "tool" ? content.map(({ text }) => text) : []));
}

const began = Date.now();
const killing = killAtRandom();
const results = (await Promise.all(upTo(RUNS).map(play))).flat();
isOver = true;
await killing;
await close();

const started = new Tally();
for (const line of readFileSync("calls.log", "utf8").trim().split("\n")) started.add(line);
const repeated = [...started].filter(([, count]) => count > 1).map(([line]) => line);
const unknown = results.filter((text) => text.includes("unknown"));
assert.ok(kills > 0);
assert.deepEqual(
  repeated.filter((line) => !line.startsWith("find")),
  [],
);
assert.equal(results.length, RUNS * 4);
assert.equal(results.filter((text) => started.has(text)).length + unknown.length, results.length);
assert.equal(results.filter((text) => text.startsWith("find")).length, RUNS);
report(`${RUNS} runs ended in ${Math.round((Date.now() - began) / 1000)} s, through ${kills} kills`);
report(`no payment or refund ran twice; ${repeated.length} reads did, and ${unknown.length} outcomes were unknown`);
report(`answers: ${answers}`);
