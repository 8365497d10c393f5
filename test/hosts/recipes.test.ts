/** Runs each recipe of docs/mcp.md and docs/ai-sdk.md as written, with its real libraries and loopback servers for the APIs. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { play, responsesEvents } from "../ai-sdk/providers.ts";
import { mcpProject } from "../mcp/served.ts";
import { root } from "../support/packed.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const ANSWER = "Scripted answer.";

/** By a word that only that recipe has: what it prints. */
const RECIPES = {
  "serveMcp(": "http://127.0.0.1:",
  "mcpHandler(": "401",
  "connectMcp(": ANSWER,
  "toAiSdkTools(": ANSWER,
  "toolRunner(": ANSWER,
  "@openai/agents": ANSWER,
  "defineTool(": "TEA",
};

const page = ["mcp", "ai-sdk"].map((name) => readFileSync(join(root, `docs/${name}.md`), "utf8")).join("");
const blocks = page.match(/(?<=^```[jt]s\n)[\s\S]*?(?=^```)/gm) ?? [];

const project = mcpProject(["server", "node", "client"]);
const FROM_HERE = "ai @ai-sdk/anthropic hono @openai/agents @modelcontextprotocol/server-filesystem zod";
for (const name of FROM_HERE.split(" ")) project.link(name, join(root, "test/hosts/node_modules", name));
project.write("notes/a.txt", "Tea.");
project.write("src/tools.ts", "/** Tell the time. @tool */\nexport const now = () => new Date();");

test("no recipe is left out", () => expect(blocks).toHaveLength(Object.keys(RECIPES).length));

test.each(Object.entries(RECIPES))("the recipe with %s", async (word, printed) => {
  project.write("src/recipe.ts", blocks.find((block) => block.includes(word)) as string);
  const openai = await play([{ text: ANSWER }], responsesEvents);
  const env = {
    ...(await standIn([ANSWER])).env,
    PATH: process.env.PATH,
    OPENAI_BASE_URL: openai.options.baseURL,
    OPENAI_API_KEY: openai.options.apiKey,
    OPENAI_AGENTS_DISABLE_TRACING: "1",
  };
  const args = ["--import", "toolwright/register", "src/recipe.ts"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: project.folder, env });
  expect(stdout).toContain(printed);
});
