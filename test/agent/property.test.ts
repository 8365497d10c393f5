/** Random mixes of options, failures, aborts, pauses and resumes. */
import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  type Answer,
  type FailedRun,
  type PendingCall,
  RetryableError,
  type Run,
  RunError,
} from "../../runtime/index.ts";
import { type Block, type Responder, thinking, toolCall } from "../support/stand-in/index.ts";
import { never, probe, setUp, stored } from "./support.ts";

const PAUSES = [{}, { requiresConfirmation: true }, { requiresUserInput: true }, { externalExecution: true }] as const;
const rarely = fc.constantFrom(false, false, false, true);

/** Each call has a tool of its own. */
const call = fc.record({
  pause: fc.constantFrom(0, 0, 1, 1, 2, 3),
  options: fc.record({ sequential: rarely, showResult: rarely, idempotent: rarely, maxRetries: fc.nat(1) }),
  stops: fc.integer({ min: 0, max: 9 }).map((roll) => roll === 5),
  does: fc.constantFrom("return", "return", "wait", "throw", "retry", "hang", "abort", "bad-arguments", "unknown"),
  isDenied: rarely,
  isAnsweredInPlace: rarely,
});
const turn = fc.record({
  calls: fc.array(call, { minLength: 1, maxLength: 4 }),
  before: fc.constantFrom(undefined, undefined, { status: 400 }, { status: 529 }, { stop_reason: "max_tokens" }),
  isStopped: rarely,
});
const scenario = fc.record({
  turns: fc.array(turn, { minLength: 1, maxLength: 3 }),
  abortAtEvent: fc.nat(40),
  answersAtOnce: fc.integer({ min: 1, max: 3 }),
  resumesTwice: fc.boolean(),
});
type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

function toolsFor({ turns }: Scenario, abort: () => void) {
  const bodies: Record<string, () => unknown> = {
    wait: () => tick("value"),
    throw: () => Promise.reject(new Error("Broken")),
    retry: () => Promise.reject(new RetryableError("Busy")),
    hang: never,
    abort: () => tick().then(abort),
  };
  return turns.flatMap(({ calls }, step) =>
    calls.map((plan, place) => {
      const id = `t${step}_${place}`;
      const timeout = plan.does === "hang" ? 0.002 : 30;
      const options = { ...PAUSES[plan.pause], ...plan.options, stopAfterToolCall: plan.stops, timeout };
      const args = plan.does === "bad-arguments" ? { wrong: 1 } : {};
      const block = toolCall(plan.does === "unknown" ? "gone" : id, args, id);
      return { id, step, block, ...plan, ...probe(id, options, bodies[plan.does] ?? (() => "value")) };
    }),
  );
}
type Planned = ReturnType<typeof toolsFor>[number];

function mostRuns({ pause, does, isDenied, options }: Planned): number {
  if (pause === 3 || (pause > 0 && isDenied) || does === "unknown" || does === "bad-arguments") return 0;
  return does === "retry" || (options.idempotent && does !== "return") ? 1 + options.maxRetries : 1;
}

function modelFor({ turns }: Scenario, planned: Planned[]): Responder {
  const faults = turns.map(({ before }) => before);
  return ({ messages }) => {
    const step = messages.filter(({ role }) => role === "assistant").length;
    const content: Block[] = planned.filter((each) => each.step === step).map(({ block }) => block);
    const fault = faults[step];
    faults[step] = undefined;
    return { content: [thinking("Next."), ...(content.length > 0 ? content : ["Done."])], ...fault };
  };
}

const settle = (running: Promise<Run>): Promise<Run | FailedRun> =>
  running.catch((error) => (error instanceof RunError ? error.run : Promise.reject(error)));

test("every call gets exactly one result, and no tool runs more often than it was allowed", async () => {
  let model: Responder;
  const { another, api } = await setUp((request, index) => model(request, index));
  const seen = new Set<string>();

  async function play(given: Scenario): Promise<void> {
    let controller = new AbortController();
    const planned = toolsFor(given, () => controller.abort());
    const byId = new Map(planned.map((each) => [each.id, each]));
    model = modelFor(given, planned);
    const answerTo = ({ id, kind }: PendingCall): Answer =>
      byId.get(id)?.isDenied
        ? { deny: "No." }
        : { confirmation: { approve: true } as const, input: { input: {} }, external: { result: "value" } }[kind];
    const ended: string[] = [];
    let events = 0;
    const agent = () =>
      another({
        tools: planned.map(({ tool }) => tool),
        onPending: (pending) => (byId.get(pending.id)?.isAnsweredInPlace ? answerTo(pending) : undefined),
        onStep: ({ step }) => ({
          stop: !!given.turns[step - 1]?.isStopped && !stopped.has(step) && !!stopped.add(step),
        }),
        onEvent(event) {
          if (event.type === "tool-result") ended.push(event.id) && seen.add(event.reason ?? "done");
          if (events++ === given.abortAtEvent) controller.abort();
        },
      });
    const stopped = new Set<number>();
    const saved: [Run["state"], Record<string, Answer>][] = [];

    let run = await settle(agent().run("Go", { signal: controller.signal }));
    while (run.status !== "done") {
      expect(saved.length).toBeLessThan(60);
      seen.add(run.status);
      controller = new AbortController();
      const answers = Object.fromEntries(run.pending.slice(-given.answersAtOnce).map((it) => [it.id, answerTo(it)]));
      saved.push([run.state, answers]);
      run = await settle(agent().resume(stored(run.state), answers, { signal: controller.signal }));
    }

    const parts = run.messages.flatMap<Record<string, unknown>>(({ content }) => content.map((part) => ({ ...part })));
    const idsOf = (type: string) => parts.filter((part) => part.type === type).map(({ id }) => id);
    expect(idsOf("tool-result")).toEqual(idsOf("tool-call"));
    expect(ended.toSorted()).toEqual(idsOf("tool-call"));
    for (const { id, runs, does, options } of planned) {
      const result = parts.find((part) => part.type === "tool-result" && part.id === id);
      if (does === "return" && runs.length > 0 && !options.showResult) expect(result?.text).toBe("value");
    }
    const counts = planned.map(({ runs }) => runs.length);
    for (const each of planned) expect(each.runs.length).toBeLessThanOrEqual(mostRuns(each));
    const wentToTheEnd = run.output.endsWith("Done.");
    for (const [state, answers] of given.resumesTwice && wentToTheEnd ? saved : []) {
      await agent()
        .resume(stored(state), answers)
        .catch(({ code }) => seen.add(code));
    }
    expect(planned.map(({ runs }) => runs.length)).toEqual(counts);
    expect(api.refusals).toEqual([]);
  }

  await fc.assert(fc.asyncProperty(scenario, play), {
    seed: 4,
    numRuns: Number(process.env.CASES ?? 80),
    endOnFailure: true,
  });
  const endings = "done failed paused aborted timeout error denied arguments already-answered";
  expect([...seen]).toEqual(expect.arrayContaining(endings.split(" ")));
});
