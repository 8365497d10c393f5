import { describe, expect, test } from "vitest";
import { codeMode } from "../../runtime/hosts/code/index.ts";
import { fault, gate, never, probe } from "../tools/support.ts";
import { outputOf } from "./support.ts";

describe("a program", () => {
  test.each([
    ["interface A { a: number }\nconst a = { a: 1 } satisfies A as A;\nreturn a;", '{"a":1}'],
    ["enum Size { S, M }\nreturn Size.M;", "1"],
    [
      'console.log("a", 1, { b: [2] });\nconsole.error(new Error("c"));\nreturn "d";',
      'a 1 {"b":[2]}\nError: c\nReturned: d',
    ],
    [
      'return [new Map([["a", 1]]), new Set([2]), 3n, NaN, new Date(0)]',
      '[{"a":1},[2],"3","NaN","1970-01-01T00:00:00.000Z"]',
    ],
    ["\ufeffconst a = 1;\r\nreturn a; // The end.", "1"],
    ["```typescript\nreturn `é😀`;\n```\n", "é😀"],
    ["async function main() { await 0; console.log(1); }\nmain();", "1"],
    ["return { a: Promise.resolve(1) }", '{"a":"[a promise that was not awaited]"}'],
    ["1 + 1", "The program ended. It returned nothing and logged nothing."],
    ['Promise.reject(new Error("lost"));\nreturn 1;', "Unhandled at line 1: Error: lost\nReturned: 1"],
    ['const late = Promise.reject(new Error("found"));\nawait 0;\nreturn late.catch(() => 1);', "1"],
  ])("%j gives %j", async (code, output) => expect(await outputOf(code)).toBe(output));

  test.each([
    ["const a = 1;\nconst b: = 2;", "line 2. SyntaxError: Unexpected token."],
    ['import fs from "node:fs";', "with no import or export"],
    [
      "type A = {\n  a: 1;\n};\nconst a: any = null;\na.b;",
      "line 5. TypeError: cannot read property 'b' of null\n5 | a.b;",
    ],
    ["```ts\nnull.a;\n```", "line 2. TypeError"],
    ['throw "text";', "The program failed. text"],
    ["const a = {};\na.a = a;\nreturn a;", "TypeError: circular reference"],
    ["await new Promise(() => {});", "a promise that nothing will settle"],
    ["const down = (n) => down(n + 1) + 1;\ndown(0);", "line 1. RangeError: Maximum call stack size exceeded"],
    [`return ${"[".repeat(20_000)}${"]".repeat(20_000)};`, "Maximum call stack size exceeded"],
  ])("failure %# is explained", async (code, text) => expect(await outputOf(code)).toContain(text));
});

describe("isolation", () => {
  test("nothing of the host is there", async () => {
    const names = `process fetch require module Buffer setTimeout setInterval setImmediate WebAssembly WebSocket Worker
      XMLHttpRequest crypto performance Deno Bun std os`.split(/\s+/);
    expect(await outputOf(`return ${JSON.stringify(names)}.filter((name) => name in globalThis);`)).toBe("[]");
    expect(await outputOf('await import("node:fs");')).toContain("could not load module");
  });

  test("a result and an error are the sandbox's own objects", async () => {
    const code = `const values = [await tools.probe(), await tools.missing().catch((error) => error), tools.probe];
      return values.map((value) => value.constructor.constructor("return typeof process")());`;
    expect(await outputOf(code, [probe(() => ({}))])).toBe('["undefined","undefined","undefined"]');
  });

  test("programs share nothing, and get different random numbers", async () => {
    const runCode = codeMode([]);
    const code = "const seen = [].left; Array.prototype.left = 1; return [seen, Math.random()];";
    const [one, other] = [JSON.parse(await runCode.call({ code })), JSON.parse(await runCode.call({ code }))];
    expect([one[0], other[0]]).toEqual([null, null]);
    expect(one[1]).not.toBe(other[1]);
  });
});

describe("limits", () => {
  const echo = probe(() => "x".repeat(100_000));

  test.each([
    ["while (true) { try { while (true); } catch {} }", { computeTime: "50ms" }, "computed for more than 0.05 seconds"],
    ["while (true) await 0;", { computeTime: "50ms" }, "computed for more than"],
    ['/(a+)+$/.test("a".repeat(50) + "b");', { computeTime: "50ms" }, "computed for more than"],
    ['try { "x".repeat(2 ** 28).split(""); } catch {}', {}, "more than 64 MB of memory"],
    ["const all = []; while (true) all.push({ all });", { memoryMb: 2 }, "more than 2 MB of memory"],
    ["while (true) tools.probe();", {}, /more than 1000 calls.*No call has run/s],
    [
      "while (true) await tools.probe();",
      { calls: 3 },
      /more than 3 calls.*taken effect[^-]*(- probe\(\{\}\)\n?){3}$/s,
    ],
    ['await tools.probe({ text: "x".repeat(6e5) });', { memoryMb: 2 }, "more than 524288 characters. Send less."],
    ['while (true) console.log("x".repeat(999));', {}, "more than 100000 characters"],
    ['return "x".repeat(1e6);', {}, "more than 100000 characters"],
    ["while (true) await tools.probe();", { memoryMb: 2 }, "The call ran, but its result is longer than"],
    ["while (true) await findTools();", {}, "may call findTools 20 times"],
  ])("%s", async (code, limits, expected) => {
    const output = await outputOf(code, [echo], { limits });
    expect(output).toMatch(expected);
    expect(output.length).toBeLessThan(6000);
  });

  test("a program that outlasts `timeout` aborts its calls, and says which they were", async () => {
    const started = gate<AbortSignal>();
    const hang = probe((_, { signal }) => (started.open(signal) as undefined) ?? never(), { name: "hang" });
    await outputOf("return 'A thread is ready.'");
    const output = await outputOf("await tools.probe(); await tools.hang();", [echo, hang], { timeout: 1 });
    expect(output).toMatch(/more than 1 seconds.*already taken effect.*- probe.*may have taken effect:\n- hang/s);
    expect((await started.opened).aborted).toBe(true);
  });

  test.each([
    [{ limits: { call: 1 } }, 'Did you mean "calls"?'],
    [{ limits: { calls: 0 } }, "limits.calls"],
    [{ limits: { computeTime: "soon" } }, "limits.computeTime"],
    [{ timeout: -1 }, "timeout"],
    [{ memoryMb: 1 }, "memoryMb"],
  ])("%j is refused", (options, text) => expect(() => codeMode([], options)).toThrow(fault("invalid-option", text)));
});

describe("a busy program", () => {
  test("holds up neither the process nor another program, and ends with its run", async () => {
    const [started, controller] = [gate(), new AbortController()];
    const runCode = codeMode([probe(() => started.open())], { limits: { computeTime: "1h" } });
    const busy = runCode.call({ code: "await tools.probe(); while (true);" }, { signal: controller.signal });
    await started.opened;
    expect(await runCode.call({ code: "return 1" })).toBe("1");
    controller.abort(new Error("Enough."));
    await expect(busy).rejects.toThrow("Enough.");
  });

  test("is ended even within a built-in function, and those that shared its thread go on", async () => {
    const [full, release] = [gate(), gate()];
    let calls = 0;
    const wait = probe(async () => {
      if (++calls === 8) full.open();
      await release.opened;
    });
    const code = "const before = Math.random(); await tools.probe(); return before < 1;";
    const waiting = Array.from({ length: 8 }, () => codeMode([wait]).call({ code }));
    await full.opened;
    const stuck = "const all = Array(1e6).fill(1); while (true) all.join();";
    expect(await outputOf(stuck, [], { limits: { computeTime: "200ms" } })).toContain("computed for more than");
    release.open();
    expect(await Promise.all(waiting)).toEqual(Array(8).fill("true"));
    expect(calls).toBe(8);
  });
});
