import { expect, test } from "vitest";
import type { Model } from "../../runtime/index.ts";
import { probe } from "../agent/support.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { Page } from "./page.ts";
import { API, expectSameAfterReload, gate, setUp, skipLease, until } from "./support.ts";

const UNKNOWN = expect.stringContaining("may or may not have run");

/** A model that writes "One, ", waits for the gate, and writes "two." */
function slowModel(opened: Promise<unknown>) {
  const seen: string[] = [];
  const generate: Model["generate"] = async ({ onDelta, messages }) => {
    seen.push(messages.map(({ content }) => content[0].text).join(" / "));
    onDelta("text", "One, ");
    await opened;
    onDelta("text", "two.");
    return { content: [{ type: "text", text: "One, two." }], stop: "end" };
  };
  return { generate, seen };
}

test("a turn outlives its connection, and a reload rejoins it on another server", async () => {
  const { opened, open } = gate();
  const { page, replica } = await setUp(slowModel(opened));
  const sending = page.sendMessage({ text: "Count" });
  await until(() => page.lines[1] === "assistant: One, ");
  await Promise.all([page.stop(), sending]);

  const reloaded = replica().tab();
  expect((await reloaded.load()).running).toBe(true);
  const rejoined = Promise.all([reloaded.resumeStream(), page.resumeStream()]);
  await until(() => reloaded.lines[1] === "assistant: One, ");
  open();
  await rejoined;
  expect(reloaded.lines).toEqual(["user: Count", "assistant: One, two."]);
  expect(page.lines).toEqual(reloaded.lines);
});

test("a reload after an approval replays the whole message, once", async () => {
  const { opened, open } = gate();
  const pay = probe("pay", { requiresConfirmation: true }, () => opened);
  const { page, replica } = await setUp([["Paying.", toolCall("pay")], "Paid."], { tools: [pay.tool] });
  await page.sendMessage({ text: "Pay" });
  const approving = page.approve();
  await until(() => pay.runs.length > 0);
  const reloaded = replica().tab();
  expect(await reloaded.load()).toMatchObject({ running: true, pending: [] });
  const rejoined = reloaded.resumeStream();
  await until(() => reloaded.status === "streaming");
  open("ok");
  await Promise.all([approving, rejoined]);
  expect(reloaded.lines).toEqual(["user: Pay", 'assistant: Paying. | pay = "ok" | Paid.']);
});

test("another server stops a turn, and what was read of it stays", async () => {
  const { opened, open } = gate();
  const model = slowModel(opened);
  const { page, replica, errors } = await setUp(model);
  const sending = page.sendMessage({ text: "Count" });
  await until(() => page.lines[1] === "assistant: One, ");
  expect((await replica().tab().request("/stop", "POST")).status).toBe(204);
  await sending;
  expect([page.status, page.messages[1].metadata, errors]).toEqual(["ready", { ending: "stopped" }, []]);
  open();
  await page.sendMessage({ text: "Go on" });
  expect(model.seen.at(-1)).toBe("Count / One,  / Go on");
  await expectSameAfterReload(page);
});

test("two tabs on two servers approve at once: the call runs once, and both see it", async () => {
  const pay = probe("pay", { requiresConfirmation: true });
  const { page, replica } = await setUp([[toolCall("pay")], "Paid."], { tools: [pay.tool] });
  await page.sendMessage({ text: "Pay" });
  const other = replica().tab();
  await other.load();
  await Promise.all([page.approve(), page.approve(), other.approve()]);
  expect(pay.runs).toEqual([""]);
  expect(page.lines).toEqual(["user: Pay", 'assistant: pay = "pay" | Paid.']);
  expect(other.lines).toEqual(page.lines);
});

test("messages that come at once are answered in turn, and one that is posted twice is answered once", async () => {
  const { replica, id, page, api } = await setUp((_, index) => `Answer ${index}`);
  const post = async (text: string) => {
    const response = await replica().post({ id, message: { id: text, role: "user", parts: [{ type: "text", text }] } });
    return response.text();
  };
  const wires = await Promise.all(["a", "b", "a", "c"].map(post));
  for (const wire of wires) expect(wire).toContain('"type":"finish"');
  await page.load();
  expect(page.lines.toSorted().join()).toBe(
    "assistant: Answer 0,assistant: Answer 1,assistant: Answer 2,user: a,user: b,user: c",
  );
  expect(api.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 5]);
});

test("a message cancels an open approval, which can then not be given", async () => {
  const pay = probe("pay", { requiresConfirmation: true });
  const { page, tab, modelSaw } = await setUp([[toolCall("pay")], "As you wish."], { tools: [pay.tool] });
  await page.sendMessage({ text: "Pay" });
  const stale = tab();
  await stale.load();
  await page.sendMessage({ text: "Wait, no" });
  expect(modelSaw().slice(1)).toEqual(["call pay", expect.stringContaining("did not run"), "user: Wait, no"]);
  await stale.approve();
  expect(stale.error?.message).toContain("no longer waits");
  expect(pay.runs).toEqual([]);
  expect((await page.load()).pending).toEqual([]);
  expect(page.lines[1]).toBe("assistant: pay ! This call was cancelled by a later message.");
});

test.each([false, true])("a server dies during a call (approved: %s), and the chat goes on", async (isApproved) => {
  const [dead, call] = [gate(), gate()];
  const quick = probe("quick");
  const pay = probe("pay", { requiresConfirmation: isApproved }, () => call.opened);
  const script = [[toolCall("quick"), toolCall("pay")], "I will check."];
  const { page, fault, replica, modelSaw, writes, api } = await setUp(script, { tools: [quick.tool, pay.tool] });
  const sending = page.sendMessage({ text: "Pay" }).then(() => page.approve());
  await until(() => pay.runs.length > 0 && writes.some((text) => text.includes('"text":"quick"')));
  const other = replica().tab();
  await until(async () => JSON.stringify(await other.load()).includes('"output":"quick"'));
  fault.frozen = dead.opened;
  const rejoined = other.resumeStream();
  await until(() => other.status === "streaming");
  skipLease();
  await rejoined;
  expect(other.error?.message).toBe("The answer was interrupted.");
  expect(other.lines[1]).toMatch(/quick = "quick" \| pay ! .*may or may not/);
  await expectSameAfterReload(other);

  await other.sendMessage({ text: "Well?" });
  expect(modelSaw().slice(1)).toEqual(["call quick", "call pay", "result quick", UNKNOWN, "user: Well?"]);

  // It was only frozen. Nothing that it does now reaches the chat or the model.
  call.open();
  dead.open();
  await sending;
  expect(page.status).toBe("error");
  expect([pay.runs, api.requests.length]).toEqual([[""], 2]);
  await expectSameAfterReload(other);
});

test("a server that was taken for dead starts no call when it wakes", async () => {
  const [dead, thought] = [gate(), gate()];
  const pay = probe("pay");
  const script = [() => thought.opened.then(() => [toolCall("pay")]), "Hello."];
  const { page, fault, replica, api } = await setUp(script, { tools: [pay.tool] });
  const sending = page.sendMessage({ text: "Pay" });
  await until(() => api.requests.length > 0);
  fault.frozen = dead.opened;
  skipLease();
  const other = replica().tab();
  await other.sendMessage({ text: "Hello?" });
  thought.open();
  dead.open();
  await sending;
  expect(pay.runs).toEqual([]);
  await other.load();
  expect(other.lines).toEqual(["user: Pay", "assistant: ", "user: Hello?", "assistant: Hello."]);
});

test("a store that fails in silence is never taken for an empty chat, and a failed message can be sent again", async () => {
  const { page, fault, modelSaw, api } = await setUp(["One.", "Two."]);
  await page.sendMessage({ text: "First" });
  fault.reads = true;
  expect((await page.request("")).status).toBe(503);
  await page.sendMessage({ text: "Second" });
  expect(page.error?.message).toContain("Try again");
  Object.assign(fault, { reads: false, writes: true });
  await page.regenerate();
  expect([page.status, api.requests.length]).toEqual(["error", 1]);

  fault.writes = false;
  // The turn that could not be written has its number, and is waited for until the clock has moved on.
  const retried = page.regenerate();
  setTimeout(skipLease, 300);
  await retried;
  expect(modelSaw()).toEqual(["user: First", "assistant: One.", "user: Second"]);
  await expectSameAfterReload(page);
});

test("a call that cannot be recorded does not start, and a short outage loses nothing", async () => {
  const pay = probe("pay");
  const breakStore = (forMs: number) => () => {
    chat.fault.writes = true;
    setTimeout(() => Object.assign(chat.fault, { writes: false }), forMs);
    return [toolCall("pay")];
  };
  const chat = await setUp([breakStore(100), "Paid.", breakStore(1800)], { tools: [pay.tool] });
  await chat.page.sendMessage({ text: "Pay" });
  expect(chat.page.lines[1]).toBe('assistant: pay = "pay" | Paid.');
  await chat.page.sendMessage({ text: "Again" });
  expect([chat.page.status, pay.runs]).toEqual(["error", [""]]);
  expect(chat.errors).toMatchObject([{ code: "store-failed" }]);
  await expectSameAfterReload(chat.page);
});

test("deleting stops the turn and leaves no content, and the id can be used again", async () => {
  const { opened, open } = gate();
  const model = slowModel(opened);
  const { page, replica, stored } = await setUp(model);
  const sending = page.sendMessage({ text: "Count" });
  await until(() => page.lines[1] === "assistant: One, ");
  const other = replica().tab();
  expect((await other.request("", "DELETE")).status).toBe(204);
  await sending;
  expect([...stored.keys()].filter((key) => !key.endsWith(":probe"))).toEqual([expect.stringMatching(/:first$/)]);
  expect(await other.load()).toEqual({ messages: [], pending: [], running: false });
  open();
  await other.sendMessage({ text: "Anew" });
  expect(model.seen.at(-1)).toBe("Anew");
  await expectSameAfterReload(other);
});

test("a chat that has lost a record is refused, not cut short, and can be deleted", async () => {
  const { page, stored, backend } = await setUp(["One.", "Two.", "Three."]);
  await page.sendMessage({ text: "First" });
  await page.sendMessage({ text: "Second" });
  await backend.store.delete([...stored.keys()].find((key) => key.endsWith(":1:0")));
  expect((await page.request("")).status).toBe(503);
  expect((await page.request("", "DELETE")).status).toBe(204);
  expect((await page.load()).messages).toEqual([]);
});

test("a file or a message that the provider refuses does not fail the turns after it", async () => {
  const script = [{ status: 400 }, { content: [], stop_reason: "refusal" }, "Hello."];
  const { page, modelSaw } = await setUp(script);
  const url = `data:application/pdf;base64,${btoa("%PDF-1.4 damaged")}`;
  await page.sendMessage({
    text: "Read",
    files: [{ type: "file", filename: "a.pdf", mediaType: "application/pdf", url }],
  });
  await page.sendMessage({ text: "Something bad" });
  await page.sendMessage({ text: "Hi" });
  expect(modelSaw()).toEqual([
    expect.stringMatching(/could not be sent.*Read$/s),
    expect.stringContaining("refused"),
    "user: Hi",
  ]);
  await expectSameAfterReload(page);
});

test("a store that is down when a turn ends still gets its ending", async () => {
  const chat = await setUp([() => Object.assign(chat.fault, { writes: true }) && "Late."]);
  await chat.page.sendMessage({ text: "Hi" });
  expect(chat.page.error?.message).toContain("could not be read or saved");
  chat.fault.writes = false;
  await until(async () => !(await chat.page.load()).running);
  expect(chat.page.lines).toEqual(["user: Hi", "assistant: Late."]);
});

test.each(["left", "loaded"])(
  "a page that %s in mid-turn gets the rest, also if the turn has ended since",
  async (how) => {
    const { opened, open } = gate();
    const { page, tab, chat, id } = await setUp(slowModel(opened));
    const sending = page.sendMessage({ text: "Count" });
    await until(() => page.lines[1] === "assistant: One, ");
    const behind = how === "left" ? page : tab();
    await (how === "left" ? page.stop() : behind.load());
    open();
    await sending;
    await until(async () => !(await chat.read("ada", id)).running);
    await behind.resumeStream();
    expect(behind.lines).toEqual(["user: Count", "assistant: One, two."]);
    expect((await behind.request("/stream")).status).toBe(204);
  },
);

test("a page that rejoins is not asked again to run a call that it has answered", async () => {
  const { opened, open } = gate();
  const locate = probe("locate", { externalExecution: true });
  const { page, tab, api } = await setUp([[toolCall("locate")], () => opened], { tools: [locate.tool] });
  await page.sendMessage({ text: "Where?" });
  await page.addToolOutput({ tool: "locate", toolCallId: page.calls[0].toolCallId, output: "Oslo" });
  await until(() => api.requests.length === 2);
  const reloaded = tab();
  await reloaded.load();
  const rejoined = reloaded.resumeStream();
  open("In Oslo.");
  await rejoined;
  expect([reloaded.lines[1], reloaded.asked]).toEqual(['assistant: locate = "Oslo" | In Oslo.', []]);
});

test("a reload while a call is forming shows nothing twice, also where useChat does not expect a replay", async () => {
  const { opened, open } = gate();
  const generate: Model["generate"] = async ({ onDelta, onToolInput }) => {
    onDelta("text", "Paying.");
    onToolInput("p", "pay", "{");
    await opened;
    return { content: [{ type: "tool-call", id: "p", tool: "pay", input: {} }], stop: "tool-calls" };
  };
  const pay = probe("pay", { requiresConfirmation: true });
  const { page, fetchAs, id } = await setUp({ generate }, { tools: [pay.tool] });
  const sending = page.sendMessage({ text: "Pay" });
  const reloaded = new Page(fetchAs("ada"), id, API, false);
  await until(async () => (await reloaded.load()) && reloaded.lines[1]?.includes("Paying."));
  open();
  await Promise.all([sending, reloaded.resumeStream()]);
  expect(reloaded.lines).toEqual(["user: Pay", "assistant: Paying. | pay approval-requested"]);
});
