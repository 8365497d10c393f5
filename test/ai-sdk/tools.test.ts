import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  asSchema,
  convertToModelMessages,
  generateText,
  type ModelMessage,
  Output,
  stepCountIs,
  streamText,
  type ToolSet,
} from "ai";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { toAiSdkTools } from "../../runtime/hosts/ai-sdk/index.ts";
import { Agent, defineTool, schemaOf, type ToolContext, tool } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import * as desk from "../mcp/desk.ts";
import { type Block, type Script, textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { fault, gate, only, probe, scratchFolder, settle, throwing } from "../tools/support.ts";
import { claude } from "./providers.ts";

const { awkward, count, draw, fail, later, ledger, pay, refund, reveal, scan, stall, whoami, PIXEL, SECRET } = desk;
const GO: ModelMessage[] = [{ role: "user", content: "Go." }];
const REFUND = toolCall("refund", { order: "A1", cents: "5" });
const REFUSED = expect.stringContaining("already used");

async function converse(tools: ToolSet, script: Script, messages = GO, settings = {}) {
  const { model, requests } = await claude(script);
  const result = streamText({ model, tools, messages, stopWhen: stepCountIs(3), ...settings });
  const content = (await result.steps).flatMap((step) => step.content);
  const told = requests.flatMap(toolResults);
  const added = await (Reflect.get(result, "responseMessages") ?? result.response.then((it) => it.messages));
  return { content, requests, told, texts: told.map((it) => textOf(it.content)), messages: [...messages, ...added] };
}

const calling = (tools: ToolSet, ...calls: Block[]) => converse(tools, [calls, "Done."]);

/** The stored messages of a chat in which each of `calls` was asked about and answered, the last one first. */
async function answered(tools: ToolSet, approved = true, calls = [REFUND], settings = {}): Promise<ModelMessage[]> {
  const unique = calls.map((call) => ({ ...call, id: call.id ?? `toolu_${crypto.randomUUID().replaceAll("-", "")}X` }));
  const { content, messages } = await converse(tools, [unique], GO, settings);
  const responses = content
    .filter((part) => part.type === "tool-approval-request")
    .map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved }));
  expect(responses).toHaveLength(calls.length);
  return JSON.parse(JSON.stringify([...messages, { role: "tool", content: responses.reverse() }]));
}

const resumed = async (tools: ToolSet, messages: ModelMessage[]) => (await converse(tools, ["Done."], messages)).texts;

function sharedClaims() {
  const keys = new Set<string>();
  return { claim: async (key: string) => !keys.has(key) && !!keys.add(key) };
}

function ownStateFolder() {
  const folder = scratchFolder();
  vi.stubEnv("XDG_STATE_HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return () => readdirSync(join(folder, "toolwright/claims"));
}

test("arguments are repaired, checked and revived; errors, timeouts, deps and images are as in an Agent", async () => {
  const at = "2027-01-01T00:00:00Z";
  const { texts, told, requests } = await calling(
    toAiSdkTools([later, fail, stall, whoami, draw], { deps: "Ada" }),
    toolCall("later", { at, days: "2" }),
    toolCall("later", { at, dayz: 2 }),
    toolCall("fail", { openly: true }),
    toolCall("fail", { openly: false }),
    toolCall("stall"),
    toolCall("whoami"),
    toolCall("draw"),
  );
  const expected = ['{"at":"2027-01-03T00:00:00.000Z"}', '"days"', "No such order.", "TypeError", "timed out", "Ada"];
  expect(texts).toEqual(expect.arrayContaining(expected.map((it) => expect.stringContaining(it))));
  expect(told.filter((it) => it.is_error)).toHaveLength(4);
  expect(told.flatMap((it) => it.content).find((it) => it.type === "image").source.data).toBe(PIXEL);
  expect(JSON.stringify(requests)).not.toContain(SECRET);
});

test("tuples and open objects keep their meaning", async () => {
  const args = { cell: ["a", 1], stock: { tea: 1 }, extra: { any: [1] }, size: 2, site: "http://shop.test/", list: [] };
  const { texts, requests } = await calling(toAiSdkTools(awkward), toolCall("awkward", args));
  expect(texts).toEqual(["shop.test"]);
  expect(requests[0]?.tools?.[0]?.input_schema.properties.extra.additionalProperties).not.toBe(false);
});

test("a tool that needs approval runs only with it, and only once", async () => {
  const tools = toAiSdkTools(refund);
  await converse(tools, ["Denied."], await answered(tools, false));
  const approved = await answered(tools, true);
  expect(ledger()).toEqual([]);
  expect((await converse(tools, ["Done."], approved)).texts).toEqual(["Refunded."]);
  expect((await converse(toAiSdkTools(refund), ["Done."], approved)).texts[0]).toContain("already used");
  expect(ledger()).toEqual(["refund A1 5"]);
});

test.each([undefined, sharedClaims()])("of five copies of an approval, one runs; claims: %o", async (claims) => {
  const approved = await answered(toAiSdkTools(refund, { claims }));
  const copies = Array.from({ length: 5 }, () => resumed(toAiSdkTools(refund, { claims }), structuredClone(approved)));
  expect((await Promise.all(copies)).flat().filter((text) => !text.includes("already used"))).toEqual(["Refunded."]);
  expect(ledger()).toEqual(["refund A1 5"]);
});

test("a spent approval leaves no file, and is still refused", async () => {
  const ledgers = ownStateFolder();
  const tools = toAiSdkTools(refund);
  const approved = await answered(tools);
  expect(ledgers()).toHaveLength(1);
  expect([await resumed(tools, approved), await resumed(tools, approved)]).toEqual([["Refunded."], [REFUSED]]);
  expect([ledgers(), ledger()]).toEqual([[], ["refund A1 5"]]);
});

test("a store that never saw the question, or that gives no boolean, runs nothing", async () => {
  const approved = await answered(toAiSdkTools(refund, { claims: sharedClaims() }));
  const elsewhere = toAiSdkTools(refund, { claims: sharedClaims() });
  for (const tools of [elsewhere, elsewhere, toAiSdkTools(refund)])
    expect(await resumed(tools, approved)).toEqual([REFUSED]);
  const claims = { claim: async () => ({ rowCount: 0 }) as never };
  expect(await resumed(toAiSdkTools(refund, { claims }), approved)).toEqual([expect.stringContaining("was not run")]);
  expect(ledger()).toEqual([]);
});

test.each([undefined, sharedClaims()])(
  "two users whose calls are both call_0 get a refund each; claims: %o",
  async (claims) => {
    const callIds: string[] = [];
    const tools = toAiSdkTools(refund, { claims, preHook: ({ context }) => void callIds.push(context.callId) });
    const ask = () => answered(tools, true, [{ ...REFUND, id: "call_0" }]);
    const [first, second] = [await ask(), await ask()];
    expect([await resumed(tools, second), await resumed(tools, second)]).toEqual([["Refunded."], [REFUSED]]);
    expect(await resumed(tools, first)).toEqual(["Refunded."]);
    const third = await ask();
    expect([await resumed(tools, first), await resumed(tools, third)]).toEqual([[REFUSED], ["Refunded."]]);
    expect([ledger().length, new Set(callIds).size]).toEqual([3, 3]);
  },
);

test("an approval fits only the tool and the arguments that were shown", async () => {
  const run = vi.fn(() => "Paid.");
  let price = 10;
  const paying = (description: string, dryRun: boolean) => {
    const input = z.object({
      item: z.string().transform((item) => `${item} at ${price}`),
      dryRun: z.boolean().default(dryRun),
    });
    return toAiSdkTools(defineTool({ name: "buy", description, input, run, requiresConfirmation: true }));
  };
  const approved = await answered(paying("Buy.", true), true, [toolCall("buy", { item: "tea" })]);
  const edited = JSON.parse(JSON.stringify(approved).replaceAll('"tea"', '"car"'));
  expect(await resumed(paying("Buy.", true), edited)).toEqual([REFUSED]);
  expect(await resumed(paying("Buy, in dollars.", true), approved)).toEqual([REFUSED]);
  expect(await resumed(paying("Buy.", false), approved)).toEqual([REFUSED]);
  price = 9000;
  expect(await resumed(paying("Buy.", true), approved)).toEqual([REFUSED]);
  expect(run).not.toHaveBeenCalled();
  price = 10;
  expect(await resumed(paying("Buy.", true), approved)).toEqual(["Paid."]);
});

test("an approval is spent even if the rule would no longer ask", async () => {
  let asks = true;
  const tools = toAiSdkTools(tool(refund, { requiresConfirmation: () => asks }));
  const approved = await answered(tools);
  asks = false;
  expect([await resumed(tools, approved), await resumed(tools, approved)]).toEqual([["Refunded."], [REFUSED]]);
  expect(ledger()).toHaveLength(1);
});

test("an approval that version 7's toolApproval asked for counts", async () => {
  const tools = toAiSdkTools(refund);
  const approved = await answered(tools, true, [REFUND], { toolApproval: { refund: "user-approval" } });
  expect([await resumed(tools, approved), ledger().length]).toEqual([["Refunded."], 1]);
});

test("approved calls run one at a time in the model's order, whatever the order of the answers", async () => {
  let text = "";
  /** Add to the text. @tool({ requiresConfirmation: true }) */
  async function edit(word: string) {
    const before = text;
    await new Promise((resolve) => setTimeout(resolve, 5));
    text = before + word;
  }
  const tools = toAiSdkTools(edit);
  const calls = [..."abc"].map((word) => toolCall("edit", { word }));
  await resumed(tools, await answered(tools, true, calls));
  expect(text).toBe("abc");
});

test("an answer after expiresIn is a denial", async () => {
  const tools = toAiSdkTools(tool(refund, { expiresIn: "10m" }), { claims: sharedClaims() });
  const [early, late] = [await answered(tools), await answered(tools)];
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 9 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await resumed(tools, early)).toEqual(["Refunded."]);
  vi.setSystemTime(Date.now() + 61_000);
  expect(await resumed(tools, late)).toEqual([expect.stringMatching(/expired|late|in time/)]);
  expect(ledger()).toHaveLength(1);
});

test("enabled hides a tool, and refuses its approved call", async () => {
  const guarded = tool(refund, { enabled: ({ deps }) => deps === "admin" });
  const approved = await answered(toAiSdkTools([guarded, later], { deps: "admin" }));
  const { texts, requests } = await converse(toAiSdkTools([guarded, later], { deps: "guest" }), ["Done."], approved);
  expect(requests[0]?.tools?.map(({ name }) => name)).toEqual(["later"]);
  expect([texts, ledger()]).toEqual([[expect.stringContaining("not run")], []]);
  const slow = toAiSdkTools(probe(() => "Ran.", { enabled: async () => false }));
  expect((await calling(slow, toolCall("probe"))).texts).toEqual([expect.stringContaining("not run")]);
});

test("shareErrors and middleware apply", async () => {
  const use = [
    { tool: async ({ name }: { name: string }, next: () => Promise<unknown>) => `${name}: ${await next()}` },
  ];
  const broken = probe(throwing(new RangeError("No such order.")), { name: "broken" });
  const tools = toAiSdkTools([broken, whoami], { use, shareErrors: [RangeError] });
  const { texts } = await calling(tools, toolCall("broken"), toolCall("whoami"));
  expect(texts).toEqual([expect.stringContaining("No such order."), "whoami: nobody"]);
});

test.each([streamText, generateText])("tools that are made once give each run its own runId: %o", async (generate) => {
  const runIds: string[] = [];
  const tools = toAiSdkTools(probe((_, { runId }) => runIds.push(runId)));
  for (const _user of [1, 2]) {
    const { model } = await claude([[toolCall("probe"), toolCall("probe")], [toolCall("probe")], "Done."]);
    await (await generate({ model, tools, messages: GO, maxOutputTokens: 99, stopWhen: stepCountIs(3) })).text;
  }
  expect(runIds.map((id) => runIds.indexOf(id))).toEqual([0, 0, 0, 3, 3, 3]);
});

test("a sequential call that timed out does not overlap with the next", async () => {
  const release = gate();
  const run = vi.fn(() => release.opened);
  const tools = toAiSdkTools(probe(run, { sequential: true, timeout: "10ms" }));
  const { texts } = await converse(tools, [[toolCall("probe")], [toolCall("probe")], "Done."]);
  release.open();
  expect([run.mock.calls.length, texts.at(-1)]).toEqual([1, expect.stringContaining("not run")]);
});

test("a sub-agent is a tool, unless one of its own tools pauses", async () => {
  const helper = (tools: object[]) =>
    new Agent(scriptedModel(["Found."]), { tools }).asTool({ name: "helper", description: "Help." });
  expect((await calling(toAiSdkTools(helper([later])), toolCall("helper", { task: "Go." }))).texts).toEqual(["Found."]);
  expect(() => toAiSdkTools(helper([refund]))).toThrow(fault("unsupported-tool", '"refund", which pauses'));
  expect(() => toAiSdkTools(helper([reveal]))).toThrow(fault("unsupported-tool", "onShow"));
});

test("the keys of a record name its tools, and stay in the type", async () => {
  /** Greet. @tool({ name: "say_hello" }) */
  const greet = (context: ToolContext<{ user: string }>) => `Hello, ${context.deps.user}.`;
  /** Not marked. */
  const plain = () => "Plain.";
  const deps = { user: "Ada" };
  const functions = toAiSdkTools({ greet, addDays: later, refund }, { deps });
  const mixed = toAiSdkTools(
    { greet, made: probe(() => "Made."), other: plain, undo: tool(refund, { timeout: 1 }) },
    { deps },
  );
  expect([Object.keys(functions), Object.keys(mixed)]).toEqual([
    ["greet", "addDays", "refund"],
    ["greet", "made", "other", "undo"],
  ]);
  expect([functions.refund.needsApproval, mixed.undo.needsApproval]).not.toContain(undefined);
  const { texts } = await calling(mixed, toolCall("greet"), toolCall("made"), toolCall("other"));
  expect(texts).toEqual(["Hello, Ada.", "Made.", "Plain."]);
  // @ts-expect-error There is no such key.
  expect(functions.later).toBeUndefined();
  // @ts-expect-error The tool needs deps.
  expect(() => toAiSdkTools({ greet })).toThrow(fault("missing-deps"));
  // @ts-expect-error These are not the deps that it needs.
  toAiSdkTools([greet, later], { deps: { user: 1 } });
  expect(() => toAiSdkTools({ both: tool([later, draw]) })).toThrow(fault("not-a-tool", '"both" holds 2'));
});

test("yields are preliminary results that show no more than the result, and the return type is the outputSchema", async () => {
  const row = { name: "Ada", pin: SECRET };
  /** List users. @tool */
  function* users(): Generator<{ name: string }> {
    yield row;
  }
  const tools = toAiSdkTools({ count, users, reveal, later }, { onShow: () => {} });
  const { model } = await claude([[toolCall("count"), toolCall("users"), toolCall("reveal")]]);
  const counted: unknown[] = [];
  for await (const part of streamText({ model, tools, messages: GO }).fullStream) {
    expect(JSON.stringify(part)).not.toContain(SECRET);
    if (part.type === "tool-result" && part.toolName === "count") counted.push([part.output, !!part.preliminary]);
  }
  expect(counted.slice(0, 3)).toEqual(["one", "two", "three"].map((word) => [word, true]));
  expect([counted.at(-1), ledger()]).toEqual([["Counted.", false], ["reveal"]]);
  expect(await asSchema(tools.later.outputSchema).jsonSchema).toMatchObject({ required: ["at"] });
});

test("yields before a return value are cut to their own type, and a host's after hook keeps them back", async () => {
  const step = { percent: 50, pin: SECRET };
  /** Search. @tool */
  function* search(): Generator<{ percent: number }, { name: string }[]> {
    yield step;
    return [];
  }
  const outputsOf = async (options = {}) => {
    const { model } = await claude([[toolCall("search")]]);
    const outputs: unknown[] = [];
    for await (const part of streamText({ model, tools: toAiSdkTools({ search }, options), messages: GO }).fullStream) {
      if (part.type === "tool-result") outputs.push(part.output);
    }
    return outputs;
  };
  expect(await outputsOf()).toEqual([{ percent: 50 }, [], []]);
  expect(await outputsOf({ postHook: () => "Hidden." })).toEqual(["Hidden.", "Hidden."]);
});

test("a host that skips the asking does not get the tool to run", async () => {
  const tools = toAiSdkTools(refund);
  const unasking = { refund: { ...tools.refund, needsApproval: false } } as ToolSet;
  expect((await calling(unasking, REFUND)).texts[0]).toContain("needs the user's approval");
  // In AI SDK 7, this setting overrules `needsApproval`.
  await converse(tools, [[REFUND], "Done."], GO, { toolApproval: () => undefined });
  expect(ledger()).toEqual([]);
});

test("a rule decides on revived arguments, and nobody is asked about invalid ones", async () => {
  const tools = toAiSdkTools(tool(refund, { requiresConfirmation: ({ cents }) => cents > 100n }));
  const calls = ["5", "500", "many"].map((cents) => toolCall("refund", { order: "A1", cents }));
  const { content } = await converse(tools, [calls]);
  expect(content.filter((part) => part.type === "tool-approval-request")).toHaveLength(1);
  expect(ledger()).toEqual(["refund A1 5"]);
});

test("a shown result reaches onShow and no model, even from an app's stored messages", async () => {
  const onShow = vi.fn();
  const { content, requests } = await calling(toAiSdkTools(reveal, { onShow }), toolCall("reveal"));
  expect([onShow.mock.calls, ledger()]).toEqual([
    [[SECRET, { name: "reveal", callId: expect.any(String) }]],
    ["reveal"],
  ]);
  const { output } = content.find((part) => part.type === "tool-result") as { output: unknown };
  const part = { type: "tool-reveal", toolCallId: "1", state: "output-available", input: {}, output } as const;
  const replayed = await convertToModelMessages([{ role: "assistant", parts: [part] }]);
  expect(JSON.stringify([requests, replayed])).not.toContain(SECRET);
});

test("an external tool is left to the app, and what the SDK cannot carry is refused", async () => {
  const { content } = await converse(toAiSdkTools(scan), [[toolCall("scan", { parcel: "P" })]]);
  expect([content.at(-1)?.type, ledger()]).toEqual(["tool-call", []]);
  expect(() => toAiSdkTools(pay)).toThrow(fault("unsupported-tool", "input"));
  expect(() => toAiSdkTools(reveal)).toThrow(fault("unsupported-tool", "onShow"));
  expect(() => toAiSdkTools(scan, { postHook: () => "masked" })).toThrow(fault("unsupported-tool", "hooks"));
});

test("a sequential call waits for those before it and holds back those after it", async () => {
  const order: string[] = [];
  function step(name: string, sequential: boolean) {
    const run = async () => {
      order.push(name);
      await settle();
      order.push(`${name} ends`);
    };
    return probe(run, { name, sequential });
  }
  await calling(
    toAiSdkTools([step("a", false), step("b", true), step("c", false)]),
    ...[..."abc"].map((it) => toolCall(it)),
  );
  expect(order).toEqual(["a", "a ends", "b", "b ends", "c", "c ends"]);
});

test("tool.input and schemaOf work as Standard Schemas", async () => {
  const ours = only(later);
  const tools = { later: { inputSchema: ours.input, execute: (args: unknown) => ours.call(args) } };
  const { texts } = await calling(
    tools,
    toolCall("later", { at: "2027-01-01T00:00:00Z" }),
    toolCall("later", { at: "soon" }),
  );
  expect(texts.toSorted()).toEqual([expect.stringContaining("soon"), '{"at":"2027-01-02T00:00:00.000Z"}']);
  const { model } = await claude(['{"at":"2027-01-01T00:00:00Z"}']);
  const result = streamText({ model, messages: GO, output: Output.object({ schema: schemaOf<{ at: Date }>() }) });
  expect(await result.output).toEqual({ at: new Date("2027-01-01") });
});
