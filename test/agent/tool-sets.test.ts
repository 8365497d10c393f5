import { expect, test } from "vitest";
import { Agent, Task } from "../../runtime/index.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { MODEL, probe, resultsIn, setUp, toolNames } from "./support.ts";

const withCode = (code: string) => expect.objectContaining({ code });

const scopes = {
  Agent() {
    const owner = new Agent(`anthropic/${MODEL}`);
    return { owner, record: owner.registeredAgentTools };
  },
  Task() {
    const owner = new Task("Go");
    return { owner, record: owner.registeredTaskTools };
  },
};

test.each(Object.entries(scopes))(
  "%s adds, removes and re-adds, and its record is current and read-only",
  (_, make) => {
    const { owner, record } = make();
    const [one, two] = [probe("one").tool, probe("two").tool];
    owner.addTools(one);
    owner.addTools([one, two]);
    expect(Object.keys(record)).toEqual(["one", "two"]);
    expect(() => owner.addTools(probe("one").tool)).toThrow(withCode("duplicate-tool"));
    expect(() => owner.removeTools(["one", "three"])).toThrow(withCode("unknown-tool"));
    owner.removeTools(["one", two]);
    expect(Object.keys(record)).toEqual([]);
    owner.addTools(two);
    expect([Object.keys(record), Object.getPrototypeOf(record)]).toEqual([["two"], null]);
    expect(() => Object.assign(record, { one })).toThrow(TypeError);
  },
);

test("a task's tool shadows the agent's, never outlives the task, and the task can be rerun", async () => {
  const { agent, api } = await setUp((_, index) => (index % 2 ? "Ok" : [toolCall("find")]), {
    tools: [probe("find", {}, () => "agent's").tool],
  });
  const task = new Task({ description: "Go", tools: [probe("find", {}, () => "task's").tool, probe("extra").tool] });
  for (const each of [task, "Go", task]) await agent.do(each);
  expect([1, 3, 5].flatMap((index) => resultsIn(api.requests[index]))).toEqual(["task's", "agent's", "task's"]);
  expect([0, 2].map((index) => toolNames(api.requests[index]))).toEqual([["find", "extra"], ["find"]]);
});

test("a run keeps the tools that it began with", async () => {
  const { agent, api } = await setUp([[toolCall("find")], "Ok", "Ok"], { tools: [probe("find").tool] });
  const running = agent.do("Go");
  agent.removeTools("find");
  agent.addTools(probe("other").tool);
  await running;
  await agent.do("Go");
  expect(api.requests.map(toolNames)).toEqual([["find"], ["find"], ["other"]]);
  expect(resultsIn(api.requests[1])).toEqual(["find"]);
});

test("one Agent serves many runs at once, each with its own deps", async () => {
  const { tool } = probe("whoami", {}, (_, { deps }) => deps);
  const { agent } = await setUp((request) => resultsIn(request)[0] ?? [toolCall("whoami")], { tools: [tool] });
  const users = Array.from({ length: 30 }, (_, index) => `user ${index}`);
  expect(await Promise.all(users.map((deps) => agent.do("Go", { deps })))).toEqual(users);
});

test.each<[string, (agent: Agent) => unknown, string, RegExp]>([
  ["an uncompiled function", (agent) => agent.addTools(function plain() {}), "not-compiled", /plain/],
  ["a bare model id", () => new Agent(MODEL), "invalid-model", /anthropic\//],
  ["a misspelt option", () => new Agent(`anthropic/${MODEL}`, { maxStep: 1 } as never), "invalid-option", /maxSteps/],
  ["no steps", () => new Agent(`anthropic/${MODEL}`, { maxSteps: 0 }), "invalid-option", /1 or more/],
  ["a blank task", (agent) => agent.do(" "), "invalid-task", /description/],
  ["a misspelt run option", (agent) => agent.do("Go", { histroy: [] } as never), "invalid-option", /history/],
  ["a controller", (agent) => agent.do("Go", { signal: new AbortController() as never }), "invalid-option", /\.signal/],
])("%s throws before any request", async (_, act, code, message) => {
  const { agent } = await setUp([]);
  await expect(async () => act(agent)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});
