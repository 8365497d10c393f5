import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fromAiSdkModel } from "../../runtime/hosts/ai-sdk/index.ts";
import { Agent, type RunEvent, schemaOf, Task, tool } from "../../runtime/index.ts";
import { awkward, count, draw, later, ledger, PIXEL, refund, reveal, SECRET } from "../mcp/desk.ts";
import { ask, reordered, stepOf, toolOf, user } from "../providers/support.ts";
import { fallbackBlock, png, toolCall } from "../support/stand-in/index.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { fault } from "../tools/support.ts";
import { claude, PROVIDERS, type Say, SIGNATURE } from "./providers.ts";

const LATER: Say["call"] = ["later", { at: "2027-01-01T00:00:00Z" }];
const LEDGER: Say["call"] = ["ledger", {}];

/**
 * Rename an account.
 * @tool
 */
function rename(change: {
  /** @pattern ^(?!admin)\w+$ */
  name: string;
  from?: string;
}) {
  return change.name;
}

const sent = (value: unknown) => JSON.stringify(value);
const providerOptions = { openai: { store: false } };

describe.each(Object.entries(PROVIDERS))("an Agent on %s", (provider, start) => {
  async function agentWith(tools: object[], ...script: Say[]) {
    const { model, requests } = await start(script);
    return {
      requests,
      agent: new Agent(fromAiSdkModel(model, { providerOptions }), { system: "Be brief.", tools }),
    };
  }

  test("streams, calls tools, counts tokens and replays its reasoning, from stored history too", async () => {
    const script = [{ thought: "Hm.", call: LATER }, { text: "Tomorrow." }, { text: "Yes." }];
    const { agent, requests } = await agentWith([later], ...script);
    const events: RunEvent<unknown>[] = [];
    const run = await agent.run("When?", { onEvent: (event) => void events.push(event) });
    const streamed = (type: string) => events.flatMap((it) => (it.type === type && "text" in it ? it.text : []));
    expect([run.output, streamed("text").join("")]).toEqual(["Tomorrow.", "Tomorrow."]);
    expect(streamed("text").length).toBeGreaterThan(1);
    expect(run.usage).toMatchObject({ inputTokens: 20, cacheReadTokens: 8, outputTokens: 10 });
    expect(sent(requests[0])).toContain("Be brief.");
    expect(sent(requests[1])).toContain("2027-01-02T00:00:00.000Z");

    await agent.do("Sure?", { history: JSON.parse(sent(run.messages)) });
    if (provider === "openai.chat" || provider === "mistral") return;
    expect(streamed("thinking").join("")).toBe("Hm.");
    for (const request of requests.slice(1)) {
      expect(sent(request)).toContain(provider === "anthropic" ? '"signature"' : SIGNATURE);
    }
  });

  test("gives a checked, typed answer, with tools or without", async () => {
    const task = new Task({ description: "When?", output: schemaOf<{ at: Date }>() });
    for (const tools of [[], [later]]) {
      const { agent, requests } = await agentWith(
        tools,
        { text: '{"at":"soon"}' },
        { text: '{"at":"2027-01-01T00:00:00Z"}' },
      );
      expect(await agent.do(task)).toEqual({ at: new Date("2027-01-01") });
      const isEnforced = /"json_schema"|"response(Json)?Schema"/.test(sent(requests[0]));
      expect(isEnforced).toBe(tools.length === 0 || provider.startsWith("openai"));
    }
  });

  test("runs nothing before approval, and never sends a shown result", async () => {
    const script: Say[] = [
      { call: ["refund", { order: "A1", cents: "5" }] },
      { call: ["reveal", {}] },
      { text: "Done." },
    ];
    const { agent, requests } = await agentWith([refund, reveal], ...script);
    const { state, pending } = await agent.run("Refund it.");
    expect(ledger()).toEqual([]);
    const run = await agent.resume(state as never, { [pending[0]?.id as string]: { approve: true } });
    expect([ledger(), run.output]).toEqual([["refund A1 5", "reveal"], `${SECRET}\n\nDone.`]);
    expect(sent(requests)).not.toContain(SECRET);
  });

  test("runs no call from a turn that was cut off or whose stream broke", async () => {
    const cut = await agentWith([reveal], { call: ["reveal", {}], end: "length" });
    await expect(cut.agent.do("Go.")).rejects.toMatchObject({ code: "truncated" });
    const broken = await agentWith([reveal], { call: ["reveal", {}], end: "broken" }, { text: "Again." });
    expect([await broken.agent.do("Go."), ledger()]).toEqual(["Again.", []]);
  });

  test("retries an overload without repeating a call, and explains a refused key", async () => {
    const { agent } = await agentWith([ledger], { call: LEDGER }, { status: 503 }, { text: "Done." }, { status: 401 });
    expect((await agent.run("Go.")).toolCalls).toHaveLength(1);
    await expect(agent.do("Go.")).rejects.toMatchObject({ code: "invalid-api-key" });
  });

  test("sends attachments and image results", async () => {
    const { agent, requests } = await agentWith([draw], { call: ["draw", {}] }, { text: "Seen." });
    const attachments = [
      new Blob(["%PDF-1.4"], { type: "application/pdf" }),
      new Blob(["Memo."], { type: "text/plain" }),
    ];
    await agent.do(new Task({ description: "Look.", attachments }));
    for (const piece of [btoa("%PDF-1.4"), "Memo."]) expect(sent(requests[0])).toContain(piece);
    // As a field of its own, and not inside JSON text, where its quotes would be escaped.
    expect(sent(requests[1])).toContain(provider === "mistral" ? "takes no files in a result" : `${PIXEL}"`);
  });

  test("goes on with a conversation that has other providers' ids, and ends with results", async () => {
    const ids = ["toolu_01A09q90qw90lq917835lq9", "functions.look:0", `call_${"x".repeat(70)}`];
    const history = [user("Go."), ...ids.flatMap((id) => stepOf(id, "Seen."))];
    const { agent, requests } = await agentWith([ledger], { call: LEDGER }, { call: LEDGER }, { text: "Done." });
    const run = await agent.run("On.", { history });
    expect([run.output, requests.length, ids.filter((id) => sent(run.messages).includes(id))]).toEqual([
      "Done.",
      3,
      ids,
    ]);
  });

  test("takes a URL in a typed answer, and a look-around pattern in a tool, and still checks both", async () => {
    const script: Say[] = [
      { call: ["rename", { name: "admin" }] },
      { text: '{"site":"no"}' },
      { text: '{"site":"https://a.example/"}' },
    ];
    const { agent, requests } = await agentWith([rename], ...script);
    const run = await agent.run(new Task({ description: "Where?", output: schemaOf<{ site: URL }>() }));
    expect(run.output).toEqual({ site: new URL("https://a.example/") });
    expect(sent(requests[0]?.tools)).toContain("(?!admin)");
    expect(sent(run.messages)).toContain('"isError":true');
  });

  test("takes the answer after a <think> block, and not the draft in it", async () => {
    const text = '<think>\n```json\n{"n":1}\n```\n</think>\n\n{"n":2}';
    const { agent } = await agentWith([], { text }, { text: text.replace("<think>", "") });
    const task = new Task({ description: "How many?", output: schemaOf<{ n: number }>() });
    expect([await agent.do(task), await agent.do(task)]).toEqual([{ n: 2 }, { n: 2 }]);
  });

  test("says who it is, streams a call's input, and sorts failures", async () => {
    const tooLong = { status: 400, message: "This model's maximum context length is 8 tokens" };
    const { model: given } = await start([{ call: LATER }, { status: 503 }, { status: 400 }, tooLong]);
    const model = fromAiSdkModel(given, { maxRetries: 0 });
    const pieces: string[][] = [];
    const { content } = await ask(model, { onToolInput: (...piece) => void pieces.push(piece) });
    expect([model.id, model.provider]).toEqual([given.modelId, provider.split(".")[0]]);
    expect(pieces[0]).toEqual([Reflect.get(content[0] as object, "id"), "later", ""]);
    expect(pieces.map((piece) => piece[2]).join("")).toBe(sent(LATER?.[1]));
    const failures = [];
    for (let count = 0; count < 3; count++) failures.push(await ask(model).catch(({ code, outage }) => [code, outage]));
    expect(failures).toEqual([
      ["model-failed", true],
      ["model-failed", undefined],
      ["context-overflow", undefined],
    ]);
  });

  test("gives the same request from messages whose keys were reordered", async () => {
    const script: Say[] = [
      { thought: "Hm.", call: ["rename", { name: "b", from: "a" }] },
      { text: "A" },
      { text: "B" },
      { text: "C" },
    ];
    const { agent, requests } = await agentWith([rename], ...script);
    const { messages } = await agent.run("Go.");
    for (const history of [messages, reordered(messages)]) await agent.do("On.", { history });
    expect(sent(requests[3])).toBe(sent(requests[2]));
  });

  test("sends a deferred tool as usual", async () => {
    const { agent, requests } = await agentWith([tool(count, { deferLoading: true })], { text: "Fine." });
    await agent.do("Go.");
    expect(sent(requests[0]?.tools)).toContain("Count to three.");
    expect(sent(requests[0])).not.toMatch(/defer|tool_search/);
  });

  test("sends schemas within the provider's rules, with no constraint lost", async () => {
    const { agent, requests } = await agentWith([awkward, tool(later, { strict: true })], { text: "Fine." });
    await agent.do("Go.");
    const declared: Loose[] = requests[0]?.tools[0].functionDeclarations ?? requests[0]?.tools;
    const [loose, strict] = declared.map((it) => it.function ?? it);
    const schema = loose.input_schema ?? loose.parameters ?? loose.parametersJsonSchema;
    const { cell, list, stars, stock, site } = schema.properties;
    expect([Array.isArray(cell.items), typeof cell.items, typeof list.items]).toEqual([false, "object", "object"]);
    expect([sent(stars), sent(stock)]).toEqual([expect.stringContaining("maximum"), expect.stringContaining("number")]);
    // OpenAI's strict mode has no optional properties, and Gemini's OpenAPI subset no "uri" format.
    if (provider.startsWith("openai")) expect([loose.strict, strict.strict]).toEqual([false, false]);
    if (provider === "anthropic") expect([loose.strict, strict.strict]).toEqual([undefined, true]);
    if (provider === "google" && loose.parameters) expect(site.format).toBeUndefined();
  });
});

test("Claude's reasoning is shed once the prompt has changed, and never goes to another provider", async () => {
  const first = await PROVIDERS.anthropic([{ thought: "Private.", text: "One." }, { text: "Two." }]);
  const model = fromAiSdkModel(first.model);
  const { messages: history } = await new Agent(model, { system: "Old." }).run("Go.");
  await new Agent(model, { system: "New." }).do("On.", { history });
  const other = await PROVIDERS.google([{ text: "Three." }]);
  await new Agent(fromAiSdkModel(other.model)).do("On.", { history });
  for (const request of [first.requests[1], other.requests[0]]) {
    expect([sent(request).includes("One."), sent(request).includes("Private.")]).toEqual([true, false]);
  }
});

test("OpenAI's commentary is no part of the answer, goes back as it came, and alone does not end the run", async () => {
  const script = [{ commentary: "Counting." }, { commentary: '{"n":1}', text: '{"n":2}' }];
  const { model, requests } = await PROVIDERS["openai.responses"](script);
  const task = new Task({ description: "How many?", output: schemaOf<{ n: number }>() });
  expect(await new Agent(fromAiSdkModel(model, { providerOptions })).do(task)).toEqual({ n: 2 });
  expect(requests[1]?.input.at(-1)).toMatchObject({ role: "assistant", phase: "commentary" });
  expect(sent(requests[1]?.input.at(-1))).toContain("Counting.");
});

test("an overload in mid-stream is followed by a wait, and a bad request by no other try", async () => {
  const { model } = await PROVIDERS.anthropic([
    { text: "Half", streamError: "overloaded_error" },
    { text: "Half", streamError: "invalid_request_error" },
  ]);
  const started = performance.now();
  expect(await ask(fromAiSdkModel(model))).toMatchObject({ stop: "retry" });
  expect(performance.now() - started).toBeGreaterThan(250);
  await expect(ask(fromAiSdkModel(model))).rejects.toMatchObject({ code: "model-failed" });
});

test("an overflow that OpenAI reports in the stream has its code", async () => {
  const { model } = await PROVIDERS["openai.responses"]([{ streamError: "context_length_exceeded" }]);
  await expect(ask(fromAiSdkModel(model))).rejects.toMatchObject({ code: "context-overflow" });
});

test("Claude gets cache marks that do not pile up, and a tool's examples", async () => {
  const { model, requests } = await claude(() => "Ok");
  const adapter = fromAiSdkModel(model);
  const request = { system: "Be brief.", tools: [toolOf("look", { examples: [{ id: "a" }] })] };
  const messages = [user("Go."), ...stepOf("t1", "Seen.")];
  await ask(adapter, { ...request, messages: messages.slice(0, 1) });
  await ask(adapter, { ...request, messages });
  const mark = { cache_control: { type: "ephemeral" } };
  expect(requests[1]).toMatchObject({
    system: [mark],
    tools: [{ ...mark, input_examples: [{ id: "a" }] }],
    messages: [{}, {}, { content: [mark] }],
  });
  expect(requests.map((each) => sent(each).match(/cache_control/g)?.length)).toEqual([3, 3]);
});

test("a call that Claude makes again after a server-side fallback runs once", async () => {
  const { model } = await claude([[toolCall("ledger"), fallbackBlock(), toolCall("ledger")], "Done."]);
  const adapter = fromAiSdkModel(model, { providerOptions: { anthropic: { fallbacks: "default" } } });
  expect((await new Agent(adapter, { tools: [ledger] }).run("Go.")).toolCalls).toHaveLength(1);
});

test("Claude's summary of a compaction goes back but is no answer, and an empty turn never goes back", async () => {
  const { model, requests } = await claude([[{ type: "compaction", content: "So far." }, "Done."], [], "Yes."]);
  const agent = new Agent(fromAiSdkModel(model));
  const first = await agent.run("Go.");
  const second = await agent.run("On.", { history: first.messages });
  expect([first.output, await agent.do("Well?", { history: second.messages })]).toEqual(["Done.", "Yes."]);
  expect(requests[1]?.messages[1]?.content[0]).toMatchObject({ type: "compaction", content: "So far." });
});

test("Mistral gets no more images than it takes", async () => {
  const { model, requests } = await PROVIDERS.mistral([{ text: "Seen." }]);
  const file = { type: "file", mediaType: "image/png", data: png().toString("base64") } as const;
  const messages = Array.from({ length: 9 }, () => ({ role: "user" as const, content: [{ ...file }] }));
  await ask(fromAiSdkModel(model), { messages });
  expect(sent(requests[0]).match(/data:image/g)).toHaveLength(4);
});

test("a provider's warning is passed on once", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { model } = await PROVIDERS["openai.chat"]([{ text: "A" }, { text: "B" }]);
  const adapter = fromAiSdkModel(model, { topK: 3 });
  await ask(adapter);
  await ask(adapter);
  expect(warn.mock.calls.map((call) => call.at(-1))).toEqual([expect.stringMatching(/gpt-5.*topK/)]);
});

test("an abort ends a stream that has stalled", async () => {
  const { model } = await claude([{ content: ["Half an answer"], stallAt: -200 }]);
  const leaving = new AbortController();
  const running = new Agent(fromAiSdkModel(model)).do("Go.", {
    signal: leaving.signal,
    onEvent: () => leaving.abort(),
  });
  await expect(running).rejects.toMatchObject({ code: "aborted" });
});

test("what is not a current model is refused, with what to install", () => {
  for (const given of ["openai/gpt-5", undefined, { specificationVersion: "v2" }, { specificationVersion: "v5" }]) {
    expect(() => fromAiSdkModel(given as never)).toThrow(fault("invalid-model", "npm install"));
  }
});
