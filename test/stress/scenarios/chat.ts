/** Many chats at once on two replicas and one Redis, with double approvals, dropped connections and a `kill -9`. */
import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { createClient } from "@keyv/redis";
import fc from "fast-check";
import type { ChatView } from "toolwright/chat";
import { report, size, Tally, upTo } from "../support.ts";

const CHATS = size(500, 60);
/** Users share chat ids, so that a chat which is not kept by user would show. */
const USERS = CHATS / 5;
const MESSAGES = 3;
const MAX_TRIES = 20;

const children: ChildProcess[] = [];
process.on("exit", () => children.map((child) => child.kill("SIGKILL")));

async function startRedis(): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""];
  children.push(spawn("redis-server", args, { stdio: "ignore" }));
  return `redis://127.0.0.1:${port}`;
}

const REDIS_URL = await startRedis();
// The client tries again until the server listens.
const redis = await createClient({ url: REDIS_URL })
  .on("error", () => {})
  .connect();

async function startReplica() {
  const env = { ...process.env, REDIS_URL };
  const child = spawn(process.execPath, ["chat-replica.js"], { env, stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  const [port] = await once(child.stdout, "data");
  return { child, url: `http://127.0.0.1:${Number(port)}/api/chat` };
}

const replicas = await Promise.all([startReplica(), startReplica()]);
const dice = fc.sample(fc.nat(99), { seed: 15, numRuns: 10_007, unbiased: true });
let rolls = 0;
const roll = (): number => dice[rolls++ % dice.length];
const events = new Tally();

/** A request to either replica, made again if that one is dead. A quarter of the streams are dropped early. */
async function request(user: string, path: string, body?: object): Promise<{ status: number; text: string }> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    try {
      const headers = { "x-user": user, "content-type": "application/json" };
      const init = body ? { headers, method: "POST", body: JSON.stringify(body) } : { headers };
      const response = await fetch(replicas[roll() % 2].url + path, init);
      const isDropped = response.headers.has("x-vercel-ai-ui-message-stream") && roll() < 25;
      if (!isDropped) return { status: response.status, text: await response.text() };
      await response.body.cancel();
      events.add("dropped connections");
      return { status: response.status, text: "" };
    } catch {
      events.add("broken connections");
      await delay(300);
    }
  }
  throw new Error("No replica answered.");
}

async function settled(user: string, id: string): Promise<ChatView> {
  for (;;) {
    const { status, text } = await request(user, `/${id}`);
    assert.equal(status, 200, text);
    const view: ChatView = JSON.parse(text);
    if (!view.running) return view;
    await request(user, `/${id}/stream`);
    events.add("rejoins");
  }
}

async function talk(user: string, id: string, key: string): Promise<ChatView> {
  const sent = await request(user, "", {
    id,
    message: { id: key, role: "user", parts: [{ type: "text", text: key }] },
  });
  assert.equal(sent.status, 200, sent.text);
  const view = await settled(user, id);
  if (view.pending.length === 0) return view;
  const parts = [{ state: "approval-responded", approval: { id: view.pending[0].id, approved: true } }];
  const approve = () => request(user, "", { id, message: { ...view.messages.at(-1), parts } });
  for (const { status, text } of await Promise.all([approve(), approve()])) assert.equal(status, 200, text);
  return settled(user, id);
}

async function killOneMidway(): Promise<void> {
  while ((await redis.lLen("ledger")) < CHATS * 1.5) await delay(10);
  replicas[0].child.kill("SIGKILL");
  replicas[0] = await startReplica();
}

const began = performance.now();
const killed = killOneMidway();
const chats = await Promise.all(
  upTo(CHATS).map(async (index) => {
    const [user, id] = [`user${index % USERS}`, `chat${Math.floor(index / USERS)}`];
    const keys = upTo(MESSAGES + 1).map((number) => `${user}-${id}-${number}`);
    for (const key of keys.slice(0, -1)) await talk(user, id, key);
    // The last message comes after the kill, to show that every chat can go on.
    await killed;
    return { user, keys, view: await talk(user, id, keys.at(-1)) };
  }),
);

const ledger = await redis.lRange("ledger", 0, -1);
const unexplained = new Set(ledger);
assert.equal(unexplained.size, ledger.length, "A call was repeated.");
let interrupted = 0;
for (const { user, keys, view } of chats) {
  const said = view.messages.filter(({ role }) => role === "user").map(({ parts }) => parts[0].text);
  assert.deepEqual(said, keys);
  assert.equal(view.messages.at(-1).parts.at(-1).text, `You said ${keys.join(" ")}`);
  interrupted += view.messages.filter(({ metadata }) => metadata?.ending === "interrupted").length;
  for (const part of view.messages.flatMap(({ parts }) => parts).filter((each) => "toolCallId" in each)) {
    const hasRun = unexplained.delete(`${user} ${part.type.slice("tool-".length)} ${part.input.key}`);
    if (part.state === "output-available") assert.ok(hasRun && keys.includes(part.output));
    else assert.match(part.errorText, /may or may not have run/);
  }
}
assert.deepEqual([...unexplained], [], "A call ran that its user's chat does not show.");
assert.ok(interrupted > 0, "The kill met no turn.");

const seconds = ((performance.now() - began) / 1000).toFixed(0);
report(`${CHATS} chats of ${MESSAGES + 1} messages in ${seconds} s (${events}), each approval posted twice`);
report(`${interrupted} turns interrupted by the kill; ${ledger.length} calls, none twice, none for another user`);
report("no message lost, and every chat went on");
redis.destroy();
for (const child of children) child.kill("SIGKILL");
