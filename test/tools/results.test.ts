import { describe, expect, test, vi } from "vitest";
import { ToolError, tool } from "../../runtime/index.ts";
import { png } from "../support/stand-in/images.ts";
import { only, play, probe, throwing, told } from "./support.ts";

const textFor = async (value: unknown) => (await told(probe(() => value))).text;

const cycle: Record<string, unknown> = { id: 1 };
cycle.self = cycle;
const shared = { id: 2 };

describe("results", () => {
  test.each<[string, unknown, string]>([
    ["text", 'say "hi"', 'say "hi"'],
    ["nothing", undefined, "Done."],
    ["null", null, "null"],
    ["empty text", "", '""'],
    ["blank text", " \n", '" \\n"'],
    ["half a surrogate pair", "a\ud800", "a\ufffd"],
    ["a bigint", 7n, "7"],
    ["odd numbers", [Number.NaN, -Infinity, 2n ** 64n], '["NaN","-Infinity","18446744073709551616"]'],
    ["a Date", { at: new Date(0) }, '{"at":"1970-01-01T00:00:00.000Z"}'],
    ["a Map", new Map([["a", new Set([1])]]), '{"a":[1]}'],
    ["an empty Map", new Map(), "{}"],
    ["a Map with other keys", new Map([[1, 2]]), "[[1,2]]"],
    ["bytes", { data: Buffer.from("hi") }, '{"data":"aGk="}'],
    ["undefined members", { a: undefined, b: [undefined] }, '{"b":[null]}'],
    ["a cycle", cycle, '{"id":1,"self":"[Circular]"}'],
    ["a shared object", [shared, shared], '[{"id":2},{"id":2}]'],
    ["toJSON", { secret: 1, toJSON: () => "hidden" }, "hidden"],
    ["a toJSON that throws", [{ toJSON: throwing(new Error()) }], '["[Unreadable]"]'],
    ["an Error inside", { failed: new TypeError("db://secret") }, '{"failed":"TypeError"}'],
    ["a promise that was not awaited", { rows: Promise.resolve([]) }, '{"rows":"[Promise]"}'],
  ])("%s", async (_, value, text) => {
    expect(await textFor(value)).toBe(text);
  });

  test("10 MB is cut with a mark, and toolCalls keeps it whole", async () => {
    const big = "x".repeat(10_000_000);
    const { run, seen } = await play([probe(() => big)], [{ tool: "probe" }]);
    expect(seen[0]?.text).toBe(
      `${"x".repeat(75_000)}\n[Cut: only the first 75000 and the last 25000 characters are shown.]\n${"x".repeat(25_000)}`,
    );
    expect(run.toolCalls[0]?.result === big).toBe(true);
    expect(
      (
        await told(
          probe(() => "abcdef"),
          { maxResultChars: 4 },
        )
      ).text,
    ).toMatch(/^abc\n\[Cut/);
  });

  test("a small object whose JSON is vast, or very deep, is cut", async () => {
    let [wide, deep]: unknown[] = [0, 0];
    for (let level = 0; level < 64; level++) wide = [wide, wide];
    for (let level = 0; level < 100_000; level++) deep = [deep];
    expect(await textFor(wide)).toContain("[Cut: only");
    expect(await textFor(deep)).toContain("[Too deep]");
  });

  class Query {
    readonly password = "hunter2";
    /** Narrow the query. */
    async narrow(): Promise<this> {
      return this;
    }
  }

  test.each([{}, { showResult: "also" }, { stopAfterToolCall: true }] as const)(
    "a method that returns this says only that it is done: %j",
    async (options) => {
      const { run, seen } = await play([tool(only(tool(new Query())), options)], [{ tool: "narrow" }]);
      expect(seen[0]?.text).toBe("Done.");
      expect(JSON.stringify([run.output, run.state])).not.toContain("hunter2");
    },
  );

  test("a Blob of an image or a PDF goes as a file, one of text as text, and any other as a note", async () => {
    const blobOf = (type: string) =>
      new Blob([{ "image/png": png(), "application/pdf": "%PDF-" }[type] ?? "hi"], { type });
    const types = ["image/png", "application/pdf", "text/csv", "application/zip"];
    const { text, files } = await told(probe(() => types.map(blobOf)));
    expect(files).toMatchObject([
      { mediaType: "image/png", data: png().toString("base64") },
      { mediaType: "application/pdf", data: btoa("%PDF-") },
    ]);
    expect(text).toMatch(/\nhi\n\[application\/zip, 2 bytes\] was not sent/);
  });

  test("an image that the provider would refuse is left out, with the reason", async () => {
    const result = await told(probe(() => new Blob([png(1, 1, 8_000_000)], { type: "image/png" })));
    expect([result.files, result.text]).toEqual([undefined, expect.stringContaining("too large")]);
  });
});

describe("errors", () => {
  class DatabaseError extends Error {
    readonly code = "ECONNREFUSED";
  }
  class OutOfStock extends ToolError {}
  const unreadable = Object.defineProperty(new Error("hunter2"), "code", { get: throwing(new Error("hunter2")) });

  test.each<[string, unknown, string]>([
    ["a ToolError", new ToolError("No such order.", { cause: new Error("hunter2") }), "No such order."],
    ["its subclass", new OutOfStock("None left."), "None left."],
    ["one with no message", new ToolError(""), "ToolError"],
    ["an Error", new TypeError("https://u:hunter2@db"), "The tool failed: TypeError"],
    ["one with a code", new DatabaseError("hunter2"), "The tool failed: DatabaseError (ECONNREFUSED)"],
    ["one with no message", new Error(""), "The tool failed: Error"],
    ["a code that is prose", Object.assign(new Error(), { code: "password hunter2" }), "The tool failed: Error"],
    ["a look-alike", Object.assign(new Error("hunter2"), { name: "ToolError" }), "The tool failed: ToolError"],
    ["a string", "hunter2", "The tool failed: String"],
    ["an object", { name: "hunter2" }, "The tool failed: Object"],
    ["nothing", undefined, "The tool failed: Object"],
    ["a getter that throws", unreadable, "The tool failed: Error"],
  ])("%s: the model gets a safe text, and toolCalls the original", async (_, error, text) => {
    const { run, seen } = await play([probe(throwing(error))], [{ tool: "probe" }]);
    expect(seen).toMatchObject([{ isError: true, text }]);
    expect(run.toolCalls[0]?.error === error).toBe(true);
    expect(run.toolCalls[0]?.attempts).toBe(1);
  });

  test("onToolError chooses other text; if it gives none or throws, the safe text stands", async () => {
    const error = new Error("hunter2");
    const failing = probe(throwing(error));
    const onToolError = vi.fn(async () => "Try later.");
    expect((await told(failing, { onToolError })).text).toBe("Try later.");
    expect(onToolError).toHaveBeenCalledExactlyOnceWith(error, { name: "probe", args: {} });
    for (const onToolError of [() => {}, () => " ", throwing(error)]) {
      expect((await told(failing, { onToolError })).text).toBe("The tool failed: Error");
    }
  });
});
