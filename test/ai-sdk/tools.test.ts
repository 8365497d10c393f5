import { convertToModelMessages, type ModelMessage, Output, stepCountIs, streamText, type ToolSet } from "ai";
import { expect, test, vi } from "vitest";
import { toAiSdkTools } from "../../runtime/hosts/ai-sdk/index.ts";
import { schemaOf, tool } from "../../runtime/index.ts";
import * as desk from "../mcp/desk.ts";
import { type Block, type Script, textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { fault, only, probe, settle } from "../tools/support.ts";
import { claude } from "./providers.ts";

const { awkward, draw, fail, later, ledger, pay, refund, reveal, scan, stall, whoami, PIXEL, SECRET } = desk;
const GO: ModelMessage[] = [{ role: "user", content: "Go." }];
const REFUND = toolCall("refund", { order: "A1", cents: "5" });

async function converse(tools: ToolSet, script: Script, messages = GO, settings = {}) {
  const { model, requests } = await claude(script);
  const result = streamText({ model, tools, messages, stopWhen: stepCountIs(3), ...settings });
  const content = (await result.steps).flatMap((step) => step.content);
  const told = requests.flatMap(toolResults);
  const added = await (Reflect.get(result, "responseMessages") ?? result.response.then((it) => it.messages));
  return { content, requests, told, texts: told.map((it) => textOf(it.content)), messages: [...messages, ...added] };
}

const calling = (tools: ToolSet, ...calls: Block[]) => converse(tools, [calls, "Done."]);

async function answered(tools: ToolSet, approved: boolean): Promise<ModelMessage[]> {
  const { content, messages } = await converse(tools, [[REFUND]]);
  const { approvalId } = content.find((part) => part.type === "tool-approval-request") as { approvalId: string };
  const response = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
  return JSON.parse(JSON.stringify([...messages, response]));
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
