/** Conversations past one payload, continue-as-new, and what is too large. */
import { Agent, type Message, Task } from "toolwright";
import { scriptedModel } from "toolwright/testing";
import { expect, test } from "vitest";
import {
  agentOf,
  call,
  client,
  deploy,
  failure,
  historiesOf,
  logged,
  probe,
  repeating,
  report,
  resultsIn,
  start,
  textInHistory,
} from "./support.ts";

/** Characters of one, three and four bytes, and those that JSON escapes. */
const filler = (id: string, chars: number) => `${id} ${'a"\n€😀\\'.repeat(chars / 7)}`;

const sizeOf = async (id: string) => (await client.workflow.getHandle(id).describe()).historySize as number;

async function pagesOf(id: string): Promise<string[]> {
  return [...new Set((await textInHistory(id)).match(/toolwright-page-[\w-]+/g))];
}

const statusOf = async (id: string) => (await client.workflow.getHandle(id).describe()).status.name;

test("history grows with the conversation, and has each result twice at most", async () => {
  const { tool } = probe("read", {}, (id) => `<${id}> ${"x".repeat(4000)}`);
  const sizes = [];
  for (const steps of [5, 15]) {
    const run = await start(new Agent(repeating("read", steps), { tools: [tool] }));
    await run.result();
    sizes.push(await sizeOf(run.id));
    expect((await textInHistory(run.id)).split("<0>")).toHaveLength(3);
  }
  expect(sizes[1]).toBeLessThan(3 * sizes[0]);
});

test("continue-as-new keeps a pending approval, shown results and the conversation, for a cold worker too", async () => {
  const read = probe("read", {}, (id) => filler(id, 350_000));
  const refund = probe("refund", { requiresConfirmation: true });
  const show = probe("show", { showResult: true });
  const reads = ["1", "2", "3", "4", "5"].map((id) => call("read", id));
  const model = scriptedModel([call("show"), ...reads, ["Almost.", call("read", "6"), call("refund")], ""]);
  const agent = new Agent(model, { tools: [read.tool, refund.tool, show.tool], maxResultChars: 500_000 });
  const run = await start(agent);
  const pending = await run.pending();
  await expect.poll(async () => (await historiesOf(run.id)).length, { timeout: 60_000 }).toBe(2);
  expect(await run.pending()).toEqual(pending);
  const pages = await pagesOf(run.id);
  expect(await statusOf(pages[0])).toBe("RUNNING");

  deploy(run.id, agent, { isCold: true });
  await run.answer({ [pending[0].id]: { approve: true } });
  expect(await run.result()).toBe("show\n\nAlmost.");
  const messages = await run.messages();
  const expected = [...read.runs.map((id) => filler(id, 350_000)), "refund"];
  expect(resultsIn(messages).slice(1).join() === expected.join()).toBe(true);
  expect(JSON.stringify(model.requests.at(-1)?.messages).length).toBe(JSON.stringify(messages).length);
  expect([read.runs.length, refund.runs.length]).toEqual([6, 1]);
  for (const page of pages) await expect.poll(() => statusOf(page), { timeout: 30_000 }).toBe("COMPLETED");
});

test("maxSteps counts across continue-as-new", async () => {
  const { tool, runs } = probe("read", {}, (id) => filler(id, 350_000));
  const run = await start(new Agent(repeating("read", 20), { tools: [tool], maxSteps: 8, maxResultChars: 500_000 }));
  const { code, message } = await failure(run.result());
  expect([code, message]).toEqual(["max-steps", expect.stringMatching(/after 8 steps.*messages\(\)/)]);
  expect(runs).toHaveLength(8);
  expect((await historiesOf(run.id)).length).toBeGreaterThan(1);
});

test("a history and an attachment that are each larger than a payload arrive whole", async () => {
  const text = filler("old", 1_400_000);
  const history: Message[] = [
    { role: "user", content: [{ type: "text", text: "Read it." }] },
    { role: "assistant", content: [{ type: "tool-call", id: "a", tool: "read", input: {} }] },
    { role: "tool", content: [{ type: "tool-result", id: "a", text } as never] },
  ];
  const task = new Task({ description: "Compare.", attachments: [new File([text], "new.txt")] });
  const agent = agentOf([
    ({ messages }) => `${resultsIn(messages)[0] === text} ${Object(messages[3].content[0]).data === text}`,
  ]);
  const run = await start(agent, task, { history });
  expect(await run.result()).toBe("true true");
  expect(await run.messages()).toHaveLength(5);
  expect(await sizeOf(run.id)).toBeLessThan(20_000);
});

test("a turn of 150 calls runs each once", async () => {
  const { tool, runs } = probe("find");
  const calls = Array.from({ length: 150 }, (_, index) => call("find", `${index}`));
  const run = await start(agentOf([calls, report], { tools: [tool] }));
  expect(await run.result()).toBe(calls.map(({ args }) => `find ${args.id}`).join(" | "));
  expect(runs).toHaveLength(150);
});

const HUGE = "x".repeat(2_500_000);

test("a result past the limit tells the model that the call ran, and the developer the fix", async () => {
  const { tool, runs } = probe("read", { idempotent: true }, () => HUGE);
  const run = await start(agentOf([call("read"), report], { tools: [tool], maxResultChars: 3e6 }));
  expect(await run.result()).toMatch(/^! .*limit on Temporal.*did run.*maxResultChars/);
  await expect
    .poll(() => logged.some(({ message }) => message.includes("maxResultChars")), { timeout: 30_000 })
    .toBe(true);
  expect(runs).toHaveLength(1);
});

test("an input, an answer, a reply or an output past the limit is refused with the fix", async () => {
  const tooLarge = async (work: Promise<unknown>, fix: RegExp) => {
    const { code, message } = await failure(work);
    expect([code, message]).toEqual(["payload-too-large", expect.stringMatching(fix)]);
  };
  await tooLarge(start(agentOf([]), "Go.", { input: HUGE }), /Pass ids/);
  await tooLarge((await start(agentOf([HUGE]))).result(), /maxTokens/);
  const show = probe("show", { showResult: true }, () => "x".repeat(800_000)).tool;
  const showing = agentOf([[call("show"), call("show")], "Done."], { tools: [show] });
  await tooLarge((await start(showing)).result(), /Show links/);

  const run = await start(
    agentOf([call("ship"), report], { tools: [probe("ship", { externalExecution: true }).tool] }),
  );
  await run.pending();
  await tooLarge(run.answer({ call_1: { result: HUGE } }), /reference/);
  await run.answer({ call_1: { result: undefined } });
  expect(await run.result()).not.toMatch(/^!/);
});
