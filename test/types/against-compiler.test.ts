/** The compiler is the judge: what the decoder accepts must be assignable to the type that the schema was read from. */
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createDecoder } from "../../runtime/decode/index.ts";
import { analyzeSource, createProgram, inFolder } from "../support/analyze.ts";
import { OPERATORS, types, valuesFor } from "./type-algebra.ts";

const seed = Number(process.env.SEED ?? 1);
const texts = fc.sample(types, { seed, numRuns: Number(process.env.RUNS ?? 200) });
const compilerOptions = { types: [], lib: ["es2023"] };

/** JSON is also a type, which only that value has. As an expression it would be widened. */
const claim = (json: string, type: string) => `(value: ${json}): ${type} => value;`;

/** The indexes of the `lines` that the compiler refuses. */
function refusedLines(lines: string[]): number[] {
  return inFolder({ "main.ts": [OPERATORS, ...lines].join("\n") }, (folder) => {
    const program = createProgram([join(folder, "main.ts")], compilerOptions);
    const file = program.getSourceFile(join(folder, "main.ts"));
    return program.getSemanticDiagnostics(file).map(({ start }) => file.getLineAndCharacterOfPosition(start).line - 1);
  });
}

test("a value is accepted only if it is assignable", () => {
  // This also throws unless both compilers give the same bytes.
  const functions = texts.map((text, index) => `/** Go. @tool */ function t${index}(value: ${text}, other?: 1) {}`);
  const { tools, diagnostics } = analyzeSource([OPERATORS, ...functions].join("\n"), { compilerOptions });
  const refusals = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);
  expect(refusals.filter((message) => !/no JSON value|lists of different items|does not allow/.test(message))).toEqual(
    [],
  );
  expect(tools.length).toBeGreaterThan(texts.length * 0.7);

  const claims = tools.flatMap(({ spec }) => {
    const decode = createDecoder(spec, "none");
    const values = fc.sample(valuesFor(spec.schema.properties.value, spec.schema), { seed, numRuns: 8 });
    const accepted = values.filter((value) => decode({ value }).ok).map((value) => JSON.stringify(value));
    return [...new Set(accepted)].map((json) => claim(json, texts[Number(spec.name.slice(1))]));
  });
  expect(claims.length).toBeGreaterThan(texts.length * 2);
  // The last line shows that the judge can refuse.
  const lines = [...claims, claim('{"a":2}', "Rekey<{ a: 1 }>")];
  const refused = [...new Set(refusedLines(lines))].map((index) => lines[index]);
  expect(refused.sort((a, b) => a.length - b.length)).toEqual([lines.at(-1)]);
}, 120_000);
