import { expect, test, vi } from "vitest";
import { type HookOptions, RetryableError, ToolError, tool } from "../../runtime/index.ts";
import { never, only, play, probe, throwing, told } from "./support.ts";

test("the Agent's hooks run around a kit's, and a kit's around the tool's own", async () => {
  const order: string[] = [];
  const hooksOf = (layer: string): HookOptions => ({
    toolHooks: {
      before: async () => void order.push(`${layer} before`),
      after: async ({ result }) => `${result} ${layer}`,
    },
  });
  const own = probe(() => "ran", hooksOf("own"));
  const inKit = only(tool([tool(own, hooksOf("copy"))], hooksOf("kit")));
  expect((await told(inKit, hooksOf("agent"))).text).toBe("ran own copy kit agent");
  expect(order).toEqual(["agent before", "kit before", "copy before", "own before"]);
});

test("preHook and postHook get the name, the checked arguments, the context and the result", async () => {
  const [preHook, postHook] = [vi.fn(), vi.fn()];
  /** Double. */
  const double = tool((value: number, times = 2) => value * times, { preHook, postHook });
  expect(await only(double).call({ value: "4" }, { deps: "mine" })).toBe(8);
  const call = { name: "double", args: { value: 4, times: 2 }, context: expect.objectContaining({ deps: "mine" }) };
  expect(preHook).toHaveBeenCalledExactlyOnceWith(call);
  expect(postHook).toHaveBeenCalledExactlyOnceWith({ ...call, result: 8 });
});

test("a before hook vetoes by throwing, and is not retried", async () => {
  const [run, postHook] = [vi.fn(), vi.fn()];
  const preHook = vi.fn(throwing(new RetryableError("Closed.")));
  const result = await told(probe(run, { preHook, postHook, idempotent: true }));
  expect(result).toMatchObject({ isError: true, text: "The call was not run: Closed." });
  expect([preHook, run, postHook].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
});

test("if an after hook throws, neither the model nor the user sees the result", async () => {
  const postHook = throwing(new ToolError("It holds a card number."));
  const made = probe(() => "4111", { postHook, showResult: "also", stopAfterToolCall: true });
  const { run, seen } = await play([made], [{ tool: "probe" }]);
  expect(seen[0]?.text).toBe("The call ran, but its result was withheld: It holds a card number.");
  expect(run.output).toBe("The end.");
  expect(JSON.stringify(run.state)).not.toContain("4111");
});

test.each([null, false, 0, ""])("an after hook can replace a result with %j", async (replacement) => {
  expect(await probe(() => "secret", { postHook: () => replacement }).call()).toBe(replacement);
});

test("hooks run once a call whatever the attempts, and after hooks only on success", async () => {
  const [preHook, postHook] = [vi.fn(), vi.fn()];
  const run = vi.fn().mockRejectedValueOnce(new RetryableError()).mockResolvedValueOnce(1).mockRejectedValue("no");
  const made = probe(run, { preHook, postHook });
  await made.call();
  await expect(made.call()).rejects.toBe("no");
  expect([preHook, run, postHook].map(({ mock }) => mock.calls.length)).toEqual([2, 3, 1]);
});

test("an approved call goes through the hooks, once", async () => {
  const preHook = vi.fn();
  const made = probe(() => "ran", { requiresConfirmation: true, preHook, postHook: () => "checked" });
  expect((await told(made, { onPending: () => ({ approve: true }) })).text).toBe("checked");
  expect(preHook).toHaveBeenCalledOnce();
});

test("an abort does not wait for a hook that hangs", async () => {
  const controller = new AbortController();
  const run = vi.fn();
  function preHook() {
    controller.abort("stop");
    return never();
  }
  await expect(probe(run, { preHook }).call({}, { signal: controller.signal })).rejects.toBe("stop");
  expect(run).not.toHaveBeenCalled();
});
