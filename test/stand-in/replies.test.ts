import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import {
  rawToolCall,
  redactedThinking,
  serverToolCall,
  textOf,
  thinking,
  toolCall,
  toolResults,
} from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const question = { model: "claude-sonnet-5-6", max_tokens: 100, messages: [{ role: "user", content: "Hi" }] };

async function connect(script, options = {}) {
  const api = await standIn(script);
  const { messages } = new Anthropic({ ...api.options, maxRetries: 0, ...options });
  const ask = (...more) => messages.stream({ ...question, messages: [...question.messages, ...more] }).finalMessage();
  const events = async (signal?) => {
    const seen = [];
    for await (const event of await messages.create({ ...question, stream: true }, { signal })) seen.push(event);
    return seen;
  };
  return { api, messages, ask, events };
}

test("the SDK assembles every kind of block, and the turn is accepted back", async () => {
  const { api, ask } = await connect([
    [thinking("Let me see."), redactedThinking(), "Olá 😀😀😀😀😀", { type: "novel", x: 1 }, toolCall("add", { a: 1 })],
    (request) => `Got ${textOf(toolResults(request)[0].content)}`,
  ]);
  const first = await ask();
  expect(first.stop_reason).toBe("tool_use");
  expect(first.content).toMatchObject([
    { type: "thinking", thinking: "Let me see." },
    { type: "redacted_thinking" },
    { text: "Olá 😀😀😀😀😀" },
    { type: "novel", x: 1 },
    { name: "add", input: { a: 1 } },
  ]);
  const result = { type: "tool_result", tool_use_id: first.content[4].id, content: "2" };
  const second = await ask({ role: "assistant", content: first.content }, { role: "user", content: [result] });
  expect(second).toMatchObject({ stop_reason: "end_turn", content: [{ text: "Got 2" }] });
  expect(api.requests).toHaveLength(2);
});

test("a request that does not stream gets the stop reason, details and usage as JSON", async () => {
  const reply = { stop_reason: "refusal", stop_details: { category: "cyber" }, usage: { input_tokens: 7 } };
  const { messages } = await connect([reply]);
  expect(await messages.create(question)).toMatchObject(reply);
});

test.each([[["Searching."]], [[thinking(), serverToolCall("web_search", { query: "tea" })]]])(
  "a paused turn may end the next request",
  async (content) => {
    const { ask } = await connect([{ content, stop_reason: "pause_turn" }, "Done"]);
    const paused = await ask();
    expect((await ask({ role: "assistant", content: paused.content })).stop_reason).toBe("end_turn");
  },
);

test("raw arguments arrive as scripted", async () => {
  const { events } = await connect([[rawToolCall("pay", '{"cents":19')]]);
  expect((await events()).map((event) => event.delta?.partial_json ?? "").join("")).toBe('{"cents":19');
});

test("a status carries retry-after, and the SDK's retry takes the next turn", async () => {
  const once = await connect([{ status: 429, retryAfter: 3 }]);
  const error = await once.ask().catch((thrown) => thrown);
  expect([error.status, error.headers.get("retry-after")]).toEqual([429, "3"]);
  const retrying = await connect([{ status: 529 }, "Back"], { maxRetries: 1 });
  expect((await retrying.ask()).content[0].text).toBe("Back");
});

test("a stream can fail, break, end early or stall", async () => {
  const faults = [{ streamError: "overloaded_error" }, { cutAt: 400 }, { endAt: -60 }, { stallAt: 400 }];
  const { events } = await connect(faults.map((fault) => ({ content: ["Hello there"], ...fault })));
  await expect(events()).rejects.toThrow(/overloaded_error/);
  await expect(events()).rejects.toThrow();
  expect((await events()).at(-1).type).toBe("content_block_stop");
  const signal = AbortSignal.timeout(200);
  await events(signal).catch(() => {});
  expect(signal.aborted).toBe(true);
});
