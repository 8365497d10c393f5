import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createDecoder } from "../../runtime/decode/index.ts";
import { analyzeSource } from "../support/analyze.ts";
import { mutations, PRELUDE, types } from "./generated-types.ts";

const seed = Number(process.env.SEED ?? 1);
const samples = fc.sample(types, { seed, numRuns: 300 });
// This also throws unless both compilers give the same bytes.
const { edits, diagnostics } = analyzeSource(PRELUDE + samples.map(({ text }) => `schemaOf<${text}>();`).join("\n"));
const cases = samples.map((sample, index) => ({ ...sample, shape: JSON.parse(edits[index].json) }));
const ajv = addFormats(new Ajv2020({ strict: true, strictTuples: false }));

test("every generated type has a schema", () => expect(diagnostics).toEqual([]));

test("a value that fits its type is accepted, and so is what the decoder makes of it", () => {
  for (const { text, values, shape } of cases) {
    const [exact, lenient] = [createDecoder(shape, "none"), createDecoder(shape, "all")];
    for (const value of fc.sample(values, { seed, numRuns: 8 })) {
      const told = `${text} given ${JSON.stringify(value)}`;
      const decoded = exact(value);
      expect(decoded, told).toMatchObject({ ok: true });
      expect(lenient(value), told).toEqual(decoded);
      expect(lenient(decoded.value), told).toEqual(decoded);
    }
  }
});

test("with repair off, the decoder agrees with Ajv on values that nearly fit", () => {
  const verdicts = { true: 0, false: 0 };
  for (const { text, values, shape } of cases) {
    const [decode, validate] = [createDecoder(shape, "none"), ajv.compile(shape.schema)];
    for (const value of fc.sample(values.chain(mutations), { seed, numRuns: 30 })) {
      const { ok } = decode(value);
      expect(ok, `${text} given ${JSON.stringify(value)}`).toBe(validate(value));
      verdicts[`${ok}`]++;
    }
  }
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(1000);
});
