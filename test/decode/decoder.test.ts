import { describe, expect, test } from "vitest";
import { createDecoder } from "../../runtime/decode/index.ts";
import { FORMATS } from "../../runtime/spec/formats.ts";
import { analyzeSource } from "../support/analyze.ts";

const { tools, diagnostics } = analyzeSource(`import type { Int } from "toolwright";
type Folder = string | { children: Folder[] };
type Chain = { next: Chain; a?: 1 } | { next: Chain; b?: 1 } | null;
/** Go. @tool */ function label(ids: number[], note: string, big?: boolean, count?: Int, either?: string | number) {}
/** Go. @tool */ function ship(to: { zip: string }, speed: "slow" | "fast", note?: string, gift?: string | null) {}
/** Go. @tool */ function pay(how: { by: "card"; last4: string } | { by: "cash" }) {}
/** Go. @tool */ function match(by: { title: { has: string } } | { done: { is: boolean } }) {}
/** Go. @tool */ function list(folder: Folder) {}
/** Go. @tool */ function follow(chain: Chain) {}
/** Go. @tool */ function remind(at: Date) {}
/** Go. @tool */ function sign(mark: "a" | "A" | "b", /** @multipleOf 0.01 */ price?: number) {}
/** Go. @tool */ function keep(open: Record<string, unknown>) {}
/** Go. @tool */ function idle(only?: number) {}
/** Go. @tool */ function real(all: { n: bigint; u: URL; s: Set<Date>; m: Map<number, Uint8Array> }[] | "none") {}
`);
const shapeOf = (name) => tools.find(({ spec }) => spec.name === name).spec;
const decode = (name, input, repair = "all") => createDecoder(shapeOf(name), repair)(input);
const messageOf = (name, input, repair?) => decode(name, input, repair).message;

test("the tools compile", () => expect(diagnostics).toEqual([]));

describe("repairs", () => {
  const to = { zip: "1" };
  test.each([
    ["label", { ids: "[4,5]", note: "[6]" }, { ids: [4, 5], note: "[6]" }],
    ["label", { ids: ["4"], note: "", big: "true", count: "5" }, { ids: [4], note: "", big: true, count: 5 }],
    ["label", { ids: [], note: "null", either: "5" }, { ids: [], note: "null", either: "5" }],
    ["ship", { to: '{"zip":"1"}', speed: "FAST" }, { to, speed: "fast" }],
    ["ship", { to, speed: "slow", note: null, gift: null }, { to, speed: "slow", gift: null }],
    ["pay", { how: '{"by":"Cash"}' }, { how: { by: "cash" } }],
    ["sign", { mark: "B", price: 19.99 }, { mark: "b", price: 19.99 }],
    ["idle", undefined, {}],
  ])("%s(%j)", (name, input, value) => expect(decode(name, input)).toStrictEqual({ ok: true, value }));

  test.each([
    ["a number for a string", { ids: [], note: 5 }],
    ["one item for a list", { ids: 4, note: "" }],
    ["a number with a unit", { ids: ["4 kg"], note: "" }],
    ["an empty text for a number", { ids: [""], note: "" }],
    ["a fraction for an integer", { ids: [], note: "", count: "1.5" }],
    ["digits that a number would round", { ids: ["9007199254740993"], note: "" }],
    ["1 for true", { ids: [], note: "", big: 1 }],
    ["null for a required value", { ids: null, note: "" }],
  ])("%s is not guessed at", (_, input) => expect(decode("label", input).ok).toBe(false));

  test("a strict tool gets only an enum's letter case mended", () => {
    expect(decode("ship", { to, speed: "Fast" }, "enum-case").value.speed).toBe("fast");
    expect(decode("label", { ids: "[4]", note: "" }, "enum-case").ok).toBe(false);
  });
});

describe("numbers that parsing alters", () => {
  const sent = (json) => decode("label", JSON.parse(`{ "ids": [], "note": "", ${json} }`));

  test.each([
    '"count": 1234567890123456789',
    '"count": 1000000000000000001',
    '"count": "1234567890123456789"',
    '"count": 1e999',
    '"count": "1e999"',
    '"either": -1e999',
    '"either": 1234567890123456789',
    '"ids": ["1e-999"]',
    '"ids": "[1, 0.12345678901234567890123]"',
  ])("%s is refused", (json) => expect(sent(json).message).toContain("without rounding"));

  test("the message does not offer the rounded number", () => {
    expect(sent('"count": 1234567890123456789').message).not.toMatch(/\d{17}/);
  });

  test("they are refused where any value is allowed", () => {
    expect(messageOf("keep", JSON.parse('{ "open": { "a": [1e999] } }'))).toContain("open.a[0]");
  });

  test("numbers that come through whole are accepted", () => {
    const ids = '[9007199254740991, 6.02214076e23, 0.30000000000000004, 1.50, 1E2, "2.000000000000000000"]';
    expect(decode("label", { ids, note: "" }).value.ids).toEqual([2 ** 53 - 1, 6.02214076e23, 0.1 + 0.2, 1.5, 100, 2]);
  });
});

describe("messages", () => {
  test("a fault has its path as keys too", () => {
    const { faults } = decode("list", { folder: { children: [{ children: [], "a.b": 1 }] } });
    expect(faults).toMatchObject([{ path: 'folder.children[0]["a.b"]', keys: ["folder", "children", 0, "a.b"] }]);
  });

  test("one message has each path, what was expected and what came", () => {
    expect(messageOf("ship", { to: {}, speed: "warp", ntoe: "x" }).split("\n")).toEqual([
      "- to.zip: expected a string, got nothing.",
      '- speed: expected one of "slow", "fast", got "warp".',
      '- ntoe: unknown key. Did you mean "note"?',
    ]);
  });

  test("a tagged union reports only the chosen branch", () => {
    expect(messageOf("pay", { how: { by: "card" } })).toBe("- how.last4: expected a string, got nothing.");
    expect(messageOf("pay", { how: { by: "iou" } })).toBe('- how.by: expected one of "card", "cash", got "iou".');
  });

  test("a union with no tag reports the branch whose keys were used", () => {
    expect(messageOf("match", { by: { done: { iz: true } } })).toContain('by.done.iz: unknown key. Did you mean "is"?');
  });

  test("a fault in a recursive type has its whole path", () => {
    const folder = { children: [{ children: [5] }] };
    expect(messageOf("list", { folder })).toMatch(
      /^- folder\.children\[0\]\.children\[0\]: expected a string or .*got 5/,
    );
  });

  test("a huge or very faulty input gets a short message", () => {
    expect(messageOf("label", { ids: Array(1e5).fill("x".repeat(1e3)), note: "" }).length).toBeLessThan(4000);
  });
});

describe("real values", () => {
  test("a date is real, and must exist", () => {
    expect(decode("remind", { at: "2028-02-29T10:00:00+01:00" }).value.at).toEqual(new Date("2028-02-29T09:00:00Z"));
    for (const at of ["soon", "2028-02-30T10:00:00Z", "2028-02-29T10:00:00"]) {
      expect(messageOf("remind", { at })).toMatch(/^- at: expected a string \(a valid date-time such as/);
    }
  });

  test("they arrive at any depth, inside a union", () => {
    const sent = { n: "9007199254740993", u: "https://example.com/", s: ["1970-01-01T00:00:00Z"], m: [[1, "AQI="]] };
    expect(decode("real", { all: [sent] }).value.all).toStrictEqual([
      { n: 9007199254740993n, u: new URL(sent.u), s: new Set([new Date(0)]), m: new Map([[1, Uint8Array.of(1, 2)]]) },
    ]);
    expect(
      messageOf("real", {
        all: [
          {
            ...sent,
            m: [
              [1, ""],
              [1, "AA=="],
            ],
          },
        ],
      }),
    ).toContain("no key twice");
  });
});

test.each(Object.entries(FORMATS))("the format %s accepts its example and no other text", (format, [example]) => {
  const check = createDecoder({ schema: { type: "string", format } }, "none");
  expect([example, `${example} `, "", "a ".repeat(1e5)].map((text) => check(text).ok)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

describe("limits", () => {
  const nested = (levels, wrap, core = null) => Array.from({ length: levels }).reduce(wrap, core);

  test("a __proto__ key is refused at any depth, and pollutes nothing", () => {
    expect(messageOf("keep", JSON.parse('{"open":{"a":{"__proto__":{"x":1}}}}'))).toContain("open.a.__proto__");
    expect({}).not.toHaveProperty("x");
  });

  test("nesting, counts and lengths past a limit are refused with that limit", () => {
    expect(messageOf("keep", { open: { a: nested(1e5, (inner) => [inner]) } })).toContain("at most 128 levels");
    expect(messageOf("keep", { open: { a: Array(1e6 + 1).fill(0) } })).toContain("at most 1000000 values");
    expect(messageOf("keep", { open: { a: "x".repeat(2e7 + 1) } })).toContain("at most 20000000 characters");
  });

  test("a recursive union with no tag does not take exponential time", () => {
    expect(decode("follow", { chain: nested(100, (next) => ({ next, b: 1 })) }).ok).toBe(true);
    expect(decode("follow", { chain: nested(100, (next) => ({ next }), 5) }).ok).toBe(false);
  });
});

test.each([
  ["exponential", "^([a-z]+\\s?)+$", [`${"a".repeat(60)}!`]],
  ["polynomial", "a*a*a*a*a*a*a*a*$", [`${"a".repeat(400)}!`]],
])("a pattern of %s time is stopped, and the decoder goes on working", (_, pattern, texts) => {
  const decode = createDecoder({ schema: { type: "array", items: { type: "string", pattern } } }, "all");
  expect(decode(texts)).toMatchObject({ ok: false, message: expect.stringContaining("against its patterns in 2 s") });
  const many = Array(20_000).fill("aaa");
  expect(decode(many)).toEqual({ ok: true, value: many });
  expect(decode(["aaa", 5])).toMatchObject({ ok: false, faults: [{ path: "[1]" }] });
});
