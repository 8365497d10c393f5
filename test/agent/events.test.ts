/** Watching and steering a run. */
import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import type { RunEvent, Step } from "../../runtime/index.ts";
import { thinking, toolCall } from "../support/stand-in/index.ts";
import { collect, failure, never, probe, setUp } from "./support.ts";

const kinds = (events: RunEvent<unknown>[]): string =>
  events.flatMap(({ type }, index) => (events[index - 1]?.type === type ? [] : type)).join(" ");

test("stream and onEvent give the same events, and the last carries the run", async () => {
  const { tool } = probe("load", {}, function* () {
    yield "half";
    return "all";
  });
  const [onAgent, onRun]: [RunEvent<unknown>[], RunEvent<unknown>[]] = [[], []];
  const { agent } = await setUp([[thinking("Plan it."), "Loading.", toolCall("load", {}, "a")], "It is loaded."], {
    tools: [tool],
    onEvent: (event) => onAgent.push(event),
  });
  const events = await collect(agent.stream("Go", { onEvent: (event) => onRun.push(event) }));
  expect(kinds(events)).toBe(
    "step-start thinking text tool-input-delta step-end tool-call tool-progress tool-result step-start text step-end end",
  );
  expect(events.flatMap((event) => (event.type === "text" ? event.text : [])).join("")).toBe("Loading.It is loaded.");
  expect(events.filter((event) => "id" in event && event.type !== "tool-input-delta")).toMatchObject([
    { id: "a", tool: "load", args: {} },
    { id: "a", value: "half" },
    { id: "a", status: "done", result: "all" },
  ]);
  expect(events.at(-1)).toMatchObject({ run: { status: "done", output: "It is loaded." } });
  expect([onAgent, onRun]).toEqual([events, events]);
});

test("a dropped turn is marked by a retry event, and a failure is thrown after the events before it", async () => {
  const { agent } = await setUp([
    { content: ["Dropped"], stop_reason: "schema_enforcement_failed" },
    { content: ["Cut"], stop_reason: "max_tokens" },
  ]);
  const events: RunEvent[] = [];
  const read = async () => {
    for await (const event of agent.stream("Go")) events.push(event);
  };
  expect((await failure(read())).code).toBe("truncated");
  expect(kinds(events)).toBe("step-start text retry text step-end");
});

test("leaving the loop aborts the running tool and sends no more requests", async () => {
  let signal: AbortSignal | undefined;
  const { tool } = probe("slow", {}, async function* (_, context) {
    signal = context.signal;
    yield "started";
    await never();
  });
  const { agent, api } = await setUp([[toolCall("slow")]], { tools: [tool] });
  for await (const event of agent.stream("Go")) if (event.type === "tool-progress") break;
  expect([signal?.aborted, api.requests.length]).toEqual([true, 1]);
});

test("a signal aborts a stream, and one that outlives many runs gathers no listeners", async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const { agent } = await setUp(() => "Ok");
  for (let count = 0; count < 6; count++) {
    await Promise.all([agent.do("Go", { signal }), collect(agent.stream("Go", { signal }))]);
  }
  expect(getEventListeners(signal, "abort").length).toBeLessThanOrEqual(1);
  controller.abort("enough");
  expect(await failure(collect(agent.stream("Go", { signal })))).toMatchObject({ code: "aborted", cause: "enough" });
});

test("onStep sees each step as it was, and may compact the conversation", async () => {
  const steps: Step[] = [];
  const { agent, api } = await setUp([[thinking("A"), toolCall("find")], [thinking("B"), toolCall("find")], "Ok"], {
    tools: [probe("find").tool],
    onStep: (step) => void steps.push(step),
  });
  await agent.do("Go", {
    onStep: async ({ step, messages }) =>
      step === 2 ? { messages: [{ role: "user", content: "Summary" }, ...messages.slice(-2)] } : undefined,
  });
  expect(steps.map(({ step, usage, messages }) => [step, usage.inputTokens, messages.length])).toEqual([
    [1, 10, 3],
    [2, 20, 5],
  ]);
  expect(api.requests[2]?.messages).toMatchObject([
    { content: [{ text: "Summary" }] },
    { content: [{ type: "tool_use" }] },
    { content: [{ type: "tool_result" }] },
  ]);
});

const broken = (): never => {
  throw new Error("Broken");
};

test.each([
  ["a stop", { onStep: () => ({ stop: true }) }, "stopped"],
  ["empty messages", { onStep: () => ({ messages: [] }) }, "invalid-history"],
  ["an onStep that throws", { onStep: broken }, "callback-failed"],
  ["an onEvent that throws", { onEvent: broken }, "callback-failed"],
  ["an onEvent that rejects", { onEvent: async () => broken() }, "callback-failed"],
])("%s ends the run with its results kept", async (_, options, code) => {
  const { tool, runs } = probe("pay");
  const { agent } = await setUp([[toolCall("pay")], "Ok"], { tools: [tool] });
  const error = await failure(agent.do("Go", options));
  expect(error).toMatchObject({ code, run: { toolCalls: [{ result: "pay" }] } });
  expect([(await agent.resume(error.run.state)).output, runs]).toEqual(["Ok", [""]]);
});

test("an abort does not wait for onStep", async () => {
  const controller = new AbortController();
  const { agent } = await setUp([[toolCall("find")]], { tools: [probe("find").tool] });
  const onStep = () => {
    controller.abort();
    return never();
  };
  expect((await failure(agent.do("Go", { signal: controller.signal, onStep }))).code).toBe("aborted");
});
