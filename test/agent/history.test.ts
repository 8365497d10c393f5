import { expect, test } from "vitest";
import { Agent, type HistoryMessage } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import {
  type MessagesRequest,
  redactedThinking,
  serverToolCall,
  thinking,
  toolCall,
} from "../support/stand-in/index.ts";
import { failure, probe, setUp, stored } from "./support.ts";

const typesIn = (request: MessagesRequest | undefined): string[] =>
  (request?.messages ?? []).flatMap(({ content }) => [content].flat().map((block) => Object(block).type));

const thoughtful = [
  [thinking(""), redactedThinking(), thinking("Plan."), toolCall("find")],
  [thinking("So."), "Ok"],
];

test("thinking goes back unchanged and in order, from stored messages too", async () => {
  const { agent, api } = await setUp([...thoughtful, "Again"], { tools: [probe("find").tool] });
  await agent.do("More", { history: stored((await agent.run("Go")).messages) });
  expect(typesIn(api.requests[2]).join(" ")).toBe(
    "text thinking redacted_thinking thinking tool_use tool_result thinking text text",
  );
});

test.each(["system", "run's system", "tools", "earlier message"])("another %s sheds stale thinking", async (change) => {
  const tools = [probe("find").tool];
  const { agent, another, api } = await setUp([...thoughtful, [thinking("New."), toolCall("find")], "Ok"], { tools });
  const history: HistoryMessage[] = (await agent.run("Go")).messages;
  if (change === "earlier message") history[0] = { role: "user", content: "Edited" };
  const next = another({
    tools: change === "tools" ? [...tools, probe("more").tool] : tools,
    system: change === "system" ? "Be brief." : undefined,
  });
  await next.do("More", { history, system: change === "run's system" ? "It is Monday." : undefined });
  expect(typesIn(api.requests[3]).join(" ")).toBe("text tool_use tool_result text text thinking tool_use tool_result");
});

test("unknown blocks and citations are replayed unchanged, and blank text is not", async () => {
  const novel = { type: "novel_block", payload: { deep: [1, null] } };
  const cited = { type: "text", text: "Cited", citations: [{ type: "char_location", cited_text: "x" }] };
  const { agent, api } = await setUp([[novel, "\n\n", cited, toolCall("find")], "Ok"], { tools: [probe("find").tool] });
  await agent.do("Go");
  expect(api.requests[1]?.messages[1]?.content).toEqual([novel, cited, expect.objectContaining({ name: "find" })]);
});

test("the messages of a paused run are valid history, with the open call closed as not run", async () => {
  const wipe = probe("wipe", { requiresConfirmation: true });
  const { agent, api } = await setUp([[thinking("Hm."), toolCall("find"), toolCall("wipe")], "Ok"], {
    tools: [probe("find").tool, wipe.tool],
  });
  await agent.do("Never mind", { history: (await agent.run("Go")).messages });
  expect(api.requests[1]?.messages[2]?.content).toMatchObject([
    { content: "find" },
    { is_error: true, content: expect.stringContaining("not run") },
  ]);
  expect(wipe.runs).toEqual([]);
});

test("a server tool's call that never got its result is left out of a later run", async () => {
  const paused = { content: ["Searching.", serverToolCall("web_search")], stop_reason: "pause_turn" };
  const { agent, api } = await setUp([paused, { status: 400 }, "Ok"]);
  await agent.do("More", { history: (await failure(agent.do("Go"))).run.messages });
  expect(typesIn(api.requests[2])).toEqual(["text", "text", "text"]);
});

test("every slice of a conversation, and two joined, is valid history and is left as it was", async () => {
  const tools = [probe("find").tool];
  const call = { tool: "find", id: "functions.find:0" };
  const { messages } = await new Agent(scriptedModel([call, [call, call], "Ok"]), { tools }).run("Go");
  const before = stored(messages);
  const { agent, api } = await setUp(() => "Ok", { tools });
  for (let from = 0; from < messages.length; from++) {
    for (let to = from; to <= messages.length; to++) await agent.do("More", { history: messages.slice(from, to) });
  }
  await agent.do("More", { history: [...messages, ...messages] });
  expect(typesIn(api.requests.at(-1)).filter((type) => type === "tool_result")).toHaveLength(6);
  expect(JSON.stringify(api.requests.at(-1))).not.toContain("unknown");
  expect(messages).toEqual(before);
});

test("plain text history works, with blank turns and half an emoji", async () => {
  const { agent, api } = await setUp(["Ok"]);
  const history: HistoryMessage[] = [
    { role: "user", content: "Hi \ud83d \\ud83d 😀" },
    { role: "assistant", content: "" },
  ];
  await agent.do("Go", { history });
  expect(api.requests[0]?.messages).toMatchObject([
    { content: [{ text: "Hi \ufffd \\ud83d 😀" }] },
    { content: [{ text: "Go" }] },
  ]);
});

test.each([
  ["[]", /not a list/],
  [[{ role: "system", content: "x" }], /role "system"/],
  [[null], /Message 0/],
  [[{ role: "assistant", content: [{ type: "tool_use", id: "a" }] }], /"tool_use"/],
  [[{ role: "assistant", content: [{ type: "tool-call", id: "a", tool: "b" }] }], /"tool-call"/],
  [[{ v: 2, role: "user", content: "x" }], /Upgrade/],
])("the history %j is refused before any request", async (history, message) => {
  const { agent } = await setUp([]);
  await expect(agent.do("Go", { history: history as never })).rejects.toMatchObject({
    code: "invalid-history",
    message: expect.stringMatching(message),
  });
});
