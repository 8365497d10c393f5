import { describe, expect, test, vi } from "vitest";
import { RetryableError, type Tool, type ToolContext, type ToolOptions, tool, toolsOf } from "../../runtime/index.ts";
import { fakeClock, fault, gate, never, only, probe, scratchFolder, settle } from "./support.ts";

const PLACES: [string, () => ToolOptions][] = [
  ["in memory", () => ({})],
  ["on disk", () => ({ cacheDir: scratchFolder(), cacheScope: "all" })],
  ["in a store", () => ({ cacheStore: new Map(), cacheScope: "all" })],
];

describe.each(PLACES)("%s", (_, place) => {
  const cached = (run: () => unknown, options?: ToolOptions) =>
    probe(run, { cacheResults: true, ...place(), ...options });

  function counting(options?: ToolOptions) {
    let runs = 0;
    /** Count the runs. */
    const count = tool((value: unknown, at?: Date, size = 1) => [++runs, value, at, size][0]);
    return tool(only(count), { cacheResults: true, ...place(), ...options });
  }

  test("equal arguments hit, whatever their order, spelling or defaults", async () => {
    const count = counting();
    await count.call({ value: { a: 1, b: 2 }, at: "2030-01-01T01:00:00+01:00" });
    expect(await count.call({ size: "1", at: "2030-01-01T00:00:00Z", value: { b: 2, a: 1 } })).toBe(1);
  });

  test("different arguments miss", async () => {
    const count = counting();
    const values = [1, "1", [1], [1, 2], [2, 1], null, {}, [], { a: 1 }, [["a", 1]], "\ud800", "\ud801", "a", "A"];
    for (const [index, value] of values.entries()) expect(await count.call({ value })).toBe(index + 1);
  });

  test("a scope keeps users apart, and must name one", async () => {
    const count = counting({ cacheScope: async ({ deps }) => deps.user });
    const as = (user?: string) => count.call({ value: 0 }, { deps: { user } });
    expect([await as("a"), await as("b"), await as("a")]).toEqual([1, 2, 1]);
    await expect(as()).rejects.toEqual(fault("invalid-option", '"cacheScope" must return text'));
  });

  test.each([
    [undefined, 3_600_000],
    ["2m", 120_000],
  ] as const)("cacheTtl %s lasts %i ms", async (cacheTtl, milliseconds) => {
    fakeClock();
    const count = counting({ cacheTtl });
    await count.call({ value: 0 });
    vi.setSystemTime(Date.now() + milliseconds - 1);
    expect(await count.call({ value: 0 })).toBe(1);
    vi.setSystemTime(Date.now() + 1);
    expect(await count.call({ value: 0 })).toBe(2);
  });

  test("errors are not kept, and a retry's success is", async () => {
    const run = vi.fn().mockRejectedValueOnce("no").mockRejectedValueOnce(new RetryableError()).mockResolvedValue(1);
    const made = cached(run);
    await expect(made.call()).rejects.toBe("no");
    expect([await made.call(), await made.call(), run.mock.calls.length]).toEqual([1, 1, 3]);
  });

  test("neither the tool, a caller nor an after hook can alter a later hit; hooks run on hits", async () => {
    const original = { rows: [1] };
    const preHook = vi.fn();
    const made = cached(() => original, { preHook, postHook: ({ result }) => void Object(result).rows.push(2) });
    Object(await made.call()).rows.push(3);
    original.rows.push(4);
    expect(await made.call()).toEqual({ rows: [1, 2] });
    expect(preHook).toHaveBeenCalledTimes(2);
  });

  const cycle: unknown[] = [];
  cycle.push(cycle);

  test.each<unknown>([
    undefined,
    null,
    "\ud800\n",
    { numbers: [-0, Number.NaN, Infinity, 7n], missing: undefined, cycle },
    new Map([[new Date(0), new Set([new URL("https://example.com/"), /a/g, new Uint8Array([1])])]]),
  ])("value %# comes back exactly", async (value) => {
    const run = vi.fn(() => value);
    const made = cached(run);
    await made.call();
    expect(await made.call()).toStrictEqual(value);
    expect(run).toHaveBeenCalledOnce();
  });

  test("a Blob comes back with its type and bytes", async () => {
    const run = vi.fn(() => new Blob(["hi"], { type: "image/png" }));
    const made = cached(run);
    await made.call();
    const hit = (await made.call()) as Blob;
    expect([hit.type, await hit.text(), run.mock.calls.length]).toEqual(["image/png", "hi", 1]);
  });

  test.each<[string, unknown]>([
    ["a class instance", new (class Money {})()],
    ["a function", { format() {} }],
    ["a subclass of Map", new (class Registry extends Map {})()],
    ["a Date with a field", Object.assign(new Date(0), { zone: "CET" })],
    ["a hidden toJSON", Object.defineProperty({ password: "x" }, "toJSON", { value: () => ({}) })],
    ["part of a buffer", new Uint8Array(8).subarray(4)],
    ["a match", /a/.exec("a")],
  ])("%s is returned as it is, and not kept", async (_, value) => {
    const run = vi.fn(() => ({ value }));
    const made = cached(run);
    for (const _ of [1, 2]) expect(Object(await made.call()).value).toBe(value);
    expect(run).toHaveBeenCalledTimes(2);
  });

  test("equal calls in flight share one execution, and each gets its own copy", async () => {
    const run = vi.fn(() => settle().then(() => ({ rows: [] })));
    const made = cached(run);
    const results = await Promise.all(Array.from({ length: 20 }, () => made.call()));
    expect([new Set(results).size, run.mock.calls.length]).toEqual([20, 1]);
  });
});

describe("a shared execution", () => {
  async function twoCallers() {
    const [started, result] = [gate<AbortSignal>(), gate<string>()];
    const run = vi.fn((_: object, { signal }: ToolContext) => started.open(signal) ?? result.opened);
    const made = probe(run, { cacheResults: true, cacheScope: "all" });
    const controllers = [new AbortController(), new AbortController()];
    const calls = controllers.map(({ signal }) => made.call({}, { signal }).catch((reason: unknown) => reason));
    const signal = await started.opened;
    await settle();
    return { made, run, result, controllers, calls, signal };
  }

  test("goes on when its first caller leaves", async () => {
    const { result, controllers, calls, signal } = await twoCallers();
    controllers[0]?.abort("left");
    expect([await calls[0], signal.aborted]).toEqual(["left", false]);
    result.open("done");
    expect(await calls[1]).toBe("done");
  });

  test("is aborted when every caller has left, and the next call starts anew", async () => {
    const { made, run, controllers, calls, signal } = await twoCallers();
    for (const controller of controllers) controller.abort("left");
    expect([await Promise.all(calls), signal.aborted]).toEqual([["left", "left"], true]);
    run.mockResolvedValue("fresh");
    expect(await made.call()).toBe("fresh");
  });

  test("times out for every caller", async () => {
    const made = probe(never, { cacheResults: true, timeout: "10ms" });
    const errors = await Promise.all([1, 2].map(() => made.call().catch((error: unknown) => error)));
    expect(errors).toEqual([fault("timeout"), fault("timeout")]);
  });
});

describe("identity", () => {
  class Account {
    constructor(private readonly owner: string) {}
    /** Say whose it is. @tool({ cacheResults: true }) */
    whose(): string {
      return `${this.owner} ${Math.random()}`;
    }
  }
  function closureOf(owner: string): Tool {
    /** Say whose it is. @tool({ cacheResults: true }) */
    const whose = () => owner;
    return only(whose);
  }

  test("instances and closures do not share results, but two listings of one instance do", async () => {
    const account = new Account("a");
    expect(await only(account).call()).toBe(await only(account).call());
    expect(await only(new Account("b")).call()).toMatch(/^b/);
    expect([await closureOf("a").call(), await closureOf("b").call()]).toEqual(["a", "b"]);
  });

  test("outside the process, a method, a closure or a tool made at run time must give a scope", () => {
    for (const made of [only(new Account("a")), closureOf("a"), probe(() => 1, { cacheResults: true })]) {
      expect(() => tool(made, { cacheStore: new Map() })).toThrow(fault("invalid-option", '"cacheScope"'));
    }
  });

  test("a tool that takes the context must give a scope", () => {
    /** Say who is signed in. @tool */
    const whoAmI = ({ deps }: ToolContext<string>) => deps;
    for (const made of [...toolsOf(whoAmI), probe((_, { deps }) => deps)]) {
      expect(() => tool(made, { cacheResults: true })).toThrow(fault("invalid-option", '"cacheScope"'));
    }
  });

  test("so must one that reaches deps through a wrapper which hides its parameters", async () => {
    const made = probe((...values) => values[1].deps, { cacheResults: true });
    await expect(made.call({}, { deps: "a" })).rejects.toEqual(fault("invalid-option", '"cacheScope"'));
  });

  test("one that read deps when there were none does not answer for a user", async () => {
    const made = probe((...values) => values[1].deps ?? "nobody", { cacheResults: true });
    await expect(made.call()).rejects.toEqual(fault("invalid-option", '"cacheScope"'));
  });
});

test("memory is bounded: the oldest of more than 10,000 results is dropped", async () => {
  let runs = 0;
  /** Count. @tool({ cacheResults: true }) */
  const count = (_key: number) => ++runs;
  const made = only(count);
  for (let key = 0; key <= 10_000; key++) await made.call({ _key: key });
  expect([await made.call({ _key: 10_000 }), await made.call({ _key: 0 })]).toEqual([10_001, 10_002]);
});
