/** A guard that cannot know an argument's value does not let the call through. */
import { describe, expect, test } from "vitest";
import { Agent, schemaOf, type ToolArguments, tool, toolsOf } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { fault, only, play } from "./support.ts";

/**
 * Refund an order.
 * @param amount In cents.
 * @param note Why.
 * @tool
 */
const refund = (amount: number, note?: string): string => `Refunded ${amount} ${note}`;

const widest = (): string => "all";

/**
 * Sweep old files.
 * @param scope What to sweep.
 * @tool
 */
const sweep = (scope: string = widest()): string => `Swept ${scope}`;

/** Out of the build's sight, as in another module. */
const read = (name: string) => (args: ToolArguments) => args[name];

test("a function that reads a renamed argument pauses, and a hook that does vetoes", async () => {
  const pausing = tool(only(refund), { requiresConfirmation: async (args) => read("cents")(await args) > 5000 });
  await expect(pausing.call({ amount: 1 })).rejects.toEqual(fault("needs-answer"));
  const hooked = tool(only(refund), { preHook: ({ args }) => !(read("cents")(args) > 5000) });
  await expect(hooked.call({ amount: 1 })).rejects.toEqual(fault("unknown-argument", '"cents"'));
});

test("so does one that reads an absent argument whose default is computed", async () => {
  const guarded = tool(only(sweep), { requiresConfirmation: (args) => args.scope === "all" });
  await expect(guarded.call({})).rejects.toEqual(fault("needs-answer"));
  expect(await guarded.call({ scope: "tmp" })).toBe("Swept tmp");
});

test("an absent optional argument, logging and cloning are no misreads", async () => {
  const guard = (args: ToolArguments) =>
    !!args.note || "cents" in args || !JSON.stringify(structuredClone(args)) || !`${args}`;
  const guarded = tool(only(refund), { requiresConfirmation: guard, preHook: ({ args }) => !guard(args) });
  expect(await guarded.call({ amount: 1 })).toBe("Refunded 1 undefined");
});

test("the guards of a kit and of an Agent may read any name", async () => {
  const shared = { requiresConfirmation: (args: ToolArguments) => !!read("cents")(args) };
  const preHook = ({ args }: { args: ToolArguments }) => read("cents")(args);
  const { seen } = await play(
    toolsOf(tool([refund], { ...shared, preHook })),
    [{ tool: "refund", args: { amount: 1 } }],
    { preHook },
  );
  expect(seen[0]?.text).toBe("Refunded 1 undefined");
});

test("any before hook vetoes by returning false", async () => {
  const preHook = ({ args }: { args: ToolArguments }) => args.amount <= 5000;
  const calls = [900_000, 5].map((amount) => ({ tool: "refund", args: { amount } }));
  for (const { run } of [
    await play([tool(only(refund), { preHook })], calls),
    await play([only(refund)], calls, { preHook }),
  ]) {
    expect(run.toolCalls).toMatchObject([{ reason: "vetoed", attempts: 0 }, { status: "done" }]);
  }
});

test("a deploy that changes a fixed value asks again", async () => {
  const deployed = (note: string) => [tool(refund, { requiresConfirmation: true, fixed: { note } })];
  const { run } = await play(toolsOf(deployed("Damaged")), [{ tool: "refund", args: { amount: 1 }, id: "a" }]);
  const resume = new Agent(scriptedModel([]), { tools: deployed("Lost") }).resume(run.state, { a: { approve: true } });
  expect((await resume).pending).toMatchObject([{ changed: true }]);
});

test("a Standard Schema gives an issue's path as keys, and no output schema that would be wrong", async () => {
  const plain = schemaOf<{ items: { qty: number }[] }>()["~standard"];
  expect(await plain.validate({ items: [{ qty: "many" }] })).toMatchObject({ issues: [{ path: ["items", 0, "qty"] }] });
  const target = { target: "draft-2020-12" };
  expect(plain.jsonSchema.output(target)).toEqual(plain.jsonSchema.input(target));
  expect(() => schemaOf<{ at: Date }>()["~standard"].jsonSchema.output(target)).toThrow(/not JSON/);
});

/** Pay. @tool */
const payAll = (lines: { amount: number; memo?: string }[], tags: Record<string, string> = {}): number =>
  lines.length + Object.keys(tags).length;

test.each<[string, (args: ToolArguments) => unknown, boolean]>([
  ["a renamed one", (args) => read("cents")(args.lines[0]), true],
  ["an absent optional one", (args) => read("memo")(args.lines[0]), false],
  ["any key of a record", (args) => read("team")(args.tags), false],
])("of nested properties, a guard that reads %s pauses: %s", async (_, reads, pauses) => {
  const guarded = tool(only(payAll), { requiresConfirmation: (args) => !!reads(args) });
  const { run } = await play([guarded], [{ tool: "payAll", args: { lines: [{ amount: 1 }] } }]);
  expect(run.status).toBe(pauses ? "paused" : "done");
});

describe("a default that the schema cannot hold", () => {
  type Input = { how: { dryRun?: boolean }; limit?: number };
  const wipe = { name: "wipe", description: "Wipe.", requiresConfirmation: true } as const;
  const before = tool(({ how: { dryRun = true }, limit = 2 * 5 }: Input) => `${dryRun} ${limit}`, { ...wipe });
  const call = { tool: "wipe", args: { how: {} }, id: "a" };

  test.each([
    ["nested", tool(({ how: { dryRun = false }, limit = 2 * 5 }: Input) => `${dryRun} ${limit}`, { ...wipe }), true],
    ["computed", tool(({ how: { dryRun = true }, limit = 2 * 50 }: Input) => `${dryRun} ${limit}`, { ...wipe }), true],
    ["no", tool(({ how: { dryRun = true }, limit = 2 * 5 }: Input) => `${limit} ${dryRun}`, { ...wipe }), false],
  ])("asks again after a deploy that changes %s default", async (_, after, asks) => {
    const { run } = await play(toolsOf(before), [call]);
    const agent = new Agent(scriptedModel(["Done."]), { tools: [after] });
    const { pending } = await agent.resume(run.state, { a: { approve: true } });
    expect(pending).toMatchObject(asks ? [{ changed: true }] : []);
  });

  test("makes a guard that reads it pause", async () => {
    const guarded = tool(only(before), { requiresConfirmation: (args) => args.how.dryRun === true });
    await expect(guarded.call({ how: {} })).rejects.toEqual(fault("needs-answer"));
    expect(await guarded.call({ how: { dryRun: false } })).toBe("false 10");
  });
});

test("a function that edits its arguments changes neither what is shown nor what runs", async () => {
  const guarded = tool(only(payAll), { requiresConfirmation: ({ lines }) => lines.pop().amount > 5 });
  const args = { lines: [{ amount: 7 }, { amount: 8 }], tags: {} };
  const { run } = await play([guarded], [{ tool: "payAll", args, id: "a" }]);
  expect(run.pending).toMatchObject([{ args }]);
  const agent = new Agent(scriptedModel(["Done."]), { tools: [guarded] });
  expect((await agent.resume(run.state, { a: { approve: true } })).toolCalls).toMatchObject([{ result: 2 }]);
});
