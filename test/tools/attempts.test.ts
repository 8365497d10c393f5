import { describe, expect, test, vi } from "vitest";
import { RetryableError, type ToolContext, ToolError, tool } from "../../runtime/index.ts";
import { fakeClock, fault, gate, never, only, play, probe, settle, throwing, told } from "./support.ts";

/** What `work` gives or throws once every timer has fired. */
async function finished(work: Promise<unknown>) {
  const ending = work.catch((error: unknown) => error);
  await vi.runAllTimersAsync();
  return ending;
}

describe("retries", () => {
  test.each([
    [new RetryableError("Busy."), {}, 6],
    [new RetryableError("Busy."), { maxRetries: 0 }, 1],
    [new Error("Broken."), {}, 1],
    [new ToolError("Refused."), { maxRetries: 3 }, 1],
    [new Error("Broken."), { idempotent: true, maxRetries: 2 }, 3],
  ])("%s with %j is tried %i times", async (error, options, times) => {
    fakeClock();
    const run = vi.fn(throwing(error));
    expect(await finished(probe(run, options).call())).toBe(error);
    expect(run).toHaveBeenCalledTimes(times);
  });

  test("the wait doubles from 100 ms to 5 s, less up to half", async () => {
    fakeClock();
    const starts: number[] = [];
    function run(): never {
      starts.push(Date.now());
      throw new RetryableError();
    }
    await finished(probe(run, { maxRetries: 8 }).call());
    for (const [index, most] of [100, 200, 400, 800, 1600, 3200, 5000, 5000].entries()) {
      const wait = Number(starts[index + 1]) - Number(starts[index]);
      expect(wait).toBeGreaterThanOrEqual(most / 2);
      expect(wait).toBeLessThanOrEqual(most);
    }
  });

  test("each attempt has the same callId and the arguments as they came", async () => {
    const attempts: unknown[] = [];
    /** Send. */
    const send = tool((ids: number[], { callId }: ToolContext) => {
      if (attempts.push([callId, ids.splice(0)]) < 2) throw new RetryableError();
    });
    const { run } = await play([only(send)], [{ tool: "send", args: { ids: [1] }, id: "c1" }]);
    expect(attempts).toEqual(Array(2).fill([`${run.runId}-1-1`, [1]]));
    expect(run.toolCalls).toMatchObject([{ status: "done", attempts: 2, args: { ids: [1] } }]);
  });

  test("an abort ends the wait, and nothing is tried again", async () => {
    fakeClock();
    const controller = new AbortController();
    const run = vi.fn(throwing(new RetryableError()));
    const call = probe(run).call({}, { signal: controller.signal });
    await settle();
    controller.abort("stop");
    expect(await finished(call)).toBe("stop");
    expect(run).toHaveBeenCalledOnce();
  });
});

describe("timeout", () => {
  test.each([
    [undefined, 30_000],
    [2, 2000],
    ["500ms", 500],
    ["2h", 7_200_000],
  ] as const)("%s is %i ms, aborts the signal, and is not retried", async (timeout, milliseconds) => {
    fakeClock();
    const began = Date.now();
    const signals: AbortSignal[] = [];
    const made = probe((_, { signal }) => signals.push(signal) && never(), { timeout });
    expect(await finished(made.call())).toEqual(fault("timeout"));
    expect(Date.now() - began).toBe(milliseconds);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  });

  test("Infinity sets no timer, and a finished call leaves none", async () => {
    fakeClock();
    /** Wait. @tool({ timeout: Infinity }) */
    const wait = () => never();
    only(wait).call();
    probe(never, { timeout: Infinity }).call();
    await probe(() => 1).call();
    await settle();
    expect(vi.getTimerCount()).toBe(0);
  });

  test("an idempotent tool is retried, with a fresh signal and a fresh limit", async () => {
    fakeClock();
    let attempts = 0;
    const made = probe((_, { signal }) => (++attempts < 3 ? never() : signal.aborted), { idempotent: true });
    expect(await finished(made.call())).toBe(false);
    expect(attempts).toBe(3);
  });

  test("a tool that ignores its signal and rejects later gives one error result, and nothing unhandled", async () => {
    const late = gate();
    const made = probe(() => late.opened.then(throwing(new Error("late"))), { timeout: "30ms" });
    expect(await told(made)).toMatchObject({ isError: true, text: expect.stringContaining("outcome is unknown") });
    late.open();
    await settle();
  });

  test("a tool that answers the abort with a RetryableError is not run again", async () => {
    fakeClock();
    const run = vi.fn(
      (_: object, { signal }: ToolContext) =>
        new Promise((_, reject) => signal.addEventListener("abort", () => reject(new RetryableError()))),
    );
    expect(await finished(probe(run).call())).toEqual(fault("timeout"));
    expect(run).toHaveBeenCalledOnce();
  });
});

describe("aborts", () => {
  test("a call that is already aborted does not start", async () => {
    const run = vi.fn();
    await expect(probe(run).call({}, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
    expect(run).not.toHaveBeenCalled();
  });

  test("a result that is there at the abort is kept", async () => {
    for (const options of [{}, { cacheResults: true }, { postHook: () => {} }]) {
      const controller = new AbortController();
      const made = probe(async () => controller.abort() ?? "paid", options);
      expect(await made.call({}, { signal: controller.signal })).toBe("paid");
    }
  });
});

describe("generators", () => {
  test("yields are progress, and the return value is the result", async () => {
    /** Copy. @tool */
    async function* copy() {
      yield "half";
      yield "all";
      return "copied";
    }
    const progress: unknown[] = [];
    const result = await told(only(copy), {
      onEvent: (event) => event.type === "tool-progress" && progress.push(event.value),
    });
    expect([progress, result.text]).toEqual([["half", "all"], "copied"]);
  });

  test("with no return value, the yields are the result", async () => {
    /** Count. @tool */
    function* count(to: number) {
      for (let next = 1; next <= to; next++) yield next;
    }
    expect([await only(count).call({ to: 3 }), await only(count).call({ to: 0 })]).toEqual([[1, 2, 3], []]);
  });

  test("a retry starts the yields afresh", async () => {
    let attempts = 0;
    function* run() {
      yield ++attempts;
      if (attempts < 2) throw new RetryableError();
    }
    expect(await probe(run).call()).toEqual([2]);
  });

  test("an endless one that never waits is timed out and closed", async () => {
    const closed = gate<boolean>();
    function* run() {
      try {
        while (true) yield 0;
      } finally {
        closed.open(true);
      }
    }
    await expect(probe(run, { timeout: "5ms" }).call()).rejects.toEqual(fault("timeout"));
    expect(await closed.opened).toBe(true);
  });
});
