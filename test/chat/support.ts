/** A chat on the real Anthropic SDK, against a stand-in that refuses any conversation that the API would. */
import { expect, onTestFinished, vi } from "vitest";
import { type ChatOptions, type ChatStore, chatHandler } from "../../runtime/hosts/chat/index.ts";
import { Agent, type AgentOptions, anthropic, type Model } from "../../runtime/index.ts";
import type { Script } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { aiSdk, openBackend } from "./backend.ts";
import { Page } from "./page.ts";

export const API = "http://localhost/api/chat";

export function auth(request: Request) {
  const user = request.headers.get("x-user");
  return user ? { user, deps: { secret: `deps of ${user}` } } : false;
}

export async function setUp(
  script: Script | Model,
  agentOptions: AgentOptions = {},
  options: Partial<ChatOptions> = {},
) {
  const api = await standIn("generate" in script ? [] : script);
  const model = "generate" in script ? script : anthropic("claude-sonnet-5-6", api.options);
  const backend = await openBackend();
  const id = crypto.randomUUID();
  const errors: unknown[] = [];
  /** What the store holds, and every value that it was ever given. */
  const stored = new Map<string, string>();
  const writes: string[] = [];

  /** One more server on the same store. `fault` makes its store fail in silence, as Keyv does, or stops it dead. */
  function replica(ownOptions: AgentOptions = {}) {
    const fault = { reads: false, writes: false, frozen: undefined as Promise<unknown> | undefined };
    const store: ChatStore = {
      async get(key) {
        await fault.frozen;
        return fault.reads ? undefined : backend.store.get(key);
      },
      async set(key, value) {
        await fault.frozen;
        if (fault.writes) return true;
        stored.set(key, value);
        writes.push(value);
        return backend.store.set(key, value);
      },
      async delete(key) {
        stored.delete(key);
        return backend.store.delete(key);
      },
    };
    const agent = new Agent(model, { claims: backend.claims, ...agentOptions, ...ownOptions });
    const chat = chatHandler(agent, { auth, store, aiSdk, onError: (error) => errors.push(error), ...options });
    const fetchAs = (user: string) => (url: string, init?: RequestInit) => {
      const request = new Request(url, { ...init, headers: { "x-user": user, ...init?.headers } });
      return chat(request);
    };
    const post = (body: unknown, user = "ada") =>
      fetchAs(user)(API, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    return { chat, fault, post, fetchAs, tab: (user = "ada") => new Page(fetchAs(user), id) };
  }

  const first = replica();
  /** The last request to the model, a line for each block. */
  const modelSaw = () => api.requests.at(-1)?.messages.flatMap(linesOf) ?? [];
  return { ...first, page: first.tab(), api, id, errors, stored, writes, backend, replica, modelSaw };
}

function linesOf({ role, content }): string[] {
  const textOf = (value): string => (typeof value === "string" ? value : value.map(({ text }) => text).join());
  if (typeof content === "string") return [`${role}: ${content}`];
  return content.map((block) => {
    if (block.type === "tool_use") return `call ${block.name}`;
    if (block.type === "tool_result") return `result ${textOf(block.content)}`;
    return `${role}: ${block.text ?? block.type}`;
  });
}

/** A page that was open all along shows what a reload would. */
export async function expectSameAfterReload(page: Page) {
  const { lines } = page;
  await page.load();
  expect(page.lines).toEqual(lines);
}

export function gate() {
  let open = (_value?: unknown) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  onTestFinished(() => open());
  return { opened, open };
}

export const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 20_000, interval: 10 });

/** Moves the clock past the time for which a silent server is taken to be alive. */
export function skipLease() {
  const now = Date.now;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => now() + 20_000);
  onTestFinished(() => spy.mockRestore());
}
