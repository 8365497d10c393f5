import { EventEmitter } from "node:events";
import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { codeMode } from "../../runtime/hosts/code/index.ts";
import { Agent, defineTool, ToolError } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { fault, gate, probe, settle, throwing } from "../tools/support.ts";
import { outputOf, programming, stored } from "./support.ts";

/** A tool that takes a number, and notes each one that it runs with. */
function counting(name: string, options = {}, run = (n: number): unknown => n) {
  const ran: number[] = [];
  const note = ({ n }) => (ran.push(n) ? run(n) : undefined);
  const input = z.object({ n: z.number() });
  return { ran, tool: defineTool({ name, description: "Counts.", input, run: note, ...options }) };
}

const asking = { requiresConfirmation: true };
const approve = { approve: true } as const;

describe("an inner call", () => {
  test("has events under its program, and passes middleware, hooks and the cache", async () => {
    const { tool, ran } = counting("get", { cacheResults: true });
    const seen = [];
    const use = [{ tool: ({ name, callId }, next) => (seen.push({ name, callId }) ? next() : undefined) }];
    const postHook = ({ name, result }) => (name === "get" ? result * 10 : undefined);
    const code = "return [await tools.get({ n: 1 }), await tools.get({ n: 1 })];";
    const { agent, events, onEvent, told } = programming(codeMode([tool]), code, { use, postHook });
    await agent.run("Go.", { onEvent });
    expect([told(), ran]).toEqual(["[10,10]", [1]]);
    expect(seen.map(({ name }) => name)).toEqual(["run_code", "get", "get"]);
    expect(new Set(seen.map(({ callId }) => callId)).size).toBe(3);
    const results = events.filter(({ type }) => type === "tool-result");
    expect(results).toMatchObject([{ id: "p/1", parent: "p" }, { id: "p/2", parent: "p", attempts: 0 }, { id: "p" }]);
  });

  test("is checked, and its errors are those that a model may read", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    const { tool, ran } = counting("get");
    const tools = [
      tool,
      probe(throwing(new TypeError("SECRET")), { name: "leak" }),
      probe(throwing(new ToolError("Sold out.")), { name: "tell" }),
      probe(() => ({ token: "SECRET", socket: new EventEmitter() }), { name: "live" }),
    ];
    const calls = ["get({ n: NaN })", "get(1)", "get({ n: 1 }, 2)", "gte()", "leak()", "tell()", "live()"];
    const output = await outputOf(calls.map((it) => `await tools.${it}.catch(console.log);`).join("\n"), tools);
    log.mockRestore();
    expect(output).toMatch(/expected a number.*JSON object.*JSON object.*mean "get".*TypeError.*Sold out.*withheld/s);
    expect(output).not.toContain("SECRET");
    expect(ran).toEqual([]);
  });

  test("gives the program more than the model could take, and a placeholder for a file", async () => {
    const long = probe(() => new Blob(["x".repeat(200_000)]).stream(), { name: "long" });
    const photo = probe(() => ({ photo: new Blob(["abc"], { type: "image/png" }) }));
    const output = await outputOf("return [(await tools.long()).length, await tools.probe()];", [long, photo]);
    expect(output).toBe('[200000,{"photo":"[image/png, 3 bytes]"}]');
  });

  test("gives those who watch no more than a direct call would", async () => {
    const long = probe(() => "x".repeat(5000));
    const { agent, events, onEvent } = programming(codeMode([long]), "await tools.probe();", { maxResultChars: 100 });
    await agent.run("Go.", { onEvent });
    const { encoded } = events.find(({ type }) => type === "tool-result");
    expect(encoded.text).toMatch(/^x{75}\n\[Cut.*\nx{25}$/);
  });

  test("runs beside at most `concurrentCalls` others, and alone if it is sequential", async () => {
    const widths = { get: [], put: [] };
    let running = 0;
    const work = (name) => async () => {
      widths[name].push(++running);
      await settle();
      running--;
    };
    const tools = [probe(work("get"), { name: "get" }), probe(work("put"), { name: "put", sequential: true })];
    const code = 'await Promise.all("get get get get put put get".split(" ").map((name) => tools[name]()));';
    await outputOf(code, tools, { limits: { concurrentCalls: 3 } });
    expect([Math.max(...widths.get), widths.get.at(-1), widths.put]).toEqual([3, 1, [1, 1]]);
  });

  test("cannot be one that ends the run", () => {
    expect(() => codeMode([probe(() => 1, { stopAfterToolCall: true })])).toThrow(fault("unsupported-tool", "probe"));
  });
});

describe("the end of a program", () => {
  test("waits for calls that were not awaited", async () => {
    const { tool, ran } = counting("get");
    const code = "[1, 2].forEach(async (n) => tools.get({ n: await tools.get({ n }) + 10 })); return 0;";
    expect([await outputOf(code, [tool]), ran]).toEqual(["0", [1, 2, 11, 12]]);
  });

  test("after an error, started calls end, no other starts, and the model is told of each", async () => {
    const failed = gate();
    const slow = counting("slow", {}, () => failed.opened);
    const fail = counting("fail", {}, throwing(new ToolError("No.")));
    const [pay, last] = [counting("pay", asking), counting("last", { sequential: true })];
    const code = `console.log("Starting.");
      const failing = tools.fail({ n: 0 });
      await Promise.all([failing, tools.slow({ n: 1 }), tools.pay({ n: 2 }), tools.last({ n: 3 })]);`;
    const { agent, events, told } = programming(codeMode([slow.tool, pay.tool, last.tool, fail.tool]), code);
    const onEvent = (event) => {
      events.push(event);
      if (event.type === "tool-result" && event.tool === "fail") setTimeout(failed.open, 50);
    };
    expect((await agent.run("Go.", { onEvent })).status).toBe("done");
    expect(told()).toMatchInlineSnapshot(`
      "The program failed at line 2. ToolError: No.
      2 | const failing = tools.fail({ n: 0 });
      These calls have already taken effect, and a new program would repeat them:
      - slow({"n":1})
      These calls failed:
      - fail({"n":0})
      These calls did not run:
      - pay({"n":2})
      - last({"n":3})
      Its output:
      Starting."
    `);
    expect([pay.ran, last.ran]).toEqual([[], []]);
    expect(events).toContainEqual(expect.objectContaining({ type: "tool-result", id: "p/3", reason: "aborted" }));
  });
});

describe("a pause", () => {
  test("replays the same time, random numbers and key order, and shows each text once", async () => {
    const { tool, ran } = counting("pay", asking);
    const tools = [
      tool,
      probe(() => ({ b: 1, a: { d: 1, c: 2 } })),
      probe(() => "4242", { name: "card", showResult: true }),
    ];
    const code = `console.log(JSON.stringify(await tools.probe()), await tools.card());
      const n = Math.random() + (Date.now() % 1000);
      await tools.pay({ n });
      return n === (await tools.pay({ n }));`;
    const { agent, told } = programming(codeMode(tools), code);
    let run = await agent.run("Go.");
    const { n } = run.pending[0].args;
    while (run.status === "paused") run = await agent.resume(stored(run.state), { [run.pending[0].id]: approve });
    expect([told(), ran]).toEqual(['{"b":1,"a":{"d":1,"c":2}} undefined\nReturned: true', [n, n]]);
    expect(run.toolCalls[0].shown).toBe("4242");
  });

  test("takes every kind of answer, and one state goes on once", async () => {
    const pay = counting("pay", asking);
    const tools = [
      pay.tool,
      counting("ask", { requiresUserInput: true }).tool,
      counting("far", { externalExecution: true }).tool,
    ];
    const code = `const calls = [tools.pay({ n: 1 }), tools.pay({ n: 2 }), tools.ask(), tools.far({ n: 4 })];
      return Promise.all(calls.map((call) => call.catch((error) => error.message)));`;
    const { agent, told } = programming(codeMode(tools), code);
    const { state } = await agent.run("Go.");
    const answers = {
      "p/1": { ...approve, args: { n: 9 } },
      "p/2": { deny: "Too much." },
      "p/3": { input: { n: 3 } },
      "p/4": { result: [4] },
    };
    await agent.resume(stored(state), answers);
    expect(JSON.parse(told())).toEqual([9, expect.stringContaining("Too much."), 3, [4]]);
    await expect(agent.resume(stored(state), answers)).rejects.toMatchObject({ code: "already-answered" });
    expect(pay.ran).toEqual([9]);
  });

  test("an approval runs even if a denial beside it ends the program, and an external call may have run", async () => {
    const pay = counting("pay", asking, (n) => new Promise((resolve) => setTimeout(resolve, 30, n)));
    const far = counting("far", { externalExecution: true });
    const code = "await Promise.all([...[1, 2, 3, 4].map((n) => tools.pay({ n })), tools.far({ n: 5 })]);";
    const { agent, told } = programming(codeMode([pay.tool, far.tool]), code);
    const { state } = await agent.run("Go.");
    await agent.resume(state, { "p/1": { deny: "No." }, "p/2": approve, "p/3": approve });
    expect(pay.ran).toEqual([2, 3]);
    expect(told()).toMatch(
      /taken effect[^-]*- pay\S*2\S*\n- pay\S*3.*may have taken effect:\n- far.*did not run:.*1.*4/s,
    );
  });

  test("a sequential call waits for the answer before it", async () => {
    const [pay, mail] = [counting("pay", asking), counting("mail", { sequential: true })];
    const { agent } = programming(codeMode([pay.tool, mail.tool]), "tools.pay({ n: 1 }); tools.mail({ n: 2 });");
    const { state } = await agent.run("Go.");
    expect(mail.ran).toEqual([]);
    await agent.resume(stored(state), { "p/1": approve });
    expect([pay.ran, mail.ran]).toEqual([[1], [2]]);
  });

  test("of a sub-agent in a program comes up, and its tokens count", async () => {
    const { tool, ran } = counting("pay", asking);
    const usage = { inputTokens: 7, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
    const model = scriptedModel([{ content: { tool: "pay", args: { n: 1 }, id: "c" }, usage }, "Paid."]);
    const clerk = new Agent(model, { tools: [tool] }).asTool({ name: "clerk", description: "Pays." });
    const { agent, told } = programming(codeMode([clerk]), 'return tools.clerk({ task: "Pay." });');
    const { state, pending } = await agent.run("Go.");
    expect(pending).toMatchObject([{ id: "p/1/c", parent: "p/1", tool: "pay" }]);
    const run = await agent.resume(stored(state), { "p/1/c": approve });
    expect([told(), ran, run.usage.inputTokens]).toEqual(["Paid.", [1], 7]);
  });

  test("a tool that has changed is asked about again", async () => {
    const code = "await tools.pay({ n: 1 });";
    const { state } = await programming(codeMode([counting("pay", asking).tool]), code).agent.run("Go.");
    const { tool, ran } = counting("pay", { ...asking, description: "Now in dollars." });
    const run = await programming(codeMode([tool]), code).agent.resume(state, { "p/1": approve });
    expect([run.pending, ran]).toMatchObject([[{ id: "p/1", changed: true }], []]);
  });

  test("a replay that makes other calls acts on no answer", async () => {
    const { tool, ran } = counting("pay", asking);
    const { agent, told } = programming(codeMode([tool]), "await tools.pay({ n: Math.random() });");
    const { state } = await agent.run("Go.");
    await agent.resume(JSON.parse(JSON.stringify(state).replace(/"seed":\d+/, '"seed":1')), { "p/1": approve });
    expect([told(), ran]).toEqual([expect.stringContaining("no answer was acted on"), []]);
  });
});

describe("a stored program", () => {
  const resume = async (edit = (text: string) => text) => {
    const [get, pay] = [counting("get"), counting("pay", asking)];
    const { agent, told } = programming(codeMode([get.tool, pay.tool]), "", {
      claims: { claim: async (key) => !key.includes("asked") },
    });
    const text = readFileSync(new URL("../../fixtures/formats/program-v1.json", import.meta.url), "utf8");
    await agent.resume(JSON.parse(edit(text)), { "p/3": approve, "p/4": approve });
    return { told: told(), ran: [get.ran, pay.ran] };
  };

  test("of version 1 goes on", async () => {
    expect(await resume()).toMatchInlineSnapshot(`
      {
        "ran": [
          [],
          [
            201,
            102,
          ],
        ],
        "told": "{"order":[2,1],"year":2027,"random":0.44847137831431017}",
      }
    `);
  });

  test("of a later version runs nothing", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    const { told, ran } = await resume((text) => text.replace(/("saved": \{\s*"v": )1/, "$12"));
    expect([told, ran]).toEqual([expect.stringContaining("unknown-version"), [[], []]]);
    log.mockRestore();
  });
});

test("onToolError cannot hide which calls of a failed program took effect", async () => {
  const code = "await tools.pay({ n: 1 }); null.x;";
  const { agent, told } = programming(codeMode([counting("pay").tool]), code, { onToolError: () => "It failed." });
  await agent.run("Go.");
  expect(told()).toMatch(/effect.*pay|pay.*effect/s);
});
