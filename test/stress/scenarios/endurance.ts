/** Many runs in a row, and one long run: the heap stays flat apart from history. */
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { Agent, defineTool } from "toolwright";
import { thinking, toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { assertNothingLeft, liveHeap, MODEL, megabytes, report, size } from "../support.ts";

/** Room for compiled code and the like, which settle slowly. */
const SLACK = 2e6;

const page = defineTool({ name: "page", description: "Reads a page.", run: (_, { callId }) => callId.repeat(50) });
const agent = new Agent(MODEL, { tools: [page], maxSteps: 1000 });
const steps = [[[thinking("Next."), toolCall("page")]]];
const { signal } = new AbortController();

async function runInARow(count: number): Promise<number> {
  const task = taskOf({ steps });
  for (let done = 0; done < count; done += 2) {
    assert.match(await agent.do(task, { signal }), /^[\da-f]{8}-/);
    for await (const event of agent.stream(task, { signal })) if (event.type === "end") assert.ok(event.run.output);
  }
  return liveHeap();
}

const [warmUp, count] = [size(1000, 200), size(10_000, 500)];
const [before, after] = [await runInARow(warmUp), await runInARow(count - warmUp)];
report(`${count} runs in a row: heap ${megabytes(before)} after ${warmUp}, ${megabytes(after)} at the end`);
assert.ok(after - before < SLACK, "the heap grew");

const times = size(500, 100);
let atLastStep = Number.NaN;
const { messages, toolCalls } = await agent.run(taskOf({ steps, times }), {
  signal,
  async onStep({ step }) {
    if (step === times) atLastStep = await liveHeap();
  },
});
const history = JSON.stringify(messages).length;
report(
  `one run of ${toolCalls.length} steps: heap grew ${megabytes(atLastStep - after)}, history ${megabytes(history)}`,
);
assert.equal(toolCalls.length, times);
// As messages, as the request's text and as the records of the calls, each at up to two bytes a character.
assert.ok(atLastStep - after < 6 * history + SLACK, "the heap grew faster than the history");

const { length } = getEventListeners(signal, "abort");
report(`${length} listener on the signal that all these runs shared`);
assert.ok(length <= 1);
await assertNothingLeft();
