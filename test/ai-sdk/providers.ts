/** The real provider packages, each against a loopback server that plays a script in its API's own format. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createMistral } from "@ai-sdk/mistral";
import { createOpenAI } from "@ai-sdk/openai";
import { expect, onTestFinished } from "vitest";
import { rawToolCall, type Script, thinking } from "../support/stand-in/index.ts";
import { geminiFaults, mistralFaults, openAiFaults, type Rules } from "../support/stand-in/other-rules.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { standIn } from "../support/stand-in/vitest.ts";

/** One turn. Each costs 10 input tokens, 4 more read from the cache, and 5 output tokens. */
export interface Say {
  thought?: string;
  /** OpenAI's Responses API alone has this. */
  commentary?: string;
  text?: string;
  call?: [name: string, args: object];
  /** `"length"` is a turn that hit the token limit, and `"broken"` a stream that ends before its last event. */
  end?: "length" | "broken";
  status?: number;
  /** The message of a `status`. */
  message?: string;
  /** An error of this code ends the stream. */
  streamError?: string;
}

export const SIGNATURE = "c2lnbmVk";

const halves = (text = "") => (text ? [text.slice(0, 2), text.slice(2)] : []);

function chatEvents({ text, call, end }: Say, id = "call_0"): Loose[] {
  const chunk = (delta: Loose, finish_reason?: string) => ({
    id: "c",
    model: "m",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const fn = call && { name: call[0], arguments: JSON.stringify(call[1]) };
  const usage = {
    prompt_tokens: 14,
    completion_tokens: 5,
    total_tokens: 19,
    prompt_tokens_details: { cached_tokens: 4 },
  };
  return [
    ...halves(text).map((content) => chunk({ content })),
    ...(fn ? [chunk({ tool_calls: [{ index: 0, id, type: "function", function: fn }] })] : []),
    { ...chunk({}, end ?? (call ? "tool_calls" : "stop")), usage },
  ];
}

export function responsesEvents({ thought, commentary, text, call, end }: Say): Loose[] {
  const item = (body: Loose, ...between: Loose[]) => [
    { type: "response.output_item.added", output_index: 0, item: body },
    ...between.map((event) => ({ ...event, item_id: body.id, output_index: 0 })),
    { type: "response.output_item.done", output_index: 0, item: { ...body, status: "completed" } },
  ];
  const summary = { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: thought };
  const deltas = halves(text).map((delta) => ({ type: "response.output_text.delta", delta }));
  const fn = call && { call_id: "call_0", name: call[0], arguments: JSON.stringify(call[1]) };
  const usage = { input_tokens: 14, output_tokens: 5, input_tokens_details: { cached_tokens: 4 } };
  return [
    { type: "response.created", response: { id: "resp_1", created_at: 1, model: "gpt-5" } },
    ...(thought ? item({ type: "reasoning", id: "rs_1", encrypted_content: SIGNATURE }, summary) : []),
    ...(commentary
      ? item(
          { type: "message", id: "msg_0", phase: "commentary" },
          { type: "response.output_text.delta", delta: commentary },
        )
      : []),
    ...(text ? item({ type: "message", id: "msg_1", phase: commentary && "final_answer" }, ...deltas) : []),
    ...(fn ? item({ type: "function_call", id: "fc_1", ...fn }) : []),
    end
      ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: "max_output_tokens" } } }
      : { type: "response.completed", response: { usage } },
  ];
}

function geminiEvents({ thought, text, call, end }: Say): Loose[] {
  const parts = [
    ...(thought ? [{ text: thought, thought: true }] : []),
    ...halves(text).map((piece) => ({ text: piece })),
    ...(call ? [{ functionCall: { name: call[0], args: call[1] }, thoughtSignature: SIGNATURE }] : []),
  ];
  const usageMetadata = { promptTokenCount: 14, cachedContentTokenCount: 4, candidatesTokenCount: 5 };
  return [
    ...parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
    { candidates: [{ finishReason: end ? "MAX_TOKENS" : "STOP" }], usageMetadata },
  ];
}

/** A request that breaks `rules` uses up no turn, and fails the test. */
export async function play(script: Say[], eventsOf: (say: Say) => Loose[], rules: Rules = () => []) {
  const requests: Loose[] = [];
  const refusals: string[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Loose;
    const [refusal] = rules(body);
    if (refusal) refusals.push(refusal);
    const say = (!refusal && script[requests.push(body) - 1]) || { status: 400, message: refusal };
    if (say.status) {
      const error = { code: say.status, message: say.message ?? "Scripted fault", status: "FAULT" };
      // Mistral has the error's fields at the top.
      const flat = { object: "error", message: error.message, type: "fault", param: null, code: null };
      return response.writeHead(say.status, { "retry-after": "0" }).end(JSON.stringify({ ...flat, error }));
    }
    if (request.url === "/responses" && !body.stream) {
      const output = [{ type: "message", role: "assistant", content: [{ type: "output_text", text: say.text }] }];
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ id: "r", output }));
    }
    const events = eventsOf(say).slice(0, say.end === "broken" ? -1 : undefined);
    if (say.streamError) {
      const error = { type: say.streamError, code: say.streamError, message: "Scripted fault" };
      events.splice(-1, 1, { type: "error", sequence_number: 9, error });
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(refusals).toEqual([]);
  });
  return {
    requests,
    options: { baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, apiKey: "none" },
  };
}

/** On the stand-in that refuses what the Messages API refuses. */
export async function claude(script: Script) {
  const { url, requests } = await standIn(script);
  return { requests, model: createAnthropic({ baseURL: `${url}/v1`, apiKey: "none" })("claude-sonnet-5-6") };
}

export const PROVIDERS = {
  anthropic: (script: Say[]) =>
    claude(
      script.map(({ thought, text, call, end, status, message, streamError }) => ({
        content: [
          ...(thought ? [thinking(thought)] : []),
          ...(text ? [text] : []),
          ...(call ? [rawToolCall(call[0], JSON.stringify(call[1]))] : []),
        ],
        usage: { input_tokens: 10, cache_read_input_tokens: 4, output_tokens: 5 },
        status,
        message,
        streamError,
        ...(end === "length" && { stop_reason: "max_tokens" }),
        ...(end === "broken" && { endAt: -200 }),
      })),
    ),
  async "openai.responses"(script: Say[]) {
    const { requests, options } = await play(script, responsesEvents, openAiFaults);
    return { requests, model: createOpenAI(options)("gpt-5") };
  },
  async "openai.chat"(script: Say[]) {
    const { requests, options } = await play(script, chatEvents, openAiFaults);
    return { requests, model: createOpenAI(options).chat("gpt-5") };
  },
  async mistral(script: Say[]) {
    const { requests, options } = await play(script, (say) => chatEvents(say, "abcDEF123"), mistralFaults);
    return { requests, model: createMistral(options)("mistral-large-latest") };
  },
  async google(script: Say[]) {
    const { requests, options } = await play(script, geminiEvents, geminiFaults);
    return { requests, model: createGoogleGenerativeAI(options)("gemini-3-pro-preview") };
  },
};
