/** What the reader does that no small fixture shows: packages' types, large types and the results of real functions. */
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { createDecoder } from "../../runtime/decode/index.ts";
import { fitStrict } from "../../runtime/spec/strict.ts";
import { analyzeSource } from "../support/analyze.ts";

const times = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join("\n");

const SDK = `
interface Stream { read(): string }
export type Body = string | Stream | (() => string);
interface Live { child?: Plain; open(): void }
interface Wrapper { inner?: Inner; must: () => void }
interface Inner { name: string; outer?: Wrapper }
interface Plain { id: string }
export interface Params<T extends string = string> {
  body: Body;
  kind: T;
  onProgress?(sent: number): void;
  live?: Live;
  wrapper?: Wrapper;
  inner?: Inner;
  /** @pattern ^(a+)+$ */
  slow?: string;
  [key: string]: unknown;
}
export interface Row { /** The id. It is long. */ id: string }`;

const { tools, diagnostics } = analyzeSource(
  {
    "node_modules/sdk/package.json": '{ "name": "sdk", "types": "index.d.ts" }',
    "node_modules/sdk/index.d.ts": SDK,
    "main.ts": `import type { Body, Params, Row } from "sdk";
/** Go. @tool */ function send(params: Params) {}
/** Go. @tool */ function write(body: Body) {}
/** Go. @tool */ function own(options: { name: string; hooks?: { done: () => void } }) {}

interface Address { ${times(12, (index) => `/** Line ${index} of the address. */ line${index}: string;`)} at: Date }
/** Go. @tool */ function ship(/** Whence. */ from: Address, /** Whither. */ to: Address, via: Address[]) {}
/** Go. @param to.line0 The name. @tool */ function label(from: Address, to: Address) {}
interface Point { x: number; y: number }
/** Go. @tool */ function draw(from: Point, to: Point) {}
type Ten<T> = Record<0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9, T>;
/** Go. @tool */ function grow(wide: Ten<Ten<Ten<Ten<Ten<Ten<Ten<Ten<string>>>>>>>>, other?: 1) {}
/** @format email */ type Email = string;
interface Box<T> { value: T }
/** Go. @tool */ function box(a: Box<Box<Email>>, b: Box<Box<string>>, c: Box<Email> | Box<string>) {}

interface Wide { ${times(400, (index) => `c${index}: string;`)} }
interface Narrow { ${times(200, (index) => `c${index}: string;`)} }
type Endless<T> = { next: Endless<T[]> };
/** Go. @tool */ function rows(): Wide[] { return []; }
/** Go. @tool */ function mixed(): { wide: Wide; narrow: Narrow; small: { deep: Point } } { return null!; }
/** Go. @tool */ function endless(): Endless<1> { return null!; }
/** Go. @tool */ function row(): Row { return null!; }
`,
  },
  { compilerOptions: { types: [] } },
);
const toolOf = (name: string) => tools.find(({ spec }) => spec.name === name);
const specOf = (name: string) => toolOf(name).spec;

test("only the user's own unsendable property is a fault, and it offers omit", () => {
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(/"hooks.done".*omit: \["hooks"\]/)]);
});

describe("a package's type", () => {
  test("loses what cannot be sent, and says why", () => {
    expect(toolOf("send").leftOut).toEqual([
      { path: "*", reason: "other keys would let in a property that is left out" },
      { path: "body", reason: "a member of its union is a function" },
      { path: "body", reason: "a member of its union is an object with the method read" },
      { path: "inner.outer", reason: 'it needs "must", which is a function' },
      { path: "live", reason: "it is an object with the method open" },
      { path: "onProgress", reason: "it is the method onProgress" },
      { path: "wrapper", reason: 'it needs "must", which is a function' },
    ]);
    expect(specOf("write").schema.properties.body).toEqual({ type: "string" });
  });

  test("refuses what was left out", () => {
    const decode = createDecoder(specOf("send"), "all");
    expect(decode({ body: "", kind: "", inner: { name: "" } }).ok).toBe(true);
    for (const extra of [{ live: {} }, { baseUrl: "" }, { inner: { name: "", outer: {} } }]) {
      expect(decode({ body: "", kind: "", ...extra }).ok).toBe(false);
    }
  });

  test("has its exponential pattern told, and not run", () => {
    expect(specOf("send").schema.properties.slow).toEqual({ type: "string", description: "Should match /^(a+)+$/." });
  });
});

describe("a type that repeats", () => {
  const lines = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`line${index}`, ""]));
  const address = { ...lines, at: "2030-01-02T00:00:00Z" };

  test("is defined once under its name, and keeps each use's description and its revivals", () => {
    const { schema } = specOf("ship");
    expect(Object.keys(schema.$defs)).toEqual(["Address"]);
    expect(schema.properties.to).toEqual({ $ref: "#/$defs/Address", description: "Whither." });
    const { value } = createDecoder(specOf("ship"), "all")({ from: address, to: JSON.stringify(address), via: [] });
    expect(value.to.at).toEqual(new Date(address.at));
  });

  test("stays inline where that saves little", () => expect(specOf("draw").schema.$defs).toBeUndefined());

  test("is described at one path alone", () => {
    const { from, to } = specOf("label").schema.properties;
    expect([from, to].map((each) => each.properties.line0.description)).toEqual([
      "Line 0 of the address.",
      "The name.",
    ]);
  });

  test("is told from one with other tags inside", () => {
    const { a, b, c } = specOf("box").schema.properties;
    expect([a, b].map((each) => each.properties.value.properties.value.format)).toEqual(["email", undefined]);
    expect(c.anyOf).toHaveLength(2);
  });

  test("counts once against the limits", () => expect(JSON.stringify(specOf("grow").schema).length).toBeLessThan(4000));

  test("has a form for strict mode", () => {
    const { schema, obstacles } = fitStrict(specOf("ship").schema);
    expect(obstacles).toEqual([]);
    const validate = new Ajv2020({ validateFormats: false }).compile(schema);
    expect([address, lines].map((to) => validate({ from: address, to, via: [] }))).toEqual([true, false]);
  });
});

describe("a large return type", () => {
  test("has its first object closed whatever its size", () => {
    const { items } = specOf("rows").returns.schema;
    expect([Object.keys(items.properties).length, items.additionalProperties]).toEqual([400, false]);
  });

  test("has its largest inner parts open", () => {
    const { wide, narrow, small } = specOf("mixed").returns.schema.properties;
    expect(wide).toEqual({ type: "object" });
    expect([narrow, small.properties.deep].map((each) => each.additionalProperties)).toEqual([false, false]);
  });

  test("ends, though the type does not", () =>
    expect(JSON.stringify(specOf("endless").returns).length).toBeLessThan(4000));

  test("of a package keeps a first sentence, and promises no property", () => {
    expect(specOf("row").returns.schema).toEqual({
      type: "object",
      properties: { id: { type: "string", description: "The id." } },
      additionalProperties: false,
    });
  });
});
