/** The model's mistakes and the tools' oddities: each gets one result, and the run goes on. */

import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool, RetryableError, ToolError } from "../../runtime/index.ts";
import { png } from "../support/stand-in/images.ts";
import { rawToolCall, toolCall } from "../support/stand-in/index.ts";
import { failure, never, probe, resultsIn, setUp } from "./support.ts";

test("JSON text is parsed only where no string is allowed", async () => {
  const input = z.object({ ids: z.array(z.number()), note: z.string() });
  const label = defineTool({ name: "label", description: "Labels.", input, run: (args) => args });
  const { agent } = await setUp([[toolCall("label", { ids: "[4,5]", note: "[6]" })], "Ok"], { tools: [label] });
  expect((await agent.run("Go")).toolCalls[0]?.result).toEqual({ ids: [4, 5], note: "[6]" });
});

test("one error result names every fault", async () => {
  const input = z.object({ to: z.object({ zip: z.string() }), speed: z.enum(["slow", "fast"]) });
  const ship = defineTool({ name: "ship", description: "Ships.", input, run: () => "sent" });
  const { agent, api } = await setUp([[toolCall("ship", { to: {}, speed: "warp" })], "Ok"], { tools: [ship] });
  await agent.do("Go");
  expect(resultsIn(api.requests[1])).toEqual([expect.stringMatching(/^! .*to\.zip.*speed.*"slow".*"fast"/s)]);
});

test("unknown tools, a __proto__ key and malformed or bottomless JSON are errors that run nothing", async () => {
  const { tool, runs } = probe("find");
  const texts = ['{"__proto__":{"id":"x"}}', '{"id":"a', "[1]", `{"id":${"[".repeat(1e5)}${"]".repeat(1e5)}}`];
  const calls = [toolCall("constructor"), toolCall("fnd"), ...texts.map((json) => rawToolCall("find", json))];
  const { agent, api } = await setUp([calls, "Ok"], { tools: [tool] });
  await agent.do("Go");
  const expected = [/no tool "constructor"/, /"find"\?/, /__proto__/, /JSON/, /JSON/, /JSON/];
  expect(resultsIn(api.requests[1])).toEqual(expected.map(({ source }) => expect.stringMatching(`^! [^]*${source}`)));
  expect([runs, Reflect.get({}, "id")]).toEqual([[], undefined]);
});

test("after an abort, exactly three results open the next message", async () => {
  const controller = new AbortController();
  const quick = probe("quick");
  const slow = probe("slow", {}, () =>
    delay(5)
      .then(() => controller.abort())
      .then(never),
  );
  const { agent, api } = await setUp([[toolCall("quick"), toolCall("gone"), toolCall("slow")], "Resumed", "Asked"], {
    tools: [quick.tool, slow.tool],
  });
  const { code, run } = await failure(agent.do("Go", { signal: controller.signal }));
  expect(code).toBe("aborted");
  await agent.resume(run.state);
  await agent.do("And?", { history: run.messages });
  expect(resultsIn(api.requests[1])).toEqual([
    "quick",
    expect.stringContaining("no tool"),
    expect.stringContaining("outcome is unknown"),
  ]);
  expect(api.requests[2]?.messages.slice(0, 3)).toEqual(api.requests[1]?.messages);
  expect([quick.runs, slow.runs]).toEqual([[""], [""]]);
});

test("a tool that ignores its timeout and rejects later gives one error result", async () => {
  let reject = (_: Error): void => {};
  const { tool } = probe("slow", { timeout: "30ms" }, () => new Promise((_, fail) => (reject = fail)));
  const { agent, api } = await setUp([[toolCall("slow")], "Ok"], { tools: [tool] });
  const run = await agent.run("Go");
  // Vitest fails the file on an unhandled rejection.
  reject(new Error("late"));
  await delay(1);
  expect(run.toolCalls).toMatchObject([{ reason: "timeout", attempts: 1 }]);
  expect(resultsIn(api.requests[1])).toEqual([expect.stringMatching(/^! .*timed out.*unknown/)]);
});

test("odd throws and results are valid, and none is run again", async () => {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const values = [undefined, "", 7n, new Map([["a", 1]]), cycle, "\ud83d", "x".repeat(1e7)];
  const bodies = [() => Promise.reject(new Error("")), () => Promise.reject("secret"), ...values.map((it) => () => it)];
  const { tool, runs } = probe("odd", {}, (id) => bodies[Number(id)]?.());
  const { agent, api } = await setUp([bodies.map((_, id) => toolCall("odd", { id: `${id}` })), "Ok"], {
    tools: [tool],
  });
  const run = await agent.run("Go");
  const results = resultsIn(api.requests[1]);
  expect(results.slice(0, 2)).toEqual([expect.stringMatching(/^! .*Error/), expect.not.stringContaining("secret")]);
  expect(results.slice(2, -1)).toEqual(["Done.", '""', "7", '{"a":1}', '{"self":"[Circular]"}', "\ufffd"]);
  expect(results.at(-1)).toMatch(/^x{75000}\n\[Cut.*\nx{25000}$/);
  expect(run.toolCalls.at(-1)?.result).toHaveLength(1e7);
  expect(runs).toHaveLength(bodies.length);
});

test("an after hook that edits a cached result does not change the next hit", async () => {
  const seen: string[] = [];
  const { tool, runs } = probe("list", { cacheResults: true, cacheScope: "all" }, () => ["a"]);
  const { agent } = await setUp([[toolCall("list")], [toolCall("list")], "Ok"], {
    tools: [tool],
    postHook({ result }) {
      seen.push(String(result));
      (result as string[]).push("edited");
    },
  });
  await agent.do("Go");
  expect([seen, runs]).toEqual([["a", "a"], [""]]);
});

test("the model reads only a ToolError's message, unless onToolError chooses other text", async () => {
  const secret = Object.assign(new TypeError("postgres://ada:hunter2@db"), { code: "ECONNREFUSED" });
  const { tool } = probe("read", {}, (id) => Promise.reject(id ? new ToolError("No such row.") : secret));
  const turn = [toolCall("read"), toolCall("read", { id: "7" })];
  const { agent, another, api } = await setUp([turn, "Ok", turn, "Ok"], { tools: [tool] });
  const run = await agent.run("Go");
  expect(resultsIn(api.requests[1])).toEqual(["! The tool failed: TypeError (ECONNREFUSED)", "! No such row."]);
  expect(run.toolCalls[0]?.error).toBe(secret);
  expect(JSON.stringify([run.state, run.messages])).not.toContain("hunter2");
  const onToolError = (error: unknown, { name }: { name: string }) =>
    error === secret ? `${name} is down` : undefined;
  await another({ tools: [tool], onToolError }).do("Go");
  expect(resultsIn(api.requests[3])).toEqual(["! read is down", "! No such row."]);
});

test("a retried call keeps its callId, and the record counts the attempts", async () => {
  const ids: string[] = [];
  const { tool } = probe("send", {}, (_, { callId }) => ids.push(callId) > 1 || Promise.reject(new RetryableError("")));
  const { agent } = await setUp([[toolCall("send", {}, "toolu_1")], "Ok"], { tools: [tool] });
  expect((await agent.run("Go")).toolCalls).toMatchObject([{ status: "done", attempts: 2 }]);
  expect(ids).toEqual([ids[0], ids[0]]);
  expect(ids[0]).not.toBe("toolu_1");
});

test("an image result goes as an image block", async () => {
  const { tool } = probe("draw", {}, () => new Blob([png()], { type: "image/png" }));
  const { agent, api } = await setUp([[toolCall("draw")], "Ok"], { tools: [tool] });
  await agent.do("Go");
  expect(api.requests[1]?.messages[2]?.content).toMatchObject([
    {
      content: [
        { type: "text" },
        { type: "image", source: { media_type: "image/png", data: png().toString("base64") } },
      ],
    },
  ]);
});
