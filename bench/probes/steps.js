/** Plays runs of ten streamed steps to an agent, through a fake `fetch`, and prints the milliseconds of one step. */
import assert from "node:assert/strict";
import { callEvents, textEvents } from "./turns.js";

const [agent, order, budgetMs] = process.argv.slice(2);
const STEPS = 10;
const WARM_UP_MICROSECONDS = 4e6;

const calls = Array.from({ length: STEPS - 1 }, (_, step) => callEvents(`toolu_${step}`, order));
const turns = [...calls, textEvents(["Done."])].map((events) => Buffer.from(events.join("")));

let requests = 0;
let lastBody = "";
async function fetch(_, { body }) {
  lastBody = body;
  // A real `fetch` has to encode the body, which flattens a string that was built from pieces.
  Buffer.byteLength(body);
  return new Response(turns[requests++ % STEPS], { headers: { "content-type": "text/event-stream" } });
}

const ask = (await import(agent)).start({ apiKey: "none", baseURL: "http://127.0.0.1", fetch });

async function msAStep() {
  const start = performance.now();
  requests = 0;
  do assert.equal(await ask("Order tea."), "Done.");
  while (performance.now() - start < Number(budgetMs));
  return (performance.now() - start) / requests;
}

// Every contender gets the same processor time for its code to be optimised.
const began = process.cpuUsage();
while (process.cpuUsage(began).user < WARM_UP_MICROSECONDS) await msAStep();

// One sample for each message from the parent, so that the process stays warm between rounds.
process.on("message", async () => {
  const ms = await msAStep();
  assert.equal(lastBody.match(/placedFor/g)?.length, STEPS - 1, "Every call must have been answered by the tool.");
  process.send(ms);
});
process.send("ready");
