import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool, type StandardSchema, schemaOf, tool } from "../../runtime/index.ts";
import { fault } from "./support.ts";

const echoing = (input: StandardSchema<object>) =>
  defineTool({ name: "echo", description: "Echo.", input, run: (args) => args });

test.each<[string, StandardSchema<object>]>([
  ["zod", z.object({ city: z.string(), days: z.number().optional() })],
  ["valibot", toStandardJsonSchema(v.object({ city: v.string(), days: v.optional(v.number()) }))],
  ["ArkType", type({ city: "string", "days?": "number" })],
  ["schemaOf", schemaOf<{ city: string; days?: number }>()],
])("%s: arguments are repaired and checked, and an unknown key is an error", async (_, input) => {
  const echo = echoing(input);
  expect(echo.inputSchema).toMatchObject({ type: "object", required: ["city"], additionalProperties: false });
  expect(await echo.call({ city: "5", days: "5" })).toEqual({ city: "5", days: 5 });
  await expect(echo.call({ city: "Oslo", dayz: 1 })).rejects.toEqual(fault("invalid-arguments", '"days"'));
  await expect(echo.call({})).rejects.toEqual(fault("invalid-arguments", "city"));
});

test("a library's defaults, transforms and async refinements apply once", async () => {
  const echo = echoing(
    z.object({
      cents: z.number().transform((dollars) => dollars * 100),
      code: z.string().regex(/^ab$/i).default("ab"),
      user: z.string().refine(async (user) => user !== "nobody", "no such user"),
    }),
  );
  expect(await echo.call({ cents: 2, user: "u" })).toEqual({ cents: 200, code: "ab", user: "u" });
  expect(await echo.call({ cents: 2, user: "u", code: "AB" })).toMatchObject({ code: "AB" });
  await expect(echo.call({ cents: 2, user: "nobody" })).rejects.toEqual(fault("invalid-arguments", "no such user"));
});

test("a person's fields are checked by the library too", async () => {
  const echo = tool(echoing(z.object({ user: z.string(), pin: z.string().regex(/^\d+$/) })), {
    userInputFields: ["pin"],
  });
  const answering = (pin: string) => echo.call({ user: "u", pin: "0" }, { answer: { input: { pin } } });
  await expect(echo.call({ user: "u" })).rejects.toEqual(fault("needs-answer"));
  await expect(answering("x")).rejects.toEqual(fault("invalid-answer", "pin"));
  expect(await answering("12")).toEqual({ user: "u", pin: "12" });
});

test("an open schema does not let the model fill a person's field", async () => {
  const echo = tool(echoing(z.looseObject({ pin: z.string().optional() })), { userInputFields: ["pin"] });
  for (const args of [{ pin: "0" }, '{"pin":"0"}']) {
    expect(await echo.call(args, { answer: { input: {} } })).toEqual({});
  }
});

test("schemaOf revives values, also under a recursive root", async () => {
  interface Entry {
    at: Date;
    next?: Entry;
  }
  const at = "2030-01-02T00:00:00.000Z";
  expect(await echoing(schemaOf<{ at: Date }>()).call({ at })).toEqual({ at: new Date(at) });
  expect(await echoing(schemaOf<Entry>()).call({ at, next: { at } })).toEqual({
    at: new Date(at),
    next: { at: new Date(at) },
  });
});

test.each<[unknown, string]>([
  [z.string(), "must be one object"],
  [z.object({ at: z.date() }), "has no JSON form"],
  [v.object({}), "toStandardJsonSchema"],
  [{ type: "object" }, "not a Standard Schema"],
])("an input that cannot serve says why: %#", (input, text) => {
  expect(() => echoing(input as never)).toThrow(fault("invalid-schema", text));
});

test("a name, a description and run are required", () => {
  const whole = { name: "a", description: "A.", run() {} };
  for (const key of Object.keys(whole)) {
    expect(() => defineTool({ ...whole, [key]: undefined })).toThrow(fault("invalid-option", `"${key}"`));
  }
});

test("tool.input is a Standard Schema with JSON Schema in both drafts", async () => {
  const { validate, jsonSchema } = echoing(schemaOf<{ pair: [number, string] }>()).input["~standard"];
  expect(await validate({ pair: ["1", "a"] })).toEqual({ value: { pair: [1, "a"] } });
  expect((await validate({ pair: [] })).issues?.length).toBeGreaterThan(0);
  const pair = [{ type: "number" }, { type: "string" }];
  expect(jsonSchema.input({ target: "draft-2020-12" })).toMatchObject({ properties: { pair: { prefixItems: pair } } });
  expect(jsonSchema.input({ target: "draft-07" })).toMatchObject({ properties: { pair: { items: pair } } });
});

test("a library's pattern that would hang is stopped, and the tool goes on working", async () => {
  const echo = echoing(z.object({ words: z.string().regex(/^([a-z]+\s?)+$/i) }));
  await expect(echo.call({ words: `${"A".repeat(60)}!` })).rejects.toEqual(fault("invalid-arguments", "in 2 s"));
  await expect(echo.call({ words: "No!" })).rejects.toEqual(fault("invalid-arguments", "words"));
  expect(await echo.call({ words: "Green tea" })).toEqual({ words: "Green tea" });
});
