import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { Agent, anthropic } from "../../runtime/index.ts";
import { INVALID_KEY, type Reply, startStandIn, toolCall } from "../support/stand-in/index.ts";
import { failure, MODEL, never, probe, setUp, temporaryFolder } from "./support.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each<Reply>([
  { status: 529 },
  { status: 429 },
  { streamError: "overloaded_error" },
  { cutAt: -60 },
  { endAt: -9 },
])("%j is retried, and no call is repeated or run from the broken turn", async (fault) => {
  const { tool, runs } = probe("stamp");
  const broken = { content: [toolCall("stamp", { id: "broken" })], ...fault };
  const { agent } = await setUp([[toolCall("stamp", { id: "a" })], broken, "Done."], { tools: [tool] });
  expect(await agent.do("Go")).toBe("Done.");
  expect(runs).toEqual(["a"]);
});

test("an API that stays down gives a RunError that logs no conversation, and resumes", async () => {
  const { tool, runs } = probe("stamp");
  const down = { status: 529 };
  const { agent } = await setUp([[toolCall("stamp")], down, down, down, "Done."], { tools: [tool] });
  const error = await failure(agent.do("My diagnosis"));
  expect(error).toMatchObject({ code: "model-failed", cause: { cause: { status: 529 } } });
  expect(inspect(error, { depth: 20 }) + JSON.stringify(error)).not.toMatch(/diagnosis|stand-in-key/);
  expect((await agent.resume(error.run.state)).output).toBe("Done.");
  expect(runs).toHaveLength(1);
});

test("an error in mid-stream that a repeat cannot mend is not retried", async () => {
  const { agent } = await setUp([{ streamError: "invalid_request_error" }]);
  expect((await failure(agent.do("Go"))).code).toBe("model-failed");
});

test("a retry-after of a day fails the run instead of holding it", async () => {
  const { agent } = await setUp([{ status: 429, retryAfter: 86_400 }]);
  expect(await failure(agent.do("Go"))).toMatchObject({ code: "model-failed", cause: { cause: { status: 429 } } });
});

/** Moves a fake clock on, a minute at a time, while the sockets stay real. */
async function hurry<Value>(running: Promise<Value>): Promise<Value> {
  const ticker = setInterval(() => vi.advanceTimersByTime(60_000), 10);
  return running.finally(() => clearInterval(ticker));
}

test.each([
  ["a stream that stalls", (): Reply => ({ content: ["Half"], stallAt: -80 })],
  ["a server that never answers", never],
])("%s ends the run under default settings", async (_, script) => {
  const { agent, api } = await setUp(script);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const error = await hurry(failure(agent.do("Go")));
  expect(error.code).toBe("model-failed");
  expect(api.requests.length).toBeGreaterThan(0);
});

test("a run aborted in the wait before a retry leaves no timer", async () => {
  const controller = new AbortController();
  const fetch = async () => new Response("", { headers: { "content-type": "text/event-stream" } });
  const { agent } = await setUp([], {}, { fetch });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const started = vi.spyOn(globalThis, "setTimeout");
  const failing = failure(agent.do("Go", { signal: controller.signal }));
  while (!started.mock.calls.some(([, ms = 0]) => ms >= 200 && ms <= 600)) await new Promise(setImmediate);
  controller.abort();
  await vi.advanceTimersByTimeAsync(5);
  expect((await failing).code).toBe("aborted");
  expect(vi.getTimerCount()).toBe(0);
});

test("an abort ends a stalled stream, with the signal's reason as the cause", async () => {
  const controller = new AbortController();
  const { agent, api } = await setUp([{ content: ["Half"], stallAt: -80 }]);
  const error = await failure(
    agent.do("Go", { signal: controller.signal, onEvent: ({ type }) => type === "text" && controller.abort("bored") }),
  );
  expect(error).toMatchObject({ code: "aborted", cause: "bored" });
  expect((await failure(agent.do("Go", { signal: controller.signal }))).code).toBe("aborted");
  expect(api.requests).toHaveLength(1);
});

test("a missing key fails before any request and names the fix; a key set later is found", async () => {
  const { api } = await setUp(["Hello."]);
  for (const name of Object.keys(process.env)) if (name.startsWith("ANTHROPIC_")) vi.stubEnv(name, undefined);
  for (const name of ["HOME", "XDG_CONFIG_HOME", "ANTHROPIC_CONFIG_DIR"]) vi.stubEnv(name, temporaryFolder());
  vi.stubEnv("ANTHROPIC_BASE_URL", api.url);
  const agent = new Agent(`anthropic/${MODEL}`);
  const error = await failure(agent.do("Go"));
  expect(error).toMatchObject({ code: "missing-api-key", message: expect.stringContaining("ANTHROPIC_API_KEY") });
  expect(api.requests).toEqual([]);
  vi.stubEnv("ANTHROPIC_API_KEY", "a-key\r\n");
  expect(await agent.do("Go")).toBe("Hello.");
});

test.each([
  [MODEL, INVALID_KEY, "invalid-api-key", /ANTHROPIC_API_KEY/],
  [MODEL, "sk-first\nsk-second", "invalid-api-key", /line break/],
  [MODEL, "“sk-quoted”", "invalid-api-key", /quote/],
  ["claude-sonnet-4-5", "key", "unknown-model", /retired.*claude-sonnet-5-6/],
])("the model %s with the key %j says what to do", async (id, apiKey, code, message) => {
  const api = await startStandIn([]);
  const error = await failure(new Agent(anthropic(id, { baseURL: api.url, apiKey })).do("Go")).finally(api.close);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(inspect(error, { depth: 20 })).not.toMatch(/sk-(first|quoted)/);
});
