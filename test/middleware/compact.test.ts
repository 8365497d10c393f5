/** Against a stand-in that refuses a request past its window. */
import { expect, test } from "vitest";
import { Agent, anthropic, type Message } from "../../runtime/index.ts";
import { compact, fallback } from "../../runtime/middleware/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { collect, failure, MODEL, probe } from "../agent/support.ts";
import { reordered } from "../providers/support.ts";
import { type MessagesRequest, textOf, thinking, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const WINDOW = 8000;
const long = (label: string, words = 150) => `${label} ${"lorem ".repeat(words)}`;
const isSummary = (request: MessagesRequest) => textOf(request.system).startsWith("You summarise");

/** Its summary is the labels that it has read, so a test can see that none was lost. */
function summaryOf(request: MessagesRequest): string {
  const labels = textOf(request.messages[0]?.content).match(/Q\d+\b/g);
  return `Asked: ${[...new Set(labels)].join(" ")}`;
}

async function chat(callsPerTurn: number, resultWords = 150) {
  const summaries: MessagesRequest[] = [];
  let latest: MessagesRequest | undefined;
  const api = await standIn(
    (request) => {
      if (isSummary(request)) return summaryOf(summaries[summaries.push(request) - 1] as MessagesRequest);
      latest = request;
      const hasResults = toolResults(request).length > 0 || textOf(request.messages.at(-1)?.content).includes("Asked:");
      const calls = hasResults ? [] : Array.from({ length: callsPerTurn }, () => toolCall("read"));
      return [thinking("Hm."), ...(calls.length > 0 ? calls : [long("Answer")])];
    },
    { contextTokens: WINDOW, record: false },
  );
  const { tool, runs } = probe("read", {}, () => long("Page", resultWords));
  const agent = new Agent(anthropic(MODEL, api.options), { tools: [tool] });
  return { agent, api, runs, summaries, sent: () => JSON.stringify(latest) };
}

test.each([0, 1])("200 long turns with %i calls each go on, and the transcript stays whole", async (calls) => {
  const { agent, summaries, sent } = await chat(calls);
  const use = [compact({ atTokens: WINDOW * 0.7 })];
  let history: Message[] = [];
  for (let turn = 0; turn < 200; turn++) history = (await agent.run(long(`Q${turn}`), { history, use })).messages;
  const asked = history.filter(({ role }) => role === "user").map(({ content }) => Object(content[0]).text);
  expect(asked).toEqual(Array.from({ length: 200 }, (_, turn) => long(`Q${turn}`)));
  expect(history).toHaveLength(200 * (2 + 2 * calls));
  expect(new Set(sent().match(/Q\d+\b/g)).size).toBe(200);
  // Each summary is paid for once, and covers several turns.
  expect(summaries.length).toBeLessThan(50);
});

test("a run that overflowed resumes under compact, though the window is not known", async () => {
  const { agent, api, summaries } = await chat(0);
  const history = Array.from({ length: 100 }, (_, turn) => ({
    role: turn % 2 ? "assistant" : "user",
    content: long(`Q${turn}`),
  }));
  const { code, run } = await failure(agent.run("Go on.", { history: history as never }));
  expect(code).toBe("context-overflow");
  const stream = agent.resumeStream(run.state, {}, { use: [compact()] });
  const said = (await collect(stream)).flatMap((event) => (event.type === "text" ? event.text : []));
  const { messages, output } = await stream.result;
  expect([said.join(""), messages.length]).toEqual([output, 102]);
  expect(messages.at(-2)?.summary?.match(/Q\d+/g)).toHaveLength(100);

  const paid = summaries.length;
  await agent.do("More.", { history: reordered(messages), use: [compact()] });
  expect(summaries).toHaveLength(paid);
  expect(JSON.stringify(api.refusals.splice(0))).toContain("too long");
});

test("one turn whose results fill the window by themselves is summarised too", async () => {
  const { agent, api, runs } = await chat(12, 1000);
  const run = await agent.run("Q1", { use: [compact()] });
  expect([run.status, runs.length, run.messages[2]?.summary]).toEqual(["done", 12, "Asked: Q1"]);
  expect(JSON.stringify(api.refusals.splice(0))).toContain("too long");
});

test("another model can write the summary, which is counted and is kept when the request after it fails", async () => {
  const writer = scriptedModel([{ content: "So far.", usage: { inputTokens: 7 } }]);
  const model = scriptedModel([new Error("Down"), "Ok"]);
  const agent = new Agent(model, { use: [compact({ atTokens: 500, model: writer })] });
  const history = [
    { role: "user", content: long("Q1") },
    { role: "assistant", content: long("A1") },
  ] as const;
  const { run } = await failure(agent.do(long("Q2", 50), { history }));
  expect([run.usage.inputTokens, (await agent.resume(run.state)).output, writer.requests.length]).toEqual([7, "Ok", 1]);
  expect(model.requests[1]?.messages.map(({ content }) => Object(content[0]).text)).toEqual([
    expect.stringContaining("So far."),
    long("Q2", 50),
  ]);
});

test("a new message that fills the window by itself fails the run, and is not replaced by a summary", async () => {
  const { agent, api, summaries } = await chat(0);
  const { code } = await failure(agent.run(long("Q1", 2 * WINDOW), { use: [compact()] }));
  expect([code, summaries]).toEqual(["context-overflow", []]);
  expect(JSON.stringify(api.refusals.splice(0))).toContain("too long");
});

test("a summary goes through the middleware after compact, so a spare model can write it", async () => {
  const down = scriptedModel([new Error("Down"), "Ok"]);
  const spare = scriptedModel(["So far."]);
  const history = [
    { role: "user", content: long("Q1") },
    { role: "assistant", content: long("A1") },
  ] as const;
  const use = [compact({ atTokens: 500 }), fallback(spare)];
  const run = await new Agent(down, { use }).run(long("Q2", 50), { history });
  expect([run.output, run.messages[2]?.summary]).toEqual(["Ok", "So far."]);
});
