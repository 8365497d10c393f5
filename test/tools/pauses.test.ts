import { describe, expect, test, vi } from "vitest";
import { type Answer, type ToolContext, ToolError, tool } from "../../runtime/index.ts";
import { fault, only, play, probe, throwing, told } from "./support.ts";

const approve = { answer: { approve: true } } as const;

function transferring() {
  const sent: unknown[] = [];
  /** Transfer money. */
  const transfer = tool((cents: number, pin: string, memo = "none") => sent.push({ cents, pin, memo }));
  return { sent, transfer: only(transfer) };
}

describe("requiresConfirmation", () => {
  test("runs only with an approval, and checks the arguments first", async () => {
    const { sent, transfer } = transferring();
    const guarded = tool(transfer, { requiresConfirmation: true });
    await expect(guarded.call({ cents: "many", pin: "1" })).rejects.toEqual(fault("invalid-arguments"));
    await expect(guarded.call({ cents: "many", pin: "1" }, approve)).rejects.toEqual(fault("invalid-arguments"));
    await expect(guarded.call({ cents: 1, pin: "1" })).rejects.toEqual(fault("needs-answer", "approve: true"));
    expect(sent).toEqual([]);
    await guarded.call({ cents: 1, pin: "1" }, approve);
    expect(sent).toEqual([{ cents: 1, pin: "1", memo: "none" }]);
  });

  test("a function gets the checked arguments, with defaults, and the context", async () => {
    const asks = vi.fn(async ({ cents }, { deps }: ToolContext<{ limit: number }>) => cents > deps.limit);
    const guarded = tool(transferring().transfer, { requiresConfirmation: asks });
    const deps = { limit: 10 };
    expect(await guarded.call({ cents: "10", pin: "1" }, { deps })).toBe(1);
    expect(asks.mock.calls[0]?.[0]).toEqual({ cents: 10, pin: "1", memo: "none" });
    await expect(guarded.call({ cents: "11", pin: "1" }, { deps })).rejects.toEqual(fault("needs-answer"));
  });

  test.each([undefined, null, 0])("a function that returns %s asks", async (verdict) => {
    const guarded = probe(() => "ran", { requiresConfirmation: () => verdict as never });
    await expect(guarded.call()).rejects.toEqual(fault("needs-answer"));
  });

  test("if the function throws, the call does not run, even when approved", async () => {
    const run = vi.fn();
    const guarded = probe(run, { requiresConfirmation: throwing(new Error("db://secret")) });
    await expect(guarded.call({}, approve)).rejects.toThrow("db://secret");
    expect(await told(guarded)).toMatchObject({ isError: true, text: "The call was not run: Error" });
    expect(run).not.toHaveBeenCalled();
  });

  test.each([{ approve: false }, { approve: "yes" }, { approve: true, deny: "no" }, { input: {} }, {}, true, null])(
    "%j is no approval",
    async (answer) => {
      const run = vi.fn();
      const call = probe(run, { requiresConfirmation: true }).call({}, { answer: answer as Answer });
      await expect(call).rejects.toEqual(fault("invalid-answer", "{ approve: true }"));
      expect(run).not.toHaveBeenCalled();
    },
  );
});

describe("userInputFields", () => {
  const { sent, transfer } = transferring();
  const asking = tool(transfer, { userInputFields: ["pin", "memo"] });

  test("are hidden from the model, whose values for them are dropped", async () => {
    expect(asking.inputSchema).toMatchObject({ properties: { cents: {} }, required: ["cents"] });
    expect(Object.keys(asking.inputSchema.properties ?? {})).toEqual(["cents"]);
    const onPending = vi.fn(() => ({ input: { pin: "4321" } }));
    const call = { tool: "transfer", args: { cents: 5, pin: "0", memo: "mine" } };
    const { requests } = await play([asking], [call], { onPending });
    expect(onPending).toHaveBeenCalledExactlyOnceWith({
      id: "call_1",
      kind: "input",
      tool: "transfer",
      args: { cents: 5 },
      fields: expect.objectContaining({ required: ["pin"] }),
    });
    expect(sent.splice(0)).toEqual([{ cents: 5, pin: "4321", memo: "none" }]);
    expect(JSON.stringify(requests)).not.toContain("4321");
  });

  test.each<Answer>([{ input: {} }, { input: { pin: [] } }, { input: { pin: "1", cents: 9 } }, { approve: true }])(
    "the person's answer is checked: %j",
    async (answer) => {
      await expect(asking.call({ cents: 5 }, { answer })).rejects.toEqual(fault("invalid-answer"));
      expect(sent).toEqual([]);
    },
  );

  test("requiresUserInput alone asks for every field", () => {
    expect(tool(transfer, { requiresUserInput: true }).inputSchema.properties).toEqual({});
  });
});

describe("externalExecution", () => {
  test("takes the caller's result or error, and never runs the function", async () => {
    const run = vi.fn();
    const external = probe(run, { externalExecution: true, postHook: ({ result }) => `${result}!` });
    await expect(external.call()).rejects.toEqual(fault("needs-answer", "result"));
    await expect(external.call({}, approve)).rejects.toEqual(fault("invalid-answer"));
    expect(await external.call({}, { answer: { result: 0 } })).toBe("0!");
    expect(await told(external, { onPending: () => ({ error: "It is shut." }) })).toMatchObject({
      isError: true,
      text: "It is shut.",
    });
    expect(run).not.toHaveBeenCalled();
  });

  test("a before hook vetoes it before the caller hears of it", async () => {
    const onPending = vi.fn();
    const external = probe(() => {}, { externalExecution: true, preHook: throwing(new ToolError("Not today.")) });
    expect((await told(external, { onPending })).text).toBe("The call was not run: Not today.");
    expect(onPending).not.toHaveBeenCalled();
  });
});

test.each(["requiresConfirmation", "requiresUserInput", "externalExecution"])("%s can be denied", async (option) => {
  const run = vi.fn();
  const pausing = probe(run, { [option]: true, preHook: option === "externalExecution" ? undefined : run });
  await expect(pausing.call({}, { answer: { deny: "Too much." } })).rejects.toEqual(fault("denied", "Too much."));
  expect(await told(pausing, { onPending: () => ({ deny: "Too much." }) })).toMatchObject({
    isError: true,
    text: expect.stringContaining("Too much."),
  });
  expect(run).not.toHaveBeenCalled();
});
