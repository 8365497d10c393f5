import fc from "fast-check";
import { expect, test } from "vitest";
import { toolCallFrom } from "../../runtime/model/tool-call.ts";

const callWith = (value: string, wasParsed = false) => toolCallFrom("1", "pay", `{"a":[{"b":${value}}]}`, wasParsed);

test.each(["1234567890123456789", "-9007199254740993", "1e999", "-1E+999", "1e-999", "0.1234567890123456789012345"])(
  "%s is refused by name, and none of the input is kept",
  (number) => {
    const { input, fault } = callWith(number);
    expect([input, fault]).toEqual([{}, expect.stringContaining(number)]);
  },
);

test.each([
  ..."0.1 1.50 1e3 -0 0e999 9007199254740991 0.30000000000000004 1.000000000000000000000 5e-324 1e21".split(" "),
  "100000000000000000000000",
  '"1234567890123456789"',
  '"\\" 1e999 \\\\"',
  '{"1e999":true}',
])("%s passes", (value) => {
  expect(callWith(value)).toEqual({
    type: "tool-call",
    id: "1",
    tool: "pay",
    input: { a: [{ b: JSON.parse(value) }] },
  });
});

test("every double passes in its shortest form, and none with digits added far to its right", () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    expect(callWith(String(value)).fault).toBeUndefined();
    expect(callWith((value || 1).toExponential(20).replace("e", "1e")).fault).toBeDefined();
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a large whole number that has been through a parser is not trusted", () => {
  expect([callWith("1234567890123456800").fault, callWith("1234567890123456800", true).fault]).toEqual([
    undefined,
    expect.any(String),
  ]);
});

test("a number of a million digits gets a short message", () => {
  expect(callWith(`1${"0".repeat(1e6)}1`).fault?.length).toBeLessThan(300);
});
