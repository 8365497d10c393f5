import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { type Script, textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { builtExamples } from "./project.ts";

const { folder } = builtExamples();

const STAFF = { authorization: "Bearer staff-secret" };
const approval = (id: string) => ({ id, answer: { approve: true } });
const refund = (cents: number, id: string) => toolCall("refund", { orderId: "A-1001", cents }, id);

/** A model that plays `script`, and a data folder, which every server that `serve` starts shares. */
async function openShop(script: Script) {
  const api = await standIn(script);
  const home = mkdtempSync(join(folder, "home-"));
  const env = { ...api.env, HOME: home, DATA_DIR: home, PORT: "0", STAFF_TOKEN: "staff-secret" };

  async function serve() {
    const child = spawn(process.execPath, ["dist/support-chat/server.js"], { cwd: folder, env });
    const closed = once(child, "close");
    const stop = async () => void (child.kill("SIGKILL") && (await closed));
    onTestFinished(stop);
    const [line] = await once(createInterface(child.stdout), "line");
    const url = line.replace("Listening on ", "");
    const request = (path: string, body: unknown, headers = {}) =>
      fetch(url + path, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
      });
    async function post(...given: Parameters<typeof request>) {
      const response = await request(...given);
      const lines = (await response.text()).trim().split("\n");
      const events = lines.map((each) => JSON.parse(each));
      return { status: response.status, text: events.map(({ text }) => text ?? "").join(""), last: events.at(-1) };
    }
    const newChat = async (email = "ada@example.com") => `/chats/${(await post("/chats", { email })).last.id}`;
    return { request, post, newChat, stop };
  }

  const ledger = join(home, "refunds/A-1001");
  const refunds = () => readdirSync(ledger).map((name) => Number(readFileSync(join(ledger, name), "utf8")));
  const results = () => api.requests.flatMap(toolResults).map((result) => textOf(result.content));
  return { api, serve, refunds, results };
}

test("a large refund waits for staff, and is paid once by another process, which has the history", async () => {
  const { api, serve, refunds } = await openShop([["Let me ask.", refund(4200, "big")], "It is refunded.", "Bye."]);
  const first = await serve();
  const chat = await first.newChat();
  const paused = await first.post(`${chat}/messages`, { text: "My teapot broke." });
  const pending = [{ id: "big", kind: "confirmation", tool: "refund", args: { orderId: "A-1001", cents: 4200 } }];
  expect(paused).toEqual({ status: 200, text: "Let me ask.", last: { type: "end", status: "paused", pending } });
  expect((await first.post(`${chat}/answers`, approval("big"))).status).toBe(403);
  expect((await first.post(`${chat}/messages`, { text: "Hello?" })).status).toBe(409);
  expect(refunds()).toEqual([]);
  await first.stop();

  const others = await Promise.all([serve(), serve()]);
  const answers = await Promise.all(others.map(({ post }) => post(`${chat}/answers`, approval("big"), STAFF)));
  expect(answers.map(({ status, text }) => `${status} ${text}`).sort()).toEqual(["200 It is refunded.", "409 "]);
  expect(refunds()).toEqual([4200]);

  expect((await others[0].post(`${chat}/messages`, { text: "Thanks." })).text).toBe("Bye.");
  expect(JSON.stringify(api.requests.at(-1)?.messages)).toMatch(/teapot broke.*Refunded 4200.*It is refunded.*Thanks/);
});

test("text arrives while the run is still going", async () => {
  let release = (_: string) => {};
  const held = new Promise<string>((resolve) => (release = resolve));
  const { serve } = await openShop([["Looking.", toolCall("listOrders")], () => held]);
  const { request, newChat } = await serve();
  const { body } = await request(`${await newChat()}/messages`, { text: "Hi." });
  let streamed = "";
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    streamed += chunk;
    release("Two orders.");
  }
  expect(streamed).toMatch(/^\{"type":"text"[\s\S]*"status":"done"/);
});

test("small refunds need no approval until they add up, and a denial pays nothing", async () => {
  const { serve, refunds, results } = await openShop([[refund(1500, "one"), refund(1500, "two")], "Only one."]);
  const { post, newChat } = await serve();
  const chat = await newChat();
  expect((await post(`${chat}/messages`, { text: "Refund twice." })).last.pending).toMatchObject([{ id: "two" }]);
  await post(`${chat}/answers`, { id: "two", answer: { deny: "Once is enough." } }, STAFF);
  expect(refunds()).toEqual([1500]);
  expect(results()[1]).toContain("Once is enough.");
});

test("a customer cannot reach another's order", async () => {
  const { serve, results } = await openShop([[toolCall("listOrders"), refund(100, "theirs")], "No."]);
  const { post, newChat } = await serve();
  await post(`${await newChat("other@example.com")}/messages`, { text: "Refund A-1001." });
  expect(results()).toEqual(["[]", expect.stringContaining("has no order A-1001")]);
});

test("a refund that was paid before the model failed stays in the history", async () => {
  const { api, serve } = await openShop([[refund(100, "small")], { status: 400 }, "Yes."]);
  const { post, newChat } = await serve();
  const chat = await newChat();
  expect((await post(`${chat}/messages`, { text: "Refund $1." })).last.status).toBe("failed");
  await post(`${chat}/messages`, { text: "Did it work?" });
  expect(JSON.stringify(api.requests.at(-1)?.messages)).toContain("Refunded 100 cents");
});

test("a bad request gets a status that says why, and the chat goes on", async () => {
  const { post, newChat } = await (await openShop(["Hello."])).serve();
  const path = `${await newChat()}/messages`;
  expect((await post(path, "{")).status).toBe(400);
  expect((await post(path, { text: "" })).status).toBe(400);
  expect((await post(path, { text: "x".repeat(100_001) })).status).toBe(413);
  expect((await post(path, { text: "Hi." }, { "content-type": "text/plain" })).status).toBe(415);
  expect((await post(`/chats/${crypto.randomUUID()}/messages`, { text: "Hi." })).status).toBe(404);
  expect((await post(path, { text: "Hi." })).text).toBe("Hello.");
});
