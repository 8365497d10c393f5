/** The README's first screen shows what the build really makes of its function. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyzeSource, root } from "../support/analyze.ts";

const readme = readFileSync(`${root}/README.md`, "utf8");
const [source, schema, error] = ["ts", "json", "text"].map(
  (kind) => readme.split(`\`\`\`${kind}\n`)[1].split("```")[0],
);

test("the schema", () => expect(analyzeSource(source).tools[0].spec.schema).toEqual(JSON.parse(schema)));

test("the error", () => {
  const edited = source.replace(/.*units: Temperature.*\n/, "");
  const [{ start, code, message }] = analyzeSource(edited, { requireParameterDescriptions: true }).diagnostics;
  const lines = edited.slice(0, start).split("\n");
  const place = `${lines.length},${lines[lines.length - 1].length + 1}`;
  expect(error.trim().replace("\n", " ")).toBe(`src/agent.ts(${place}): error TS${code}: ${message}`);
});
