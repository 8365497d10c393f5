/** What the Agent's tests share. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import {
  Agent,
  type AgentOptions,
  type AnthropicOptions,
  anthropic,
  type Claims,
  defineTool,
  RunError,
} from "../../runtime/index.ts";
import { probeFrom } from "../support/probe.ts";
import { type MessagesRequest, type Script, textOf, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

export const MODEL = "claude-sonnet-5-6";

/** An Agent on the real SDK, against a stand-in that plays `script`. `another` makes more on the same stand-in. */
export async function setUp(script: Script, options: AgentOptions = {}, modelOptions: AnthropicOptions = {}) {
  const api = await standIn(script);
  const another = (settings = options) => new Agent(anthropic(MODEL, { ...api.options, ...modelOptions }), settings);
  return { api, agent: another(), another };
}

export const probe = probeFrom(defineTool);

export async function failure(running: Promise<unknown>): Promise<RunError> {
  const error = await running.then(
    () => "The run did not fail.",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RunError);
  return error;
}

/** The results that a request opens with, as text. An error's starts with "! ". */
export const resultsIn = (request: MessagesRequest | undefined): string[] =>
  toolResults(request as MessagesRequest).map(({ is_error, content }) => (is_error ? "! " : "") + textOf(content));

export const toolNames = (request: MessagesRequest | undefined): string[] =>
  (request?.tools ?? []).map(({ name }) => name);

export const stored = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export function sharedClaims(): Claims {
  const spent = new Set<string>();
  return { claim: async (key) => !spent.has(key) && !!spent.add(key) };
}

export const never = (): Promise<never> => new Promise(() => {});

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "toolwright-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
