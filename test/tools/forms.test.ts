import { describe, expect, test } from "vitest";
import { Agent, type Int, type ToolContext, tool, toolsOf } from "../../runtime/index.ts";
import { scriptedModel, testContext } from "../../runtime/testing/index.ts";
import { fault, namesOf, only } from "./support.ts";

const aboveItsDeclaration = toolsOf(add);

/**
 * Add two numbers.
 * @param a The first.
 * @param b The second.
 * @tool
 */
function add(a: number, b = 10): number {
  return a + b;
}

/** Wipe a table. @tool({ requires_confirmation: true, name: "wipe_table", timeout: "5s" }) */
const wipe = async (table: string) => `wiped ${table}`;

/** Shout. */
function shout(text: string): string {
  return text.toUpperCase();
}

describe("the doc tag", () => {
  test("makes a tool of a function, above its declaration too, and leaves it callable", async () => {
    expect(aboveItsDeclaration).toMatchObject([{ name: "add", description: "Add two numbers.", options: {} }]);
    expect(only(add).inputSchema).toEqual({
      type: "object",
      properties: {
        a: { type: "number", description: "The first." },
        b: { type: "number", description: "The second.", default: 10 },
      },
      required: ["a"],
      additionalProperties: false,
    });
    expect(await only(add).call({ a: 1 })).toBe(11);
    expect(add(1, 2)).toBe(3);
  });

  test("takes options in either spelling, on a const function", () => {
    expect(only(wipe)).toMatchObject({ name: "wipe_table", options: { requiresConfirmation: true, timeout: "5s" } });
  });
});

describe("tool(fn)", () => {
  test("stays callable, leaves fn alone and keeps its options", async () => {
    const copy = tool(wipe, { name: "clear", description: "Clear a table.", timeout: undefined });
    expect(await copy("a")).toBe("wiped a");
    expect(only(copy)).toMatchObject({
      name: "clear",
      description: "Clear a table.",
      options: { requiresConfirmation: true, timeout: "5s" },
    });
    expect(only(wipe)).toMatchObject({ name: "wipe_table", description: "Wipe a table." });
  });

  test("does not mark the function that it was given", () => {
    expect(only(tool(shout)).name).toBe("shout");
    const hidden: object = [shout].at(0) as object;
    expect(() => only(hidden)).toThrow(fault("not-compiled", 'The function "shout"'));
  });

  test("gives each closure its own state", async () => {
    function counterFrom(count: number) {
      /** Count. */
      const next = tool(() => ++count);
      return only(next);
    }
    const [low, high] = [counterFrom(0), counterFrom(100)];
    expect([await low.call(), await high.call(), await low.call()]).toEqual([1, 101, 2]);
  });

  test("switches a pause off only when told to, whichever way the pause was written", async () => {
    /** Log in. @tool({ userInputFields: ["password"] }) */
    const logIn = (password: string) => password.length;
    expect(await only(tool(wipe, { requiresConfirmation: false })).call({ table: "a" })).toBe("wiped a");
    expect(await only(tool(logIn, { requiresUserInput: false })).call({ password: "abc" })).toBe(3);
    const unset = tool(wipe, { requiresConfirmation: undefined });
    await expect(only(unset).call({ table: "a" })).rejects.toEqual(fault("needs-answer"));
  });

  test.each([
    [{ timeOut: 3 }, 'Did you mean "timeout"'],
    [{ timeout: 5000 }, '"5000ms"'],
    [{ maxRetries: -1 }, "a whole number"],
    [{ prefix: "x" }, "does not apply to a single tool"],
    [{ name: "two words" }, "1 to 64"],
    [{ requiresConfirmation: true, externalExecution: true }, "at most one pause"],
    [{ requiresConfirmation: true, cacheResults: true }, "cannot be cached"],
    [{ userInputFields: ["aa"] }, "none of its arguments"],
    [{ toolHooks: { befor() {} } }, "{ before, after }"],
  ])("refuses %j when the build could not read it", (options: object, text) => {
    expect(() => tool(only(add), options)).toThrow(fault("invalid-option", text));
  });
});

describe("a tool list", () => {
  test("takes an unmarked function, an object literal and nested lists", async () => {
    const maths = {
      factor: 2,
      /** Scale a number. */
      scale(value: number): number {
        return value * this.factor;
      },
    };
    const agent = new Agent(scriptedModel([]), { tools: [shout, [add, [wipe]]] });
    agent.addTools(maths);
    expect(Object.keys(agent.registeredAgentTools)).toEqual(["shout", "add", "wipe_table", "scale"]);
    expect(await agent.registeredAgentTools.scale?.call({ value: 4 })).toBe(8);
  });

  test("a pausing tool keeps its pause as a member of an object", () => {
    const tools = toolsOf(tool({ add, wipe }, { prefix: "db_" }));
    expect(namesOf(tools)).toEqual(["db_add", "db_wipe_table"]);
    expect(tools[1]?.options.requiresConfirmation).toBe(true);
  });

  test.each([
    [undefined, "not-a-tool", "type undefined"],
    [false, "not-a-tool", "type boolean"],
    [Promise.resolve(), "not-a-tool", "Await it"],
    [class Shop {}, "not-a-tool", "new Shop()"],
    [new Map(), "not-compiled", "The Map instance"],
    [wipe.bind(null), "not-compiled", "bound wipe"],
    [Object.assign(() => {}, wipe), "not-compiled", "Put @tool"],
  ])("refuses %s before any request", (value: unknown, code, text) => {
    expect(() => only([value])).toThrow(fault(code, text));
  });
});

describe("arguments reach their parameters", () => {
  test("by name, destructured, as a rest, and revived", async () => {
    /** Mix. @tool */
    function mix({ x, y = 2 }: { x: Int; y?: Int }, at: Date, ids: Set<bigint>, ...rest: number[][]) {
      return [x, y, at, ids, rest];
    }
    const args = { x: 1, at: "2030-01-02T00:00:00Z", ids: ["7"], rest: [[1], [2, 3]] };
    expect(await only(mix).call(args)).toEqual([1, 2, new Date("2030-01-02"), new Set([7n]), [[1], [2, 3]]]);
  });

  test("the caller's object is left alone", async () => {
    const args = { a: 1 };
    expect(await only(add).call(args)).toBe(11);
    expect(args).toEqual({ a: 1 });
    expect(await only(add).call(Object.freeze({ a: 2 }))).toBe(12);
  });

  /** Greet. @tool */
  function greet(signal: AbortSignal, greeting: string, context: ToolContext<{ user: string }>) {
    return { text: `${greeting}, ${context.deps.user}`, isOneSignal: signal === context.signal };
  }

  test("the context and the signal are injected and hidden", async () => {
    const deps = { user: "u1" };
    expect(Object.keys(only(greet).inputSchema.properties ?? {})).toEqual(["greeting"]);
    expect(await only(greet).call({ greeting: "Hi" }, { deps })).toEqual({ text: "Hi, u1", isOneSignal: true });
    expect(greet(new AbortController().signal, "Yo", testContext({ deps })).text).toBe("Yo, u1");
    const forged = only(greet).call({ greeting: "Hi", context: { deps: { user: "u2" } } }, { deps });
    await expect(forged).rejects.toEqual(fault("invalid-arguments", "context"));
  });

  test("missing deps throw before the tool runs, and before any request", async () => {
    await expect(only(greet).call({ greeting: "Hi" })).rejects.toEqual(fault("missing-deps", '"greet"'));
    const model = scriptedModel([]);
    await expect(new Agent(model, { tools: [only(greet)] }).do("Hi")).rejects.toEqual(fault("missing-deps"));
    expect(model.requests).toEqual([]);
  });
});
