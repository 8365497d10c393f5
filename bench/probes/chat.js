/** Posts new chats to a handler, reads each reply to its end, and prints the CPU milliseconds of one turn. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { callEvents, textEvents } from "./turns.js";

const [program, order, pace] = process.argv.slice(2);
const CALLS = 3;
const PIECES = 1000;
const TURNS_A_SAMPLE = pace === "paced" ? 1 : 3;
const WARM_UP_TURNS = 10;
let isPaced = false;

const calls = Array.from({ length: CALLS }, (_, index) => callEvents(`toolu_${index}`, order));
const replies = [...calls, textEvents(Array(PIECES).fill("word "))].map((events) => events.map((e) => Buffer.from(e)));

/** Each event is a chunk of its own. Paced, they come a millisecond apart, so none can be sent along with another. */
async function* chunksOf(reply) {
  for (const chunk of reply) yield isPaced ? delay(1, chunk) : chunk;
}

let requests = 0;
async function fetch(_, { body }) {
  Buffer.byteLength(body);
  const stream = ReadableStream.from(chunksOf(replies[requests++ % replies.length]));
  return new Response(stream, { headers: { "content-type": "text/event-stream" } });
}

const connection = { apiKey: "none", baseURL: "http://127.0.0.1", fetch };

/** With no program, the replies are only read. That is the cost of this probe itself. */
async function readReplies() {
  for (const _ of replies) await (await fetch("", { body: "" })).arrayBuffer();
  return new Response("");
}

const handle = program ? (await import(program)).start(connection, join(dirname(program), "chats")) : readReplies;
const messages = [{ id: "m1", role: "user", parts: [{ type: "text", text: "Order tea." }] }];

async function turn() {
  const body = JSON.stringify({ id: crypto.randomUUID(), messages, trigger: "submit-message" });
  const headers = { "content-type": "application/json" };
  return (await handle(new Request("http://localhost/api/chat", { method: "POST", headers, body }))).text();
}

process.on("message", async () => {
  const before = process.cpuUsage();
  const wires = [];
  while (wires.length < TURNS_A_SAMPLE) wires.push(await turn());
  const { user, system } = process.cpuUsage(before);
  for (const wire of program ? wires : []) {
    assert.equal(wire.match(/"text-delta"/g)?.length, PIECES);
    assert.equal(wire.match(/placedFor/g)?.length, CALLS, "Every call must have been answered by the tool.");
    assert.match(wire, /"type":"finish"/);
  }
  process.send((user + system) / 1000 / TURNS_A_SAMPLE);
});

// Compiled code and lazy imports settle first, as in a server that has been up for a while.
for (let count = 0; count < WARM_UP_TURNS; count++) await turn();
isPaced = pace === "paced";
process.send("ready");
