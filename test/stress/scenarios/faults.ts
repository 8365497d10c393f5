/** Runs under a faulty API and aborts, each resumed until it is done. */
import assert from "node:assert/strict";
import Anthropic from "@anthropic-ai/sdk";
import fc from "fast-check";
import { Agent, anthropic, defineTool, type Run, RunError } from "toolwright";
import { z } from "zod";
import { type Block, type Reply, rawToolCall, thinking, toolCall } from "../../support/stand-in/index.ts";
import { taskOf } from "../plan.ts";
import { assertNothingLeft, MODEL, report, size, Tally, upTo } from "../support.ts";

const AT_ONCE = 100;
const STEPS = 3;

/** Each takes a number from 0 to 1,999, which is longer than a reply. */
const FAULTS: Record<string, (at: number, content: Block[]) => Reply> = {
  "429": () => ({ status: 429 }),
  "529": () => ({ status: 529 }),
  cut: (cutAt, content) => ({ content, cutAt }),
  "ended early": (endAt, content) => ({ content, endAt }),
  "error in mid-stream": (_, content) => ({ content, streamError: "overloaded_error" }),
  stall: (at, content) => ({ content, stallAt: 1 + (at % 900) }),
  "malformed JSON": (at) => ({ content: [rawToolCall("charge", '{"key":"malformed"}'.slice(0, 1 + (at % 18)))] }),
  abort: (_, content) => ({ content }),
};

const cases = fc.record({
  kind: fc.constantFrom(...Object.keys(FAULTS)),
  at: fc.nat(1999),
  step: fc.nat(STEPS - 1),
  repeats: fc.integer({ min: 1, max: 4 }),
});
const count = size(2000, 200);
const queue = [...fc.sample(cases, { seed: 7, numRuns: count, unbiased: true }).entries()];

const [charges, kinds, failures] = [new Tally(), new Tally(), new Tally()];
const charge = defineTool({
  name: "charge",
  description: "Charges a card.",
  input: z.object({ key: z.string() }),
  run({ key }) {
    charges.add(key);
    return `charged ${key} é`;
  },
});
const agent = new Agent(MODEL, { tools: [charge] });
// By default a stall is given five minutes.
const client = new Anthropic({ streamIdleTimeout: 1000 });
const impatient = new Agent(anthropic("claude-sonnet-5-6", { client }), { tools: [charge] });

async function play([id, { kind, at, step, repeats }]: (typeof queue)[number]): Promise<void> {
  kinds.add(kind);
  const keysOf = (each: number): string[] => [`${id}/${each}/é`, `${id}/${each}/😀`];
  const steps = upTo(STEPS).map((each) => {
    const content = [thinking("Next."), ...keysOf(each).map((key) => toolCall("charge", { key }))];
    return [...Array(each === step ? repeats : 0).fill(FAULTS[kind]?.(at, content)), content];
  });
  const controller = new AbortController();
  let events = 0;
  // At an event, a few turns of the event loop after one, or by the clock.
  const abort = (): void => controller.abort();
  const onEvent = (): unknown => kind === "abort" && events++ === at % 20 && (at % 3 ? abort() : setImmediate(abort));
  const timer = kind === "abort" && repeats === 1 ? setTimeout(abort, at / 8) : undefined;
  const runner = kind === "stall" ? impatient : agent;
  let running = runner.run(taskOf({ id, steps }), { signal: controller.signal, onEvent });
  let run: Run | undefined;
  for (let resumes = 0; !run; resumes++) {
    run = await running.catch((error) => {
      assert.ok(error instanceof RunError && resumes < 10, error);
      failures.add(error.code);
      running = runner.resume(JSON.parse(JSON.stringify(error.run.state)));
      return undefined;
    });
  }
  clearTimeout(timer);

  const results = run.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const charged = upTo(STEPS)
    .flatMap(keysOf)
    .filter((key) => charges.has(key));
  const kept = results.filter(({ isError }) => !isError).map(({ text }) => text);
  assert.deepEqual(
    kept,
    charged.map((key) => `charged ${key} é`),
  );
  assert.ok(charged.length >= 2 * (kind === "abort" || kind === "malformed JSON" ? STEPS - 1 : STEPS));
}

await Promise.all(
  upTo(AT_ONCE).map(async () => {
    for (let next = queue.pop(); next; next = queue.pop()) await play(next);
  }),
);
assert.deepEqual(
  [...charges].filter(([key, times]) => times > 1 || !/^\d+\/\d\/(é|😀)$/.test(key)),
  [],
);
report(`${count} runs: ${kinds}`);
report(`resumed after: ${failures}`);
report(`${charges.size} side effects, each made once and with its result kept`);
await assertNothingLeft();
