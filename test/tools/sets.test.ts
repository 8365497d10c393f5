import { inspect } from "node:util";
import { expect, test } from "vitest";
import { Agent, Task, ToolKit, tool, toolsOf } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { fault, namesOf, probe } from "./support.ts";

/** Ping. @tool */
const ping = () => "pong";

/** Echo. */
const echo = (text: string) => text;

class Notes extends ToolKit {
  readonly password = "hunter2";
  /** Read. */
  @tool
  read(): void {}
  /** Write. */
  @tool({ preHook: () => {} })
  write(): void {}
}

const emptyAgent = () => new Agent(scriptedModel([]));
const namesIn = (agent: Agent) => Object.keys(agent.registeredAgentTools);

test("adding the same thing twice does nothing, however it is written", () => {
  const notes = new Notes();
  const agent = emptyAgent();
  agent.addTools([ping, echo, notes]);
  agent.addTools([ping, tool(ping), toolsOf(ping), echo, tool(echo), notes, notes.functions(), tool(notes, {})]);
  expect(namesIn(agent)).toEqual(["ping", "echo", "read", "write"]);
});

test("two different tools with one name are an error, and nothing of that list is added", () => {
  const agent = emptyAgent();
  agent.addTools([ping, new Notes()]);
  expect(() => agent.addTools([echo, new Notes()])).toThrow(fault("duplicate-tool", '"read"'));
  expect(() => agent.addTools(tool(echo, { name: "ping" }))).toThrow(fault("duplicate-tool", '"ping"'));
  expect(namesIn(agent)).toEqual(["ping", "read", "write"]);
});

test("a copy with a pause, a hook or instructions is never dropped as a repeat", () => {
  const notes = new Notes();
  expect(() => toolsOf([ping, tool(ping, { requiresConfirmation: true })])).toThrow(fault("duplicate-tool"));
  expect(() => toolsOf([notes, tool(notes, { preHook: () => {} })])).toThrow(fault("duplicate-tool"));
  expect(() => toolsOf([notes, tool(notes, { instructions: "Be brief." })])).toThrow(fault("duplicate-tool"));
});

test("tools are removed by name, function, kit, group or Tool, and can come back", () => {
  const notes = new Notes();
  const spare = tool(new Notes(), { prefix: "spare_" });
  const made = probe(() => {});
  const agent = emptyAgent();
  agent.addTools([ping, echo, notes, spare, made]);
  agent.removeTools(["ping", echo, "write"]);
  agent.removeTools(notes);
  expect(namesIn(agent)).toEqual(["spare_read", "spare_write", "probe"]);
  agent.removeTools([spare, made]);
  expect(namesIn(agent)).toEqual([]);
  agent.addTools([notes, ping]);
  expect(namesIn(agent)).toEqual(["read", "write", "ping"]);
});

test("removing a function or an instance removes every tool made from it", () => {
  const notes = new Notes();
  const agent = emptyAgent();
  agent.addTools([tool(ping, { name: "knock" }), tool(notes, { prefix: "a_" }), tool(notes, { prefix: "b_" })]);
  agent.removeTools([ping, notes]);
  expect(namesIn(agent)).toEqual([]);
});

test("removing a function that is listed itself leaves its renamed copy", () => {
  const agent = emptyAgent();
  agent.addTools([ping, tool(ping, { name: "knock" })]);
  agent.removeTools(ping);
  expect(namesIn(agent)).toEqual(["knock"]);
});

test("removing what is not there is an error, and removes nothing", () => {
  const agent = emptyAgent();
  agent.addTools([ping, new Notes()]);
  expect(() => agent.removeTools(["read", "pign"])).toThrow(fault("unknown-tool", 'Did you mean "ping"'));
  expect(() => agent.removeTools(new Notes())).toThrow(fault("unknown-tool", "The Notes instance"));
  expect(namesIn(agent)).toEqual(["ping", "read", "write"]);
});

test("the record is read-only, has no prototype, and follows changes", () => {
  const task = new Task({ description: "Go.", tools: [ping] });
  const record = task.registeredTaskTools;
  task.addTools([probe(() => {}, { name: "__proto__" }), probe(() => {}, { name: "constructor" })]);
  task.removeTools(ping);
  expect(Object.keys(record)).toEqual(["__proto__", "constructor"]);
  expect(Object.getPrototypeOf(record)).toBeNull();
  expect(() => Object.assign(record, { other: 1 })).toThrow(TypeError);
  expect(Reflect.deleteProperty(record, "constructor")).toBe(false);
});

test("logging a tool does not print its instance", () => {
  const tools = new Notes().functions();
  expect(namesOf(tools)).toEqual(["read", "write"]);
  expect(inspect(tools, { depth: null }) + JSON.stringify(tools)).not.toContain("hunter2");
});
