/** One durable run of many steps with 45 KB results under `compact()`. Half way, its worker gives way to a cold one. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { startAgent } from "toolwright/temporal";
import { client, close, kill, startWorker, taskQueue } from "../durable.ts";
import { megabytes, report, size } from "../support.ts";

const STEPS = size(1000, 120);

/** Generous, as the machine's other work counts too. Sending the conversation again would give about 9. */
const MAX_SLOWDOWN = 2.5;

const first = await startWorker();
const run = await startAgent(client, "reader", "Read it all.", { taskQueue, system: `${STEPS}` });
while ((await run.status()).step < STEPS / 2) await delay(1000);
await startWorker();
// As in a deploy: it finishes what it has begun.
await kill(first, "SIGTERM");
assert.equal(await run.result(), `${STEPS}`);
const messages = await run.messages();
await close();

const lines = readFileSync("steps.log", "utf8").trim().split("\n");
const times = lines.map((line) => Number(line.split(" ")[1]));
const gaps = times.slice(1).map((time, index) => time - times[index]);
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const fifth = STEPS / 5;
const [early, late] = [median(gaps.slice(0, fifth)), median(gaps.slice(-fifth))];
const summaries = messages.filter(({ summary }) => summary).length;
report(`${STEPS} steps, ${summaries} summaries, and ${megabytes(JSON.stringify(messages).length)} read back`);
report(`a step took ${early} ms in the first fifth, and ${late} ms in the last`);
assert.equal(lines.length, STEPS);
assert.equal(messages.length, 2 * STEPS + 2);
assert.ok(summaries > 0);
assert.ok(late < early * MAX_SLOWDOWN);
