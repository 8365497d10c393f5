import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { Agent, type AgentOptions, defineTool, type Tool, type ToolConfig, toolsOf } from "../../runtime/index.ts";
import { type ScriptedCall, scriptedModel } from "../../runtime/testing/index.ts";

export const namesOf = (tools: readonly Tool[]) => tools.map(({ name }) => name);

/** The one tool of a source that is marked where it is declared, or made by `tool(...)`. */
export function only(source: object): Tool {
  const tools = toolsOf(source);
  expect(tools).toHaveLength(1);
  return tools[0] as Tool;
}

export const byName = (tools: readonly Tool[], name: string) => tools.find((each) => each.name === name) as Tool;

/** A tool named `probe` with no arguments, for tests in which the form does not matter. */
export const probe = (run: ToolConfig["run"], options: Partial<ToolConfig> = {}): Tool =>
  defineTool({ name: "probe", description: "A probe.", run, ...options });

/** Matches a `ToolwrightError`. */
export const fault = (code: string, text = "") =>
  expect.objectContaining({ name: "ToolwrightError", code, message: expect.stringContaining(text) });

/** One turn of `calls`, then an answer. `seen` is what the model was told of each call. */
export async function play(tools: Tool[], calls: ScriptedCall[], options: AgentOptions = {}) {
  const model = scriptedModel([calls, "The end."]);
  const run = await new Agent(model, { ...options, tools }).run("Go.");
  const seen = run.messages.flatMap((message) => (message.role === "tool" ? message.content : []));
  return { run, seen, requests: model.requests };
}

/** What the model is told of one call with no arguments. */
export async function told(made: Tool, options?: AgentOptions) {
  const { seen } = await play([made], [{ tool: made.name }], options);
  expect(seen).toHaveLength(1);
  return seen[0] as (typeof seen)[number];
}

export function throwing(error: unknown) {
  return (): never => {
    throw error;
  };
}

export const never = () => new Promise<never>(() => {});

/** A promise that the test settles. */
export function gate<Value = void>() {
  let open: (value: Value) => void = () => {};
  const opened = new Promise<Value>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Lets everything run that waits for no timer and no file. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function fakeClock(): void {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "toolwright cache-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
