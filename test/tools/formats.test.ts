/** Packages hold specs, and caches hold entries, that older versions wrote. Never rewrite these fixtures: add new ones. */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { schemaOf, type ToolOptions, tool, toolsOf } from "../../runtime/index.ts";
import { root } from "../support/packed.ts";
import { byName, fault, namesOf, only, play, scratchFolder } from "./support.ts";

const read = (name: string) => JSON.parse(readFileSync(join(root, "fixtures/formats", name), "utf8"));
const specs = read("tool-spec-v1.json");
const entry = read("cache-entry-v1.json");

/** Attaches `spec` as version 1 of the build did. */
const carrying = (holder: object, key: "tool" | "kit" | "site", spec: object): object =>
  Object.defineProperty(holder, Symbol.for(`toolwright.${key}`), { value: JSON.stringify(spec) });

const echo =
  () =>
  (...values: unknown[]) =>
    values;
const approve = { approve: true } as const;

describe("version 1 of a spec", () => {
  test.each([
    ["on a function", () => carrying(echo(), "tool", specs.book)],
    ["in an envelope", () => carrying({ target: echo() }, "site", specs.book)],
  ])("%s gives a tool with its schema, options, revivals and parameters", async (_, source) => {
    const book = only(source());
    const [args, deps] = [{ city: "Oslo", at: "2030-01-02T00:00:00Z", extras: ["7", "8"] }, { user: "u1" }];
    expect(book).toMatchObject({ name: "book", description: "Book a trip.", inputSchema: specs.book.schema });
    await expect(book.call(args)).rejects.toEqual(fault("missing-deps"));
    await expect(book.call(args, { deps })).rejects.toEqual(fault("needs-answer"));
    expect(await book.call(args, { deps, answer: approve })).toEqual([
      "Oslo",
      { at: new Date("2030-01-02"), seats: 1 },
      expect.objectContaining({ deps }),
      expect.any(AbortSignal),
      7n,
      8n,
    ]);
  });

  test("on a prototype gives a kit, with the options of its class, tags and decorators", async () => {
    const prototype = carrying({ put: echo(), clear: echo() }, "kit", specs.shelf);
    Object.defineProperty(prototype, Symbol.for("toolwright.decorators"), { value: { put: { sequential: true } } });
    const tools = toolsOf(Object.create(prototype) as never);
    expect(namesOf(tools)).toEqual(["shelf_put", "shelf_clear"]);
    expect(tools.map(({ options }) => options)).toEqual([{ sequential: true }, { requiresConfirmation: true }]);
    const put = await byName(tools, "shelf_put").call({ name: "tea", tags: ["green"] });
    expect(put).toEqual([{ name: "tea", tags: new Set(["green"]) }]);
  });

  test("keeps its refusals", () => {
    expect(() => only(carrying({ look() {} }, "kit", specs.mixed))).toThrow(fault("unmarked-method", "destroy"));
    expect(() => only(carrying(echo(), "tool", specs.refusal))).toThrow(fault("build-failed", "no description"));
  });

  test("of a type gives a schema", async () => {
    const schema: ReturnType<typeof schemaOf> = Reflect.apply(schemaOf, undefined, [JSON.stringify(specs.type)]);
    expect(await schema["~standard"].validate({ home: "https://example.com/" })).toEqual({
      value: new Map([["home", new URL("https://example.com/")]]),
    });
  });

  test("a later version asks for an upgrade", () => {
    expect(() => only(carrying(echo(), "tool", { ...specs.book, v: 3 }))).toThrow(fault("unknown-version", "Upgrade"));
  });
});

describe("version 1 of a cache entry", () => {
  async function quote(options: ToolOptions) {
    const now = vi.spyOn(Date, "now").mockReturnValue(entry.storedAt);
    onTestFinished(() => now.mockRestore());
    const plain = only(carrying(runInThisContext(entry.code), "tool", specs.quote));
    const made = tool(plain, { cacheScope: entry.scope, ...options });
    return (await play([made], [{ tool: "quote", args: entry.args }])).run.toolCalls[0];
  }

  test("is a hit, in a store and on disk", async () => {
    const cacheDir = scratchFolder();
    writeFileSync(join(cacheDir, entry.name), entry.text);
    for (const place of [{ cacheDir }, { cacheStore: new Map([[entry.name, entry.text]]) }]) {
      const call = await quote(place);
      const { label, ...rest } = Object(call?.result);
      expect(call?.attempts).toBe(0);
      expect(rest).toEqual({ item: "tea", cents: 250n, at: new Date(0), sizes: new Map([["s", new Set([1])]]) });
      expect([label.type, await label.text()]).toEqual(["text/plain", "hi"]);
    }
  });

  test("is what this version writes", async () => {
    const cacheStore = new Map();
    await quote({ cacheStore });
    expect([...cacheStore]).toEqual([[entry.name, entry.text]]);
  });

  test.each([
    [1, 0],
    [2, 1],
  ])("signed anew as version %i, the tool runs %i times", async (v, attempts) => {
    const json = JSON.stringify({ ...JSON.parse(entry.text.split("\n")[1]), v });
    const hash = createHash("sha256").update(`${entry.name}${json}`).digest("hex");
    expect(await quote({ cacheStore: new Map([[entry.name, `${hash}\n${json}`]]) })).toMatchObject({ attempts });
  });
});
