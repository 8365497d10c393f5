/**
 * Histories are a stored format: a run that one release started must go on under the next. Never record a version
 * again. For a new one, raise VERSION here and run this file with RECORD=1.
 */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { historyToJSON } from "@temporalio/common/proto-utils";
import { Worker } from "@temporalio/worker";
import { Agent, Task } from "toolwright";
import { compact } from "toolwright/middleware";
import { agentRun } from "toolwright/temporal";
import { scriptedModel } from "toolwright/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { root } from "../support/packed.ts";
import { bundlePath } from "./project.ts";
import {
  agentOf,
  call,
  client,
  deploy,
  historiesOf,
  probe,
  report,
  resultsIn,
  start,
  taskQueue,
  textInHistory,
} from "./support.ts";

const VERSION = 1;
const formats = join(root, "fixtures/formats");
const APPROVE = { approve: true } as const;

const refund = probe("refund", { requiresConfirmation: true }).tool;
const read = probe("read", {}, (id) => id.repeat(750_000)).tool;

/** Each plays a run, and gives its id. */
const RUNS: Record<string, () => Promise<string>> = {
  async pauses() {
    const inner = agentOf([call("refund"), report], { tools: [refund] }).asTool({ name: "inner", description: "." });
    const tools = [
      refund,
      inner,
      probe("find").tool,
      probe("step", { sequential: true }).tool,
      probe("ship", { externalExecution: true, expiresIn: "1s" }).tool,
    ];
    const turns = [
      [call("find"), call("find"), call("refund"), { tool: "inner", args: { task: "Go." } }, call("step")],
      call("ship"),
      report,
    ];
    const run = await start(agentOf(turns, { tools }));
    const pending = await run.pending();
    await run.answer({ call_3: { approve: true, args: { id: [] } } }).catch(() => {});
    await Promise.all(pending.map(({ id }) => run.answer({ [id]: APPROVE })));
    await run.result();
    return run.id;
  },
  async callbacks() {
    const output = z.object({ count: z.number() });
    const agent = new Agent(scriptedModel([call("refund"), call("refund"), "No.", '{"count":1}']), {
      tools: [refund],
      use: [compact({ atTokens: 10, model: scriptedModel(Array(50).fill("So far.")) })],
      onPending: () => APPROVE,
      onStep: ({ messages }) => ({ messages: [...messages, { role: "user", content: "Go on." }] }),
      onEvent() {},
    });
    const run = await start(agent, new Task({ description: "Go.", output }), { hosting: { outputs: { output } } });
    await run.result();
    return run.id;
  },
  async cancelled() {
    const run = await start(agentOf([call("refund")], { tools: [refund] }));
    await run.pending();
    await run.cancel();
    return run.id;
  },
  async failed() {
    let made = 0;
    const deps = () => (++made === 3 ? Promise.reject(new Error("Down.")) : {});
    const agent = agentOf([call("find"), { content: "No.", stop: "refused" }], { tools: [probe("find").tool] });
    const run = await start(agent, "Go.", { hosting: { deps } });
    await run.result().catch(() => {});
    return run.id;
  },
  async continued() {
    const turns = [..."12345"].map((id) => call("read", id));
    const agent = agentOf([...turns, [call("read", "6"), call("refund")], "Done."], {
      tools: [read, refund],
      maxResultChars: 1e6,
    });
    const run = await start(agent);
    await run.pending();
    await expect.poll(async () => (await historiesOf(run.id)).length, { timeout: 60_000 }).toBe(2);
    await run.answer({ call_7: APPROVE });
    await run.result();
    return run.id;
  },
};

/** Without what names the machine that recorded it. */
const anonymous = (key: string, value: unknown) =>
  ["identity", "stackTrace", "normalName"].includes(key) ? undefined : key === "taskQueue" ? { name: "queue" } : value;

test.runIf(process.env.RECORD).each(Object.entries(RUNS))("record %s", async (name, play) => {
  const folder = join(formats, `temporal-v${VERSION}`);
  const file = join(folder, `${name}.json.gz`);
  if (existsSync(file)) return;
  const id = await play();
  const recorded = [];
  for (const workflowId of new Set([id, ...((await textInHistory(id)).match(/toolwright-page-[\w-]+/g) ?? [])])) {
    await client.workflow
      .getHandle(workflowId)
      .result()
      .catch(() => {});
    for (const history of await historiesOf(workflowId)) {
      recorded.push({ workflowId, history: JSON.parse(historyToJSON(history)) });
    }
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, gzipSync(JSON.stringify(recorded, anonymous), { level: 9 }));
});

const versions = () => readdirSync(formats).filter((name) => name.startsWith("temporal-v"));

const load = (version: string, name: string) =>
  JSON.parse(gunzipSync(readFileSync(join(formats, version, `${name}.json.gz`))).toString());

async function replayErrors(histories: never[]) {
  const errors = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle: { codePath: bundlePath } }, histories)) {
    errors.push(error?.name);
  }
  return errors;
}

test("every recorded history replays", async () => {
  const histories = versions().flatMap((version) => Object.keys(RUNS).flatMap((name) => load(version, name)));
  expect(histories.length).toBeGreaterThan(Object.keys(RUNS).length);
  expect(await replayErrors(histories as never)).toEqual(histories.map(() => undefined));
});

test("a history with another step does not", async () => {
  const changed = JSON.stringify(load("temporal-v1", "cancelled")).replace("toolwrightCall", "toolwrightTurn");
  expect(await replayErrors(JSON.parse(changed))).toEqual(["DeterminismViolationError"]);
});

test("today's workers take up a recorded run in its pause, from its arguments and its pages", async () => {
  for (const version of versions()) {
    const [_first, second, ...pages] = load(version, "continued");
    const id = randomUUID();
    const prefix = `${id}/`;
    deploy(
      id,
      agentOf(
        [
          ({ messages }) =>
            resultsIn(messages)
              .map((text) => text.slice(-6))
              .join(),
        ],
        { tools: [refund] },
      ),
    );
    for (const { workflowId, history } of [...pages, { ...second, workflowId: "" }]) {
      const { workflowType, input } = history.events[0].workflowExecutionStartedEventAttributes;
      const texts: string[] = input.payloads.map(({ data }: { data: string }) =>
        Buffer.from(data, "base64").toString(),
      );
      const args = texts.map((text) => JSON.parse(text.replaceAll("toolwright-page-", `${prefix}$&`)));
      await client.workflow.start(workflowType.name, { workflowId: prefix + workflowId, taskQueue, args });
    }
    const run = agentRun(client, prefix);
    await run.answer({ call_7: APPROVE });
    expect(await run.result()).toBe("111111,222222,333333,444444,555555,666666,refund");
  }
});
