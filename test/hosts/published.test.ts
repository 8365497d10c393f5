/** Published servers that run offline. Only tools that need no network are called. */
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, test } from "vitest";
import { type ConnectMcpOptions, connectMcp } from "../../runtime/hosts/mcp/index.ts";
import { Agent, anthropic } from "../../runtime/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { byName, play, scratchFolder } from "../tools/support.ts";

/** Connects, and has Ajv and the model's API judge every schema. */
async function published(name: string, { args = [], ...options }: ConnectMcpOptions = {}) {
  const program = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
  const remote = await connectMcp({ command: process.execPath, args: [program, ...args], ...options });
  onTestFinished(() => remote.close());
  const tools = remote.functions();
  expect(tools.length).toBeGreaterThan(0);
  for (const { inputSchema } of tools) new Ajv2020({ strict: false, validateFormats: false }).compile(inputSchema);
  const api = await standIn(["Fine."]);
  await new Agent(anthropic("claude-sonnet-5-6", api.options), { tools: [remote] }).do("Go.");
  return tools;
}

test("filesystem", async () => {
  const folder = realpathSync(scratchFolder());
  expect(await byName(await published("filesystem", { args: [folder] }), "list_allowed_directories").call()).toContain(
    folder,
  );
});

test("memory", async () => {
  const tools = await published("memory", { env: { MEMORY_FILE_PATH: join(scratchFolder(), "memory.jsonl") } });
  const entities = [{ name: "Ada", entityType: "person", observations: ["Drinks tea"] }];
  await byName(tools, "create_entities").call({ entities });
  expect(JSON.parse((await byName(tools, "search_nodes").call({ query: "tea" })) as string)).toEqual({
    entities,
    relations: [],
  });
});

test("sequential-thinking", async () => {
  const tools = await published("sequential-thinking", { env: { DISABLE_THOUGHT_LOGGING: "true" } });
  const thought = { thought: "Boil water.", thoughtNumber: "1", totalThoughts: 1, nextThoughtNeeded: false };
  expect(JSON.parse((await tools[0]?.call(thought)) as string)).toMatchObject({ thoughtNumber: 1 });
});

test("everything", async () => {
  const { seen } = await play(await published("everything"), [
    { tool: "get-sum", args: { a: 2, b: "3" } },
    { tool: "get-tiny-image" },
    { tool: "get-structured-content", args: { location: "Chicago" } },
    { tool: "trigger-long-running-operation", args: { duration: 0.1, steps: 2 } },
  ]);
  expect(seen).toMatchObject([
    { text: expect.stringContaining("5") },
    { files: [{ mediaType: "image/png" }] },
    { text: expect.stringContaining("temperature") },
    { isError: false },
  ]);
});
