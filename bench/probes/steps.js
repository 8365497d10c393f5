/** Plays runs of ten streamed steps to an agent, through a fake `fetch`, and prints the milliseconds of one step. */
import assert from "node:assert/strict";

const [agent, order, budgetMs] = process.argv.slice(2);
const STEPS = 10;

function turn(content_block, deltas, stop_reason) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const message = { id: "msg_1", type: "message", role: "assistant", model: "claude-sonnet-5-6", content: [], usage };
  const events = [
    { type: "message_start", message: { ...message, stop_reason: null, stop_sequence: null } },
    { type: "content_block_start", index: 0, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
  return Buffer.from(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

const pieces = order.match(/.{1,64}/g).map((partial_json) => ({ type: "input_json_delta", partial_json }));
const turns = Array.from({ length: STEPS - 1 }, (_, step) =>
  turn({ type: "tool_use", id: `toolu_${step}`, name: "placeOrder0", input: {} }, pieces, "tool_use"),
);
turns.push(turn({ type: "text", text: "" }, [{ type: "text_delta", text: "Done." }], "end_turn"));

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

// One sample for each message from the parent, so that the process stays warm between rounds.
process.on("message", async () => {
  const ms = await msAStep();
  assert.equal(lastBody.match(/placedFor/g)?.length, STEPS - 1, "Every call must have been answered by the tool.");
  process.send(ms);
});
process.send("ready");
