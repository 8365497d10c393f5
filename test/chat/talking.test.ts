import { expect, test, vi } from "vitest";
import { z } from "zod";
import { Agent, defineTool, ToolError } from "../../runtime/index.ts";
import { compact } from "../../runtime/middleware/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { probe } from "../agent/support.ts";
import { png, thinking, toolCall } from "../support/stand-in/index.ts";
import { aiSdk } from "./backend.ts";
import { expectSameAfterReload, setUp } from "./support.ts";

const said = (text: string, id = "m1") => ({ id, role: "user", parts: [{ type: "text", text }] });

test("text, reasoning and calls stream to the page, and the next message has them as history", async () => {
  const look = probe("look", {}, (id, { deps }) => ({ id, mine: deps.secret === "deps of ada" }));
  const script = [[thinking("Hm."), "Looking.", toolCall("look", { id: "7" })], "Found it.", "Bye."];
  const { page, modelSaw } = await setUp(script, { tools: [look.tool] });
  await page.sendMessage({ text: "Find 7" });
  expect(page.lines).toEqual([
    "user: Find 7",
    'assistant: (Hm.) | Looking. | look = {"id":"7","mine":true} | Found it.',
  ]);
  await page.sendMessage({ text: "Thanks" });
  expect(modelSaw()).toEqual([
    "user: Find 7",
    "assistant: thinking",
    "assistant: Looking.",
    "call look",
    'result {"id":"7","mine":true}',
    "assistant: Found it.",
    "user: Thanks",
  ]);
  await expectSameAfterReload(page);
  expect((await page.request("/stream")).status).toBe(204);
});

test("the wire has arguments as they form and progress, and nothing that is kept from the model", async () => {
  const scan = probe("scan", {}, async function* () {
    yield "halfway";
    yield { password: "SECRET row" };
    return "clean";
  });
  const redacted = probe("redacted", { postHook: () => "redacted" }, async function* () {
    yield "SECRET line";
  });
  const crash = probe("crash", {}, () => Promise.reject(new Error("SECRET connection string")));
  const refuse = probe("refuse", {}, () => Promise.reject(new ToolError("No such order.")));
  const table = probe("table", { showResult: true }, () => [1, 2]);
  const tools = [scan, redacted, crash, refuse, table].map(({ tool }) => tool);
  const script = [tools.map(({ name }) => toolCall(name, { id: "x" })), { status: 400, message: "SECRET reason" }];
  const { post, id, page, errors, modelSaw } = await setUp(script, { tools, onToolError: () => undefined });
  const wire = await (await post({ id, messages: [said("Go")] })).text();
  expect(wire).toContain('"type":"tool-input-delta"');
  expect(wire).toContain('"output":"halfway","preliminary":true');
  expect(wire).toMatch(/"errorText":"The answer could not be finished."}\n\ndata: \[DONE]\n\n$/);
  expect(wire + JSON.stringify(await page.load())).not.toMatch(/SECRET|deps of|runId/);
  expect(page.lines[1]).toMatch(/scan = "clean" .* refuse ! No such order. \| table = \[1,2]$/);
  expect(modelSaw().at(-1)).toBe("result Done. The result was shown to the user.");
  expect(String(errors)).toContain("SECRET reason");
});

test("what a sub-agent's hook redacts does not reach the page as progress", async () => {
  const read = probe("read", {}, async function* () {
    yield "SECRET line";
  });
  const inner = new Agent(scriptedModel([{ tool: "read" }, "Read."]), {
    tools: [read.tool],
    postHook: () => "redacted",
  });
  const tools = [inner.asTool({ name: "clerk", description: "Reads." })];
  const { post, id } = await setUp([[toolCall("clerk", { task: "Go" })], "Done."], { tools });
  const wire = await (await post({ id, messages: [said("Go")] })).text();
  expect(wire).toContain('"output":"redacted"');
  expect(wire).not.toContain("SECRET");
});

test("a request that is tried again leaves its first text removed, or marked for AI SDK 6", async () => {
  const look = probe("look");
  const model = scriptedModel([{ content: ["First try.", { tool: "look" }], stop: "retry" }, "Second try."]);
  const { page } = await setUp(model, { tools: [look.tool] });
  await page.sendMessage({ text: "Hi" });
  const marked = page.messages[1].parts.filter((part) => JSON.stringify(part).includes('"withdrawn":true'));
  expect(marked).toHaveLength(aiSdk === 7 ? 0 : 2);
  const withdrawn = "First try. [This reply broke off and was withdrawn.] | look ! This call was withdrawn. | ";
  expect(page.lines[1]).toBe(`assistant: ${aiSdk === 7 ? "" : withdrawn}Second try.`);
  await page.load();
  expect(page.lines[1]).toBe("assistant: Second try.");
  expect(look.runs).toEqual([]);
});

test("files reach the model and come back after a reload, also with no text and when regenerated", async () => {
  const { page, modelSaw, api } = await setUp(["A picture.", "Still a picture."]);
  const fileOf = (filename: string, mediaType: string, bytes: Uint8Array | string) => {
    const data = typeof bytes === "string" ? bytes : Buffer.from(bytes).toString("base64");
    return { type: "file" as const, filename, mediaType, url: `data:${mediaType};base64,${data}` };
  };
  const files = [fileOf("a.png", "image/png", png(2, 2)), fileOf("b.txt", "text/plain", Buffer.from("blåbær"))];
  await page.sendMessage({ files });
  expect(modelSaw().slice(0, 2)).toEqual(["user: image", "user: document"]);
  await page.regenerate();
  expect(api.requests[1].messages).toEqual(api.requests[0].messages);
  await expectSameAfterReload(page);
});

test("regenerating or editing takes back what followed, but the model still knows of its calls", async () => {
  const pay = probe("pay");
  const script = ["Hello.", [toolCall("pay", { id: "1" })], "Paid.", "Paid already.", "Once more.", "Edited."];
  const { page, modelSaw } = await setUp(script, { tools: [pay.tool] });
  await page.sendMessage({ text: "Hi" });
  await page.sendMessage({ text: "Pay" });
  const takenBack = [expect.stringContaining("taken back"), "call pay", "result pay 1"];
  for (const answer of ["Paid already.", "Once more."]) {
    await page.regenerate();
    expect(modelSaw()).toEqual(["user: Hi", "assistant: Hello.", ...takenBack, "user: Pay"]);
    expect(page.lines.slice(2)).toEqual(["user: Pay", `assistant: ${answer}`]);
  }
  await page.sendMessage({ text: "Good day", messageId: page.messages[0].id });
  expect(modelSaw()).toEqual([...takenBack, "user: Good day"]);
  expect(page.lines).toEqual(["user: Good day", "assistant: Edited."]);
  await expectSameAfterReload(page);
});

test("each message is written once, however long the chat, and a summary on an old one is kept", async () => {
  const summariser = scriptedModel(Array(20).fill("A SUMMARY"));
  const model = scriptedModel(Array(12).fill("Noted."));
  const { page, writes } = await setUp(model, { use: [compact({ atTokens: 3000, model: summariser })] });
  for (let turn = 0; turn < 12; turn++) await page.sendMessage({ text: `Message ${turn}. ${"word ".repeat(300)}` });
  expect(writes.filter((text) => text.includes("Message 0."))).toHaveLength(1);
  expect(JSON.stringify(model.requests.at(-1))).toContain("A SUMMARY");
  expect(summariser.requests.length).toBeLessThan(4);
  expect((await page.load()).messages).toHaveLength(24);
});

test("a call is approved or denied on the page, on any server, in the same message", async () => {
  const pay = probe("pay", { requiresConfirmation: true, expiresIn: "1h" });
  const script = [[toolCall("pay", { id: "1" })], [toolCall("pay", { id: "2" })], "One of two."];
  const { page, replica, modelSaw } = await setUp(script, { tools: [pay.tool] });
  await page.sendMessage({ text: "Pay" });
  expect(page.calls[0].callProviderMetadata.toolwright).toEqual({
    kind: "confirmation",
    expiresAt: expect.any(String),
  });
  await page.approve();
  const other = replica().tab();
  expect((await other.load()).pending).toMatchObject([{ tool: "pay", args: { id: "2" }, mayAnswer: true }]);
  await other.approve(false, "Too much.");
  expect(other.lines).toEqual(["user: Pay", 'assistant: pay = "pay 1" | pay output-denied | One of two.']);
  expect(modelSaw().at(-1)).toContain("Too much.");
  expect(pay.runs).toEqual(["1"]);
  await expectSameAfterReload(other);
});

test("the page supplies input and external results, and input that does not fit can be given again", async () => {
  const login = defineTool({
    name: "login",
    description: "Logs in.",
    input: z.object({ name: z.string(), pin: z.number() }),
    requiresUserInput: true,
    userInputFields: ["pin"],
    run: ({ name, pin }) => `${name} ${pin > 1000 ? "is in" : "is out"}`,
  });
  const locate = probe("locate", { externalExecution: true });
  const script = [[toolCall("login", { name: "Ada" }), toolCall("locate")], "Done."];
  const { page } = await setUp(script, { tools: [login, locate.tool] });
  await page.sendMessage({ text: "Go" });
  expect(page.calls[0].callProviderMetadata.toolwright.fields.required).toEqual(["pin"]);
  const give = async (index: number, output: unknown) => {
    await page.addToolOutput({ tool: "any", toolCallId: page.calls[index].toolCallId, output });
    await page.settled();
  };
  await give(1, { city: "Oslo" });
  await give(0, { pin: "soon" });
  expect(page.error?.message).toContain("pin");
  await give(0, { pin: 1234 });
  expect(page.lines[1]).toBe('assistant: login = "Ada is in" | locate = {"city":"Oslo"} | Done.');
  expect(page.asked).toEqual(["login", "locate"]);
  await expectSameAfterReload(page);
});

test("a call that only the server may answer cannot be approved by its user, and holds up no other", async () => {
  const refund = probe("refund", { requiresConfirmation: true }, (_, { deps }) => deps.secret);
  const move = probe("move", { requiresConfirmation: true });
  const script = [[toolCall("refund"), toolCall("move")], "Both done."];
  const mayAnswer = ({ call, user }) => user === "ada" && call.tool !== "refund";
  const onPause = vi.fn();
  const { page, chat, id, post } = await setUp(script, { tools: [refund.tool, move.tool] }, { mayAnswer, onPause });
  await page.sendMessage({ text: "Go" });
  await page.approve();
  expect(page.lines[1]).toBe('assistant: refund waits for server | move = "move"');
  expect(page.calls[0].state).toBe("input-available");

  const [call] = (await chat.read("ada", id)).pending;
  expect(onPause).toHaveBeenLastCalledWith({ user: "ada", id, pending: [call] });
  const parts = [{ state: "approval-responded", approval: { id: call.id, approved: true } }];
  expect((await post({ id, messages: [{ ...page.messages[1], parts }] })).status).toBe(403);
  expect(refund.runs).toEqual([]);
  const approve = () => chat.answer("ada", id, { [call.id]: { approve: true } }, { deps: { secret: "staff" } });
  const outcomes = await Promise.allSettled([approve(), approve()]);
  expect(outcomes.map((each) => each.reason?.code ?? each.status).sort()).toEqual(["fulfilled", "not-pending"]);
  await page.load();
  expect(page.lines[1]).toBe('assistant: refund = "staff" | move = "move" | Both done.');
});

test("a call that waits for staff is no error, and the page can answer an external call beside it", async () => {
  const refund = probe("refund", { requiresConfirmation: true });
  const locate = probe("locate", { externalExecution: true });
  const script = [[toolCall("refund"), toolCall("locate")], "Both done."];
  const mayAnswer = ({ call }) => call.tool !== "refund";
  const { page } = await setUp(script, { tools: [refund.tool, locate.tool] }, { mayAnswer });
  await page.sendMessage({ text: "Go" });
  expect(page.calls.map(({ state }) => state)).toEqual(["input-available", "input-available"]);
  await page.addToolOutput({ tool: "locate", toolCallId: page.calls[1].toolCallId, output: "Oslo" });
  await page.settled();
  await page.load();
  expect(page.lines[1]).toBe('assistant: refund waits for server | locate = "Oslo"');
  expect([page.calls[0].state, page.asked]).toEqual(["input-available", ["locate"]]);
});

test("a sub-agent's calls are shown under their parent and approved there, and its text is not shown", async () => {
  const pay = probe("pay", { requiresConfirmation: true, sequential: true });
  const later = probe("later", { sequential: true });
  const inner = new Agent(scriptedModel([["Inner musing.", { tool: "pay", id: "p" }], "Inner answer."]), {
    tools: [pay.tool],
  });
  const tools = [inner.asTool({ name: "billing", description: "Bills." }), later.tool];
  const script = [[toolCall("billing", { task: "Pay" }, "b"), toolCall("later", { id: "x" })], "Outer answer."];
  const { page } = await setUp(script, { tools });
  await page.sendMessage({ text: "Go" });
  expect(page.lines[1]).toBe("assistant: billing waits for call | later waits for call | pay approval-requested");
  expect(page.calls[1].input).toEqual({ id: "x" });
  await page.approve();
  expect(page.lines[1]).toBe('assistant: billing = "Inner answer." | later = "later x" | pay = "pay" | Outer answer.');
  expect(page.calls[2].callProviderMetadata.toolwright).toEqual({ parent: "b" });
  await expectSameAfterReload(page);
});

test("a tool that has changed since it was shown is asked about again, and the old approval does not fit", async () => {
  const before = probe("pay", { requiresConfirmation: true });
  const after = probe("pay", { requiresConfirmation: true, description: "Pays double." });
  const { page, replica } = await setUp([[toolCall("pay")], "Paid."], { tools: [before.tool] });
  await page.sendMessage({ text: "Pay" });
  const deployed = replica({ tools: [after.tool] });
  const [one, two] = [deployed.tab(), deployed.tab()];
  await Promise.all([one.load(), two.load()]);
  await one.approve();
  await two.approve();
  expect(two.calls[0]).toMatchObject({
    state: "approval-requested",
    callProviderMetadata: { toolwright: { changed: true } },
  });
  expect(after.runs).toEqual([]);
  await two.approve();
  expect(after.runs).toEqual([""]);
});
