import { describe, expect, test } from "vitest";
import { fromAiSdkModel } from "../../runtime/hosts/ai-sdk/index.ts";
import { Agent, type RunEvent, schemaOf, Task, tool } from "../../runtime/index.ts";
import { awkward, count, draw, later, ledger, PIXEL, refund, reveal, SECRET } from "../mcp/desk.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { fault } from "../tools/support.ts";
import { claude, PROVIDERS, type Say, SIGNATURE } from "./providers.ts";

const LATER: Say["call"] = ["later", { at: "2027-01-01T00:00:00Z" }];
const LEDGER: Say["call"] = ["ledger", {}];
const sent = (value: unknown) => JSON.stringify(value);
const providerOptions = { openai: { store: false } };

describe.each(Object.entries(PROVIDERS))("an Agent on %s", (provider, start) => {
  async function agentWith(tools: object[], ...script: Say[]) {
    const { model, requests } = await start(script);
    const claims = { claim: async () => true };
    return {
      requests,
      agent: new Agent(fromAiSdkModel(model, { providerOptions }), { system: "Be brief.", tools, claims }),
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
    if (provider === "openai.chat") return;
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
    expect(sent(requests[1])).toContain(`${PIXEL}"`);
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
  for (const given of ["openai/gpt-5", undefined, { specificationVersion: "v2" }]) {
    expect(() => fromAiSdkModel(given as never)).toThrow(fault("invalid-model", "npm install"));
  }
});
