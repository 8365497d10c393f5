/** One job for each feature of the runtime. It takes a size, sets up, and gives the work to time, which checks itself. */
import { createAnthropic } from "@ai-sdk/anthropic";
import { streamText } from "ai";
import { Agent, anthropic, type Int, schemaOf, Task, ToolKit, tool, toolsOf } from "toolwright";
import { fromAiSdkModel, toAiSdkTools } from "toolwright/ai-sdk";
import { scriptedModel } from "toolwright/testing";

interface Row {
  id: Int;
  label: string;
  at: Date;
}
type Shape = { kind: "dot"; x: number } | { kind: "line"; length: number } | { kind: "group"; parts: Shape[] };

const rows = (length: number) =>
  Array.from({ length }, (_, id) => ({ id, label: `Row ${id}`.padEnd(50, "."), at: "2030-01-31T09:30:00Z" }));

/** Count rows. @param rows The rows. @tool */
const count = (rows: Row[]) => rows.length;
/** Count shapes. @param shapes The shapes. @tool */
const draw = (shapes: Shape[]) => shapes.length;
/** Wipe a row. @param id Its id. @tool({ requiresConfirmation: true }) */
const wipe = (id: Int) => id;

class Notes extends ToolKit {
  /** Read a note. @param id Its id. */
  @tool read(id: Int) {
    return id;
  }
}

function expect(holds: boolean): void {
  if (!holds) throw new Error("The job did not do its work.");
}

const returning = (result: unknown, options = {}) =>
  tool(() => result, { name: "fetch", description: "Fetch rows.", ...options });

/** Streams `turns` as the API would, so that the SDK and the building of requests are timed too. */
function connection(turns: (request: number) => { text: string[] } | { tool: string; json: string }) {
  let requests = 0;
  const fetch = async (_: unknown, init?: { body?: unknown }) => {
    new TextEncoder().encode(String(init?.body));
    const turn = turns(requests++);
    const isText = "text" in turn;
    const deltas = isText
      ? turn.text.map((text) => ({ type: "text_delta", text }))
      : (turn.json.match(/.{1,200}/g) ?? []).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    const content_block = isText
      ? { type: "text", text: "" }
      : { type: "tool_use", id: `t${requests}`, name: turn.tool, input: {} };
    const usage = { input_tokens: 1, output_tokens: 1 };
    const events = [
      { type: "message_start", message: { id: "m", usage } },
      { type: "content_block_start", index: 0, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage },
      { type: "message_stop" },
    ];
    return new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  };
  return { apiKey: "none", baseURL: "http://127.0.0.1", fetch };
}

type Turns = Parameters<typeof connection>[0];
const streaming = (turns: Turns) => anthropic("claude-sonnet-5-6", connection(turns));
const provider = (turns: Turns) => createAnthropic(connection(turns))("claude-sonnet-5-6");

const once = (tool: string, json = "{}") => streaming((turn) => (turn % 2 ? { text: ["Done."] } : { tool, json }));
const talking = (pieces: number) => streaming(() => ({ text: Array(pieces).fill("word ") }));

function cacheHit(size: number, options: object) {
  const [cached] = toolsOf(returning(rows(size), { cacheResults: true, cacheScope: `${size}`, ...options }));
  return async () => expect(((await cached.call()) as Row[]).length === size);
}

export const JOBS: Record<string, [small: number, setUp: (size: number) => () => Promise<void>]> = {
  "An argument of 0.1 and 1 MB, streamed": [
    1000,
    (size) => {
      const agent = new Agent(once("count", JSON.stringify({ rows: rows(size) })), { tools: [count] });
      return async () => expect((await agent.run("Go.")).toolCalls[0]?.result === size);
    },
  ],
  "1,000 and 10,000 members of a recursive union": [
    1000,
    (size) => {
      const shapes = Array(size).fill({ kind: "group", parts: [{ kind: "line", length: "2" }] });
      return async () => expect((await toolsOf(draw)[0]?.call({ shapes })) === size);
    },
  ],
  "A result of 1 and 10 MB": [
    10_000,
    (size) => {
      const agent = new Agent(once("fetch"), { tools: [returning(rows(size))] });
      return async () => expect((await agent.do("Go.")) === "Done.");
    },
  ],
  "A typed answer of 0.1 and 1 MB": [
    1000,
    (size) => {
      const text = [JSON.stringify(rows(size))];
      const task = new Task({ description: "Go.", output: schemaOf<Row[]>() });
      return async () => expect((await new Agent(scriptedModel(text)).do(task)).length === size);
    },
  ],
  "A hit of 10 and 100 KB in memory": [100, (size) => cacheHit(size, {})],
  "A hit of 10 and 100 KB on disk": [100, (size) => cacheHit(size, { cacheDir: "cache" })],
  "An Agent with 100 and 1,000 kits": [
    100,
    (size) => async () => {
      const tools = Array.from({ length: size }, (_, id) => new Notes({ prefix: `n${id}_` }));
      expect((await new Agent(talking(1), { tools }).do("Go.")) === "word ");
    },
  ],
  "A run of 20 and 200 steps": [
    20,
    (size) => {
      const model = streaming((turn) => ((turn + 1) % size ? { tool: "fetch", json: "{}" } : { text: ["Done."] }));
      const agent = new Agent(model, { tools: [returning("A row.")], maxSteps: size });
      return async () => expect((await agent.run("Go.")).toolCalls.length === size - 1);
    },
  ],
  "A turn of 100 and 1,000 calls": [
    100,
    (size) => async () => {
      const model = scriptedModel([Array(size).fill({ tool: "count", args: { rows: [] } }), "Done."]);
      expect((await new Agent(model, { tools: [count] }).run("Go.")).toolCalls.length === size);
    },
  ],
  "Pause, save and resume after 100 and 1,000 messages": [
    100,
    (size) => {
      const agent = new Agent(once("wipe", '{"id":1}'), { tools: [wipe] });
      const history = rows(size).map(
        ({ id, label }) => ({ role: id % 2 ? "assistant" : "user", content: label }) as const,
      );
      return async () => {
        const { state, pending } = await agent.run("Go.", { history });
        const answers = Object.fromEntries(pending.map(({ id }) => [id, { approve: true } as const]));
        expect((await agent.resume(JSON.parse(JSON.stringify(state)), answers)).output === "Done.");
      };
    },
  ],
  "`stream` of 1,000 and 10,000 pieces": [
    1000,
    (size) => async () => {
      let events = 0;
      for await (const _ of new Agent(talking(size)).stream("Go.")) events++;
      expect(events === size + 3);
    },
  ],
  "`printDo` of 1,000 and 10,000 pieces": [
    1000,
    (size) => async () => expect((await new Agent(talking(size)).printDo("Go.")).length === size * 5),
  ],
  "`fromAiSdkModel`, 1,000 and 10,000 pieces": [
    1000,
    (size) => async () => {
      const model = fromAiSdkModel(provider(() => ({ text: Array(size).fill("word ") })));
      expect((await new Agent(model).do("Go.")).length === size * 5);
    },
  ],
  "`toAiSdkTools`, a step with 100 and 1,000 tools": [
    100,
    (size) => async () => {
      const tools = toAiSdkTools(Array.from({ length: size }, (_, id) => new Notes({ prefix: `n${id}_` })));
      const model = provider(() => ({ tool: "n0_read", json: '{"id":1}' }));
      expect((await streamText({ model, tools, prompt: "Go." }).toolResults).length === 1);
    },
  ],
};
