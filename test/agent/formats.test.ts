/** Users store `state` and `messages`, so what version 1 wrote must open for ever. Never edit the fixtures. */

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../runtime/index.ts";
import { png } from "../support/stand-in/images.ts";
import { probe, resultsIn, setUp } from "./support.ts";

const pinned = (name: string, version = 1) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/formats/${name}-v${version}.json`, import.meta.url), "utf8"));

const found = { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] };

async function desk(script: Parameters<typeof setUp>[0]) {
  const [receipt, refund] = [probe("receipt", { showResult: true }), probe("refund", { requiresConfirmation: true })];
  const tools = [
    probe("photo", {}, () => new Blob([png()], { type: "image/png" })).tool,
    receipt.tool,
    defineTool({
      name: "sign",
      description: "Signs.",
      input: z.object({ name: z.string() }),
      requiresUserInput: true,
      run: ({ name }) => name,
    }),
    probe("notify", { sequential: true }).tool,
  ];
  return { receipt, refund, ...(await setUp(script, { tools, claims: { claim: async () => true } })) };
}

test("a state of version 1 resumes, with its results and its thinking", async () => {
  const { agent, api, receipt, refund } = await desk(["Refunded."]);
  const answers = { toolu_3: { approve: true }, toolu_4: { input: { name: "Ada" } } } as const;
  const run = await agent.resume(pinned("state"), answers, { tools: [refund.tool] });
  expect(run).toMatchObject({ output: "receipt A1\n\nRefunded.", usage: { inputTokens: 30 } });
  expect(resultsIn(api.requests[0]).slice(1)).toEqual(["refund A1", "Ada", "notify"]);
  expect(api.requests[0]?.messages[3]?.content[0]).toMatchObject({ thinking: "Refund it." });
  expect(receipt.runs).toEqual([]);
});

test("messages of version 1 are history", async () => {
  const { agent, api } = await desk(["Ok"]);
  await agent.do("More", { history: pinned("messages") });
  expect(api.requests[0]?.messages.slice(0, 3)).toMatchObject([
    { content: [{ type: "document", title: "note.txt" }, { text: "Refund A1" }] },
    { content: [{ type: "server_tool_use" }, found, { text: "Looking." }, { name: "photo" }] },
    { content: [{ content: [{ type: "text" }, { type: "image" }] }] },
  ]);
});
