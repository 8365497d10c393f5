/** `use`, a run's tools, `enabled`, and what a stream offers. */
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { Agent, type Middleware, type RunEvent, ToolError } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { collect, failure, never, probe, resultsIn, setUp, toolNames } from "./support.ts";

const APPROVE = { approve: true } as const;

describe("middleware", () => {
  test("wraps the run, each request and each call, the first outermost and a run's inside", async () => {
    const log: string[] = [];
    const around = (name: string): Middleware => {
      const part = (kind: string) => (info, next) => {
        expect(info).toMatchObject({ runId: expect.any(String), deps: "Ada", signal, usage: {} });
        log.push(`${name} ${kind} ${info.step} ${info.usage.inputTokens}`);
        return next();
      };
      return { run: part("run"), model: part("model"), tool: part("tool") };
    };
    const { signal } = new AbortController();
    const { agent } = await setUp([[toolCall("find")], "Ok"], { tools: [probe("find").tool], use: [around("a")] });
    await agent.do("Go", { deps: "Ada", signal, use: [around("b")] });
    const steps = ["run 0 0", "model 1 0", "tool 1 10", "model 2 10"];
    expect(log).toEqual(steps.flatMap((step) => [`a ${step}`, `b ${step}`]));
  });

  test("changes a request and never the transcript, and a tool that it left out is refused", async () => {
    const wipe = probe("wipe");
    const narrow: Middleware = {
      model: (request, next) =>
        next({
          ...request,
          system: "Be brief.",
          tools: request.tools.filter(({ name }) => name !== "wipe"),
          messages: [{ role: "user", content: [{ type: "text", text: "Redacted" }] }, ...request.messages.slice(1)],
        }),
    };
    const model = scriptedModel([{ tool: "wipe" }, "Ok"]);
    const run = await new Agent(model, { tools: [wipe.tool, probe("find").tool], use: [narrow] }).run("Secret", {
      deps: 1,
    });
    expect(model.requests[0]).toMatchObject({ system: "Be brief.", tools: [{ name: "find" }] });
    expect(JSON.stringify(model.requests)).not.toMatch(/Secret|deps/);
    expect([run.messages[0]?.content, run.toolCalls, wipe.runs]).toMatchObject([
      [{ text: "Secret" }],
      [{ reason: "unknown-tool" }],
      [],
    ]);
  });

  test("may ask again, which withdraws what was streamed and counts both requests", async () => {
    const again: Middleware = { model: (request, next) => next(request).then(() => next(request)) };
    const { agent } = await setUp(["Draft", "Final"], { use: [again] });
    const stream = agent.stream("Go");
    const said = (await collect(stream)).map((event) => (event.type === "text" ? event.text : `[${event.type}]`));
    expect(said.join("")).toBe("[step-start]Draft[retry]Final[step-end][end]");
    expect(await stream.result).toMatchObject({ output: "Final", usage: { inputTokens: 20 } });
  });

  test("may answer by itself, and that is streamed", async () => {
    const canned: Middleware = { model: () => ({ content: [{ type: "text", text: "Hi." }], stop: "end" }) };
    const events = await collect(new Agent(scriptedModel([]), { use: [canned] }).stream("Go"));
    expect(events.map(({ type }) => type)).toEqual(["step-start", "text", "step-end", "end"]);
  });

  const broken = () => Promise.reject(new Error("Broken"));
  test.each<[string, () => unknown, Middleware["tool"], string, number]>([
    ["replace a result", () => "raw", async (_, next) => `${await next()}!`, "raw!", 1],
    ["forget to return", () => "raw", async (_, next) => void (await next()), "raw", 1],
    ["take a failure", broken, (_, next) => next().catch((error) => error.message), "Broken", 1],
    ["veto", () => "raw", () => Promise.reject(new ToolError("No.")), "! The call was not run: No.", 0],
    [
      "throw after the call",
      () => "raw",
      (_, next) => next().then(broken),
      "! The call ran, but its result was withheld: Error",
      1,
    ],
    ["try again", () => "raw", (_, next) => next().then(() => next()), "raw", 2],
  ])("around a tool may %s", async (_, body, tool, told, times) => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const find = probe("find", {}, body);
    const { agent, api } = await setUp([[toolCall("find")], "Ok"], { tools: [find.tool], use: [{ tool }] });
    await agent.do("Go");
    expect([resultsIn(api.requests[1]), find.runs.length]).toEqual([[told], times]);
  });

  test("cannot make an approved call or a run happen twice", async () => {
    const twice = (_, next) => next().then(() => next());
    const pay = probe("pay", { requiresConfirmation: true });
    const { agent, api } = await setUp([[toolCall("pay")], "Ok"], {
      tools: [pay.tool],
      use: [{ run: twice, tool: twice }],
    });
    await agent.do("Go", { onPending: () => APPROVE });
    expect([pay.runs.length, api.requests.length]).toEqual([1, 2]);
  });

  test("that refuses a resume spends nothing, and one that throws afterwards loses nothing", async () => {
    const pay = probe("pay", { requiresConfirmation: true });
    const { agent } = await setUp([[toolCall("pay", {}, "a")], "Ok"], { tools: [pay.tool] });
    const { state } = await agent.run("Go");
    await expect(agent.resume(state, { a: APPROVE }, { use: [{ run: broken }] })).rejects.toThrow("Broken");
    const error = await failure(
      agent.resume(state, { a: APPROVE }, { use: [{ run: (_, next) => next().then(broken) }] }),
    );
    expect(error).toMatchObject({ code: "run-failed", run: { toolCalls: [{ result: "pay" }] } });
  });

  test.each([[() => {}], [{ modle: () => {} }], [undefined]])("%s is refused", (middleware) => {
    expect(() => new Agent(scriptedModel([]), { use: [middleware as never] })).toThrow(/"use" must be/);
  });
});

test("a run's tools join the Agent's, and are given again to resume", async () => {
  const pay = probe("pay", { requiresConfirmation: true });
  const { agent, api } = await setUp([[toolCall("pay", {}, "a")], "Ok"], { tools: [probe("find").tool] });
  const { state } = await agent.run("Go", { tools: [pay.tool] });
  await expect(agent.resume(state, { a: APPROVE })).rejects.toMatchObject({ code: "missing-tool" });
  await agent.resume(state, { a: APPROVE }, { tools: [pay.tool] });
  expect([toolNames(api.requests[0]), pay.runs]).toEqual([["find", "pay"], [""]]);
});

test("enabled hides a tool and its instructions, and refuses its calls, approved ones too", async () => {
  const pay = probe("pay", { requiresConfirmation: true, enabled: async ({ deps }) => deps === "staff" });
  const model = scriptedModel([{ tool: "pay" }, "No.", { tool: "pay", id: "a" }, "No."]);
  const agent = new Agent(model, { tools: [pay.tool] });
  const guest = await agent.run("Go", { deps: "guest" });
  expect([model.requests[0], guest.toolCalls]).toMatchObject([{ tools: [], system: "" }, [{ reason: "unknown-tool" }]]);
  const { state } = await agent.run("Go", { deps: "staff" });
  const demoted = await agent.resume(state, { a: APPROVE }, { deps: "guest" });
  expect([demoted.toolCalls, pay.runs]).toMatchObject([[{ reason: "vetoed" }], []]);
  await expect(pay.tool.call({}, { deps: "guest", answer: APPROVE })).rejects.toThrow("not available");
});

describe("a stream", () => {
  test("gives each event its run and step, and arguments as they form under the id that the call will have", async () => {
    const turn = (id: string) => [toolCall("find", { id }, "same")];
    const model = scriptedModel([{ tool: "find", args: { id: "1" }, id: "same" }, { tool: "find", id: "same" }, "Ok"]);
    const viaSdk = (await setUp([turn("1"), turn("2"), "Ok"], { tools: [probe("find").tool] })).agent;
    for (const agent of [viaSdk, new Agent(model, { tools: [probe("find").tool] })]) {
      const stream = agent.stream("Go");
      const events: RunEvent[] = await collect(stream);
      const calls = events.filter((event) => event.type === "tool-call");
      const deltas = events.filter((event) => event.type === "tool-input-delta");
      const formed = calls.map(({ id }) => deltas.flatMap((delta) => (delta.id === id ? delta.text : [])).join(""));
      expect(formed.map((json) => JSON.parse(json))).toEqual(calls.map(({ args }) => args));
      expect(calls.map(({ id, step }) => [id === "same", step])).toEqual([
        [true, 1],
        [false, 2],
      ]);
      expect(new Set(events.map(({ runId }) => runId))).toEqual(new Set([(await stream.result).runId]));
      expect(events.filter(({ type }) => type === "step-end").map(({ step }) => step)).toEqual([1, 2, 3]);
    }
  });

  const threeSteps = () => {
    const model = scriptedModel([{ tool: "find" }, { tool: "find" }, "Ok"]);
    return { model, stream: new Agent(model, { tools: [probe("find").tool] }).stream("Go") };
  };

  test("holds the next step back for a slow reader", async () => {
    const { model, stream } = threeSteps();
    const { result } = stream;
    for await (const event of stream) {
      await delay(2);
      expect(model.requests.length).toBeLessThanOrEqual(event.step);
    }
    expect((await result).output).toBe("Ok");
  });

  test.each([0, 1])("has its result with a reader that took %i events and no more", async (count) => {
    const { stream } = threeSteps();
    if (count > 0) await stream.next();
    expect((await stream.result).output).toBe("Ok");
  });

  test("rejects its result with what stops the run from starting", async () => {
    await expect(new Agent(scriptedModel([])).stream("").result).rejects.toMatchObject({ code: "invalid-task" });
  });
});

test("an abort does not wait for onToolError", async () => {
  const controller = new AbortController();
  const onToolError = () => {
    controller.abort();
    return never();
  };
  const { tool } = probe("find", {}, () => Promise.reject(new Error("Broken")));
  const agent = new Agent(scriptedModel([{ tool: "find" }]), { tools: [tool], onToolError });
  expect((await failure(agent.do("Go", { signal: controller.signal }))).code).toBe("aborted");
});

test("a sequential call that times out and goes on overlaps with none after it", async () => {
  let [running, most] = [0, 0];
  const { tool } = probe("write", { sequential: true, timeout: "20ms" }, async (id) => {
    most = Math.max(most, ++running);
    await (id === "hangs" ? never() : delay(25));
    running--;
  });
  const write = (id: string) => ({ tool: "write", args: { id } });
  const model = scriptedModel([[write("1"), write("2"), write("hangs")], write("4"), "Ok"]);
  const { toolCalls } = await new Agent(model, { tools: [tool] }).run("Go");
  expect([most, toolCalls[0]?.reason, toolCalls.length]).toEqual([1, "timeout", 4]);
});

test("after an empty turn, the answer is what the model wrote beside its call", async () => {
  const { agent } = await setUp([["It is 8.", toolCall("log")], []], { tools: [probe("log").tool] });
  expect(await agent.do("Go")).toBe("It is 8.");
});
