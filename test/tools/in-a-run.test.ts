/** The options that act on the request or on the turn, and the mistakes that a model makes in one call. */
import { describe, expect, test, vi } from "vitest";
import { Agent, anthropic, type Tool, ToolError, ToolKit, tool } from "../../runtime/index.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { fault, only, play, probe, settle, throwing } from "./support.ts";

const idle = () => {};

describe("instructions", () => {
  const systemOf = async (tools: Tool[]) => (await play(tools, [], { system: "Be kind." })).requests[0]?.system;

  test("follow the Agent's prompt, under the tool's name, unless addInstructions is false", async () => {
    const instructions = "Use metric units.";
    expect(await systemOf([probe(idle, { instructions })])).toBe(
      `Be kind.\n\nInstructions for probe:\n${instructions}`,
    );
    expect(await systemOf([probe(idle, { instructions, addInstructions: false })])).toBe("Be kind.");
  });

  test.each(["requiresConfirmation", "requiresUserInput"])("%s brings some, which one's own replace", async (pause) => {
    expect(await systemOf([probe(idle, { [pause]: true })])).toContain("Call it directly");
    expect(await systemOf([probe(idle, { [pause]: true, instructions: "Mine." })])).not.toContain("Call it directly");
    expect(await systemOf([probe(idle, { [pause]: true, addInstructions: false })])).toBe("Be kind.");
  });

  test("a kit's appear once, beside those of its tools", async () => {
    class Files extends ToolKit {
      /** Read. */
      @tool
      read(): void {}
      /** Write. */
      @tool({ instructions: "Read first." })
      write(): void {}
    }
    expect(await systemOf(new Files({ instructions: "Paths are relative." }).functions())).toBe(
      "Be kind.\n\nInstructions for read, write:\nPaths are relative.\n\nInstructions for write:\nRead first.",
    );
  });
});

describe("strict", () => {
  /** @maximum 5 */
  type Stars = number;
  /** Rate. @tool({ strict: true }) */
  const rate = (stars: Stars, mood: "glad" | "sad") => `${stars} ${mood}`;

  test("turns repair off, but for an enum's letter case, and still checks bounds", async () => {
    expect(await only(rate).call({ stars: 5, mood: "Glad" })).toBe("5 glad");
    await expect(only(rate).call({ stars: "5", mood: "glad" })).rejects.toEqual(fault("invalid-arguments", "stars"));
    await expect(only(rate).call({ stars: 6, mood: "glad" })).rejects.toEqual(fault("invalid-arguments", "stars"));
  });

  test("reaches the provider, with bounds in the description; so does deferLoading", async () => {
    const api = await standIn([[toolCall("rate", { stars: 1, mood: "sad" })], "Noted."]);
    const tools = [only(rate), probe(idle, { deferLoading: true })];
    await new Agent(anthropic("claude-sonnet-5-6", api.options), { tools }).do("Rate it.");
    const sent = (name: string) => api.requests[0]?.tools?.find((each) => each.name === name);
    expect(sent("rate")).toMatchObject({ strict: true, input_schema: only(rate).inputSchema });
    expect(only(rate).inputSchema.properties?.stars).toEqual({
      type: "number",
      description: expect.stringContaining("5"),
    });
    expect(sent("probe")).toMatchObject({ defer_loading: true });
  });

  test("that is set at run time refuses a type that it cannot express", () => {
    /** Tag. @tool */
    const tag = (labels: Record<string, string>) => labels;
    expect(() => tool(only(tag), { strict: true })).toThrow(fault("invalid-option", "labels"));
  });
});

describe("the turn", () => {
  test("showResult gives the result to the user alone, and 'also' to both", async () => {
    const hidden = await play([probe(() => ({ pin: 4321 }), { showResult: true })], [{ tool: "probe" }]);
    expect(hidden.run.output).toBe('{"pin":4321}\n\nThe end.');
    expect(JSON.stringify([hidden.requests, hidden.run.messages])).not.toContain("4321");
    const shared = await play([probe(() => "4321", { showResult: "also" })], [{ tool: "probe" }]);
    expect([shared.run.output, shared.seen[0]?.text]).toEqual(["4321\n\nThe end.", "4321"]);
  });

  test("stopAfterToolCall ends the run on a success or a cache hit, once the other calls finish", async () => {
    const other = vi.fn(settle);
    const tools = [probe(() => "Final.", { stopAfterToolCall: true, cacheResults: true }), probe(other, { name: "b" })];
    for (const attempts of [1, 0]) {
      const { run, requests } = await play(tools, [{ tool: "probe" }, { tool: "b" }]);
      expect(run).toMatchObject({ output: "Final.", toolCalls: [{ attempts }, { status: "done" }] });
      expect(requests).toHaveLength(1);
    }
    const failing = probe(throwing(new ToolError("No.")), { stopAfterToolCall: true });
    expect((await play([failing], [{ tool: "probe" }])).run.output).toBe("The end.");
  });

  test("calls run together, but a sequential one runs alone", async () => {
    const log: string[] = [];
    const logging = (name: string) =>
      probe(async () => log.push(`+${name}`) && settle().then(() => log.push(`-${name}`)), {
        name,
        sequential: name === "c",
      });
    const tools = [..."abcd"].map(logging);
    const calls = tools.map(({ name }) => ({ tool: name }));
    await play(tools, calls);
    expect(log.join(" ")).toBe("+a +b -a -b +c -c +d -d");
  });
});

describe("the model's mistakes", () => {
  /** Label. @tool */
  const label = (ids: number[], note: string) => ({ ids, note });
  /** Ship. @tool */
  const ship = (to: { zip: string }, speed: "slow" | "fast") => `${to.zip} ${speed}`;

  test("JSON text is parsed only where no string is allowed", async () => {
    expect(await only(label).call({ ids: "[4,5]", note: "[6]" })).toEqual({ ids: [4, 5], note: "[6]" });
  });

  test("one error result names every path and the allowed values", async () => {
    const { seen } = await play([only(ship)], [{ tool: "ship", args: { to: {}, speed: "warp" } }]);
    expect(seen).toMatchObject([
      { isError: true, text: expect.stringMatching(/to\.zip[\s\S]*speed.*slow.*fast.*warp/) },
    ]);
  });

  test("a tool named constructor and a __proto__ key are errors, and pollute nothing", async () => {
    const args = JSON.parse('{"ids":[],"note":"","__proto__":{"polluted":true}}');
    const { seen } = await play([only(label)], [{ tool: "constructor" }, { tool: "label", args }]);
    expect(seen.map(({ isError }) => isError)).toEqual([true, true]);
    expect({}).not.toHaveProperty("polluted");
  });
});
