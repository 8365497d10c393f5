/** Each case runs in process and on Temporal, with a cold worker at every step. All that can be observed must agree. */
import { setTimeout as delay } from "node:timers/promises";
import {
  Agent,
  type AgentOptions,
  type Answer,
  type HistoryMessage,
  type PendingCall,
  RetryableError,
  type RunEvent,
  Task,
  ToolError,
} from "toolwright";
import { budget, compact, fallback } from "toolwright/middleware";
import { type ScriptedTurn, scriptedModel } from "toolwright/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { due } from "./due.ts";
import { agentOf, call, probe, report, start } from "./support.ts";

interface Case {
  turns: ScriptedTurn[];
  options?: AgentOptions;
  task?: string | Task<unknown>;
  run?: { system?: string; history?: HistoryMessage[] };
  /** Each pause answers its first pending call with the next of these. */
  answers?: Answer[];
  /** The output, or the code of the error. */
  expected: unknown;
}

const APPROVE = { approve: true } as const;
const pausing = (name = "refund") => probe(name, { requiresConfirmation: true }).tool;
const usage = { inputTokens: 7, outputTokens: 3 };
const even = z.object({ count: z.number().refine((count) => count % 2 === 0, "It must be even.") });

function timed(name: string, log: string[], options = {}) {
  return probe(name, options, async (id) => {
    log.push(`+${id}`);
    await delay(50);
    log.push(`-${id}`);
    return id;
  }).tool;
}

const CASES: Record<string, () => Case> = {
  "calls, errors and bad arguments": () => ({
    turns: [
      {
        content: ["Looking.", call("find", "1"), call("break"), call("fnd"), { tool: "find", args: { id: [] } }],
        usage,
      },
      report,
    ],
    options: {
      system: "Be brief.",
      tools: [probe("find").tool, probe("break", {}, () => Promise.reject(new ToolError("Closed."))).tool],
    },
    run: { system: "The user is Ada." },
    expected: expect.stringMatching(/^find 1 \| ! Closed\. \| ! .*"find".* \| ! .*id/s),
  }),
  "an approval, a denial and an edit": () => ({
    turns: [[call("refund", "1"), call("refund", "2"), call("refund", "3"), call("find")], report],
    options: { tools: [pausing(), probe("find").tool] },
    answers: [APPROVE, { deny: "Too late." }, { approve: true, args: { id: "4" } }],
    expected: expect.stringMatching(/^refund 1 \| ! .*Too late\. \| The user edited.*\nrefund 4 \| find$/),
  }),
  "input from a person": () => ({
    turns: [call("sign"), report],
    options: { tools: [probe("sign", { userInputFields: ["id"] }).tool] },
    answers: [{ input: { id: "Ada" } }],
    expected: "sign Ada",
  }),
  "external results": () => ({
    turns: [[call("ship", "1"), call("ship", "2")], report],
    options: { tools: [probe("ship", { externalExecution: true }).tool] },
    answers: [{ result: { at: new Date(0), parcels: 2n } }, { error: "No van." }],
    expected: expect.stringMatching(/1970.* \| ! No van\.$/),
  }),
  "sequential calls, also behind a pause": () => {
    const log: string[] = [];
    return {
      turns: [[call("step", "1"), call("step", "2"), call("pay", "3"), call("step", "4")], () => log.join("")],
      options: { tools: [timed("step", log, { sequential: true }), timed("pay", log, { requiresConfirmation: true })] },
      answers: [APPROVE],
      expected: "+1-1+2-2+3-3+4-4",
    };
  },
  "a sequential call that times out and still runs": () => {
    const log: string[] = [];
    const slow = probe("slow", { sequential: true, timeout: "1s" }, () => delay(1300).then(() => log.push("slow")));
    return {
      turns: [[call("slow"), call("next")], () => log.join()],
      options: { tools: [slow.tool, probe("next", {}, () => log.push("next")).tool] },
      expected: "slow,next",
    };
  },
  showResult: () => ({
    turns: [call("secret", "1"), call("refund"), "Shown."],
    options: { tools: [probe("secret", { showResult: true }).tool, pausing()] },
    answers: [APPROVE],
    expected: "secret 1\n\nShown.",
  }),
  stopAfterToolCall: () => ({
    turns: [call("finish", "1")],
    options: { tools: [probe("finish", { stopAfterToolCall: true }).tool] },
    expected: "finish 1",
  }),
  "retries and hooks": () => {
    let tries = 0;
    const flaky = probe("flaky", {}, () => (++tries < 2 ? Promise.reject(new RetryableError("Busy.")) : tries));
    return {
      turns: [[call("flaky"), call("find")], report],
      options: { tools: [flaky.tool, probe("find").tool], toolHooks: { before: ({ name }) => name !== "find" } },
      expected: expect.stringMatching(/^2 \| ! /),
    };
  },
  "a typed answer from schemaOf, after a correction": () => ({
    turns: ['{"due":"soon"}', '{"due":"2030-01-01T00:00:00Z"}'],
    task: new Task({ description: "When?", output: due }),
    expected: { due: new Date("2030-01-01") },
  }),
  "a typed answer from zod, with a rule that is code": () => ({
    turns: ['{"count":1}', '{"count":2}'],
    task: new Task({ description: "How many?", output: even }),
    expected: { count: 2 },
  }),
  "a typed answer that never fits": () => ({
    turns: ["No.", "No.", "No."],
    task: new Task({ description: "How many?", output: even }),
    expected: "invalid-output",
  }),
  "history and attachments": () => ({
    turns: [({ messages }) => `${messages.length} ${messages.at(-1)?.content[0]?.type}`],
    task: new Task({ description: "Read this.", attachments: [new File(["é\n"], "a.txt")] }),
    run: {
      history: [
        { role: "user", content: "Hi." },
        { role: "assistant", content: [{ type: "tool-call", id: "lost", tool: "find", input: {} }] },
      ],
    },
    expected: "4 file",
  }),
  "a sub-agent that pauses twice, two levels down": () => {
    const turns = [{ content: [call("refund", "1"), call("refund", "2")], usage }, report];
    const inner = agentOf(turns, { tools: [pausing()] }).asTool({ name: "inner", description: "Refunds." });
    const ask = (tool: string) => ({ tool, args: { task: "Refund." } });
    const middle = agentOf([ask("inner"), report], { tools: [inner] });
    return {
      turns: [ask("middle"), report],
      options: { tools: [middle.asTool({ name: "middle", description: "Delegates." })] },
      answers: [APPROVE, { approve: true, args: { id: "5" } }],
      expected: expect.stringMatching(/^refund 1 \| The user edited.*\nrefund 5$/),
    };
  },
  "model and tool middleware, and enabled": () => ({
    turns: [[call("find", "1"), call("drop"), call("hidden")], report],
    options: {
      tools: [probe("find").tool, probe("drop").tool, probe("hidden", { enabled: () => false }).tool],
      use: [
        {
          model: (request, next) => next({ ...request, tools: request.tools.filter(({ name }) => name !== "drop") }),
          tool: async ({ step }, next) => `${await next()} at ${step}`,
        },
      ],
    },
    expected: expect.stringMatching(/^find 1 at 1 \| ! .* \| ! /),
  }),
  compact: () => ({
    turns: [...Array(5).fill(call("read")), ({ messages }) => JSON.stringify(messages[0])],
    options: {
      tools: [probe("read", {}, () => "word ".repeat(1000)).tool],
      use: [
        compact({ atTokens: 3000, model: scriptedModel(Array(20).fill("All is well.")) }),
        fallback(scriptedModel([])),
      ],
    },
    expected: expect.stringContaining("All is well."),
  }),
  budget: () => ({
    turns: [{ content: call("find"), usage }],
    options: { tools: [probe("find").tool], use: [budget({ tokens: 5 })] },
    expected: "stopped",
  }),
  "maxSteps, which counts from each answer": () => ({
    turns: [call("find"), call("refund"), call("find"), call("find")],
    options: { tools: [probe("find").tool, pausing()], maxSteps: 2 },
    answers: [APPROVE],
    expected: "max-steps",
  }),
  "a turn that is paused, dropped and then cut off": () => ({
    turns: [
      { content: "One.", stop: "continue" },
      { content: "Lost.", stop: "retry" },
      { content: call("find"), stop: "truncated", usage },
    ],
    options: { tools: [probe("find").tool] },
    expected: "truncated",
  }),
  "an empty last turn": () => ({
    turns: [["Found it.", call("find")], ""],
    options: { tools: [probe("find").tool] },
    expected: "Found it.",
  }),
  onPending: () => ({
    turns: [[call("refund", "1"), call("refund", "2")], report],
    options: { tools: [pausing()], onPending: ({ args }) => (args.id === "1" ? APPROVE : undefined) },
    answers: [APPROVE],
    expected: "refund 1 | refund 2",
  }),
  "onStep that trims the conversation": () => ({
    turns: [call("find", "1"), call("find", "2"), report],
    options: {
      tools: [probe("find").tool],
      onStep: ({ messages }) => ({ messages: [{ role: "user", content: "Go on." }, ...messages.slice(-2)] }),
    },
    expected: "find 2",
  }),
  "onStep that stops": () => ({
    turns: [call("find")],
    options: { tools: [probe("find").tool], onStep: () => ({ stop: true }) },
    expected: "stopped",
  }),
  "onEvent that throws": () => ({
    turns: [call("find")],
    options: {
      tools: [probe("find").tool],
      onEvent(event) {
        if (event.type === "tool-result") throw new Error("The log is full.");
      },
    },
    expected: "callback-failed",
  }),
};

/** A case with its Agent, and what it lets us observe. */
function prepare(make: () => Case) {
  const { turns, options, task = "Go.", run, answers = [], expected } = make();
  const model = scriptedModel(turns);
  const seen = { requests: model.requests, pauses: [] as PendingCall[][], events: new Set<string>() };
  function onEvent(event: RunEvent<unknown>) {
    const detail = event.type === "end" ? [event.run.status, event.run.output] : "id" in event && event.id;
    seen.events.add(JSON.stringify([event.type, event.step, event.parent, detail]));
    options?.onEvent?.(event);
  }
  function answer(pending: PendingCall[]) {
    seen.pauses.push(pending);
    return { [pending[0]?.id as string]: answers.shift() as Answer };
  }
  return { agent: new Agent(model, { ...options, onEvent }), task, run, answer, seen, expected };
}

async function inProcess({ agent, task, run: options, answer, seen }: ReturnType<typeof prepare>) {
  try {
    let run = await agent.run(task, options);
    while (run.status === "paused") run = await agent.resume(run.state, answer(run.pending));
    return { ...seen, outcome: run.output, messages: run.messages, usage: run.usage };
  } catch (error) {
    const { code, run } = Object(error);
    return { ...seen, outcome: code, messages: run.messages, usage: run.usage };
  }
}

async function onTemporal({ agent, task, run: options, answer, seen }: ReturnType<typeof prepare>) {
  const run = await start(agent, task, { ...options, hosting: { isCold: true, outputs: { even } } });
  for (let pending = await run.pending(); pending.length > 0; pending = await run.pending()) {
    await run.answer(answer(pending));
  }
  const outcome = await run.result().catch((error) => error.code);
  return { ...seen, outcome, messages: await run.messages(), usage: (await run.status()).usage };
}

test.each(Object.entries(CASES))("%s", async (_, make) => {
  const local = prepare(make);
  const expected = await inProcess(local);
  expect(expected.outcome).toEqual(local.expected);
  expect(await onTemporal(prepare(make))).toEqual(expected);
});
