/** Users store `state` and `messages`, so what each version wrote must open for ever. Never edit the fixtures. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { Agent, defineTool } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { png } from "../support/stand-in/images.ts";
import { probe, resultsIn, setUp, sharedClaims, temporaryFolder } from "./support.ts";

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
  return { receipt, refund, ...(await setUp(script, { tools, claims: sharedClaims() })) };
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

const APPROVE = { approve: true } as const;

test("states of version 1 resume with the claim folder that it made, once and only once", async () => {
  const { folder, files, stale, latest } = pinned("claims");
  const home = temporaryFolder();
  vi.stubEnv("XDG_STATE_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const refund = probe("refund", { requiresConfirmation: true });
  const agent = new Agent(scriptedModel(["Done."]), { tools: [refund.tool] });
  await expect(agent.resume(latest, { b: APPROVE })).rejects.toMatchObject({ code: "claims-unavailable" });

  mkdirSync(`${home}/toolwright/claims/${folder}`, { recursive: true });
  for (const file of files) writeFileSync(`${home}/toolwright/claims/${folder}/${file}`, "");
  await expect(agent.resume(stale, { a: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
  expect((await agent.resume(latest, { b: APPROVE })).output).toBe("Done.");
  for (const state of [stale, latest]) {
    await expect(agent.resume(state, { b: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
  }
  expect(refund.runs).toEqual(["b"]);
});

/** A desk whose own refund and whose sub-agent's refund both wait. */
function nestedDesk(turns: Parameters<typeof scriptedModel>[0], innerTurns: typeof turns) {
  const refund = probe("refund", { requiresConfirmation: true, expiresIn: "36500d" });
  const clerk = new Agent(scriptedModel(innerTurns), { name: "clerk", tools: [refund.tool] });
  const claims = sharedClaims();
  const tools = [refund.tool, clerk.asTool({ description: "Refunds." })];
  return { claims, runs: refund.runs, agent: new Agent(scriptedModel(turns), { tools, claims }) };
}

test("a run still writes version 2", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  vi.spyOn(crypto, "randomUUID").mockReturnValue("00000000-0000-4000-8000-000000000000");
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const refund = (id: string) => ({ tool: "refund", args: { id }, id });
  const { agent } = nestedDesk([[refund("a"), { tool: "clerk", args: { task: "Refund b" }, id: "c" }]], [refund("b")]);
  const { state, messages } = await agent.run("Refund both.", { use: [{ run: (_, next) => next({ ticket: 7 }) }] });
  expect({ state, messages }).toEqual(pinned("state", 2));
});

test.each(["resume", "cancel"])("a state of version 2 and its messages can still %s", async (action) => {
  const { state, messages } = pinned("state", 2);
  const { agent, claims, runs } = nestedDesk(["Done."], ["Refunded."]);
  await claims.claim(`${state.claims.key}:asked`);
  if (action === "resume") await agent.resume(state, { a: APPROVE, "c/b": APPROVE });
  else await agent.do("Never mind.", { history: messages });
  await expect(agent.resume(state, { a: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
  expect(runs).toEqual(action === "resume" ? ["a", "b"] : []);
});
