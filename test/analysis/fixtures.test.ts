/** Each folder of fixtures/specs and fixtures/errors is a case. `vitest -u` rewrites what they expect. */
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../../transformer/diagnostics/catalogue.ts";
import { SETUP_FAULTS } from "../../transformer/diagnostics/setup-faults.ts";
import { analyzePaths, root } from "../support/analyze.ts";

const casesIn = (kind) =>
  readdirSync(`${root}/fixtures/${kind}`, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({ name, folder: `${root}/fixtures/${kind}/${name}` }));

const [specs, errors] = [casesIn("specs"), casesIn("errors")];
const inputs = [...specs, ...errors].map(({ folder }) => `${folder}/input.ts`);
const [js, native] = [analyzePaths(6, inputs), analyzePaths(7, inputs)];

function resultOf(folder) {
  const [first, second] = [js, native].map((results) => results.get(`${folder}/input.ts`));
  for (const part of ["diagnostics", "edits", "tools"]) {
    expect(JSON.stringify(second[part], null, 1)).toBe(JSON.stringify(first[part], null, 1));
  }
  return first;
}

function show({ fileName, start, end, code, severity, message }) {
  const text = readFileSync(fileName, "utf8");
  const line = text.slice(0, start).split("\n").length;
  return `${basename(fileName)}:${line} [${text.slice(start, end)}]\n  ${severity} ${code}: ${message}\n`;
}

/** One property a line, so that a change reads well in a diff. */
function layOut(spec) {
  const { properties = {}, ...schema } = spec.schema;
  const lines = Object.entries(properties).map(([name, each]) => `  ${name}: ${JSON.stringify(each)}\n`);
  return `${JSON.stringify({ ...spec, schema, source: undefined })}\n${lines.join("")}`;
}

describe("specs", () => {
  test.each(specs)("$name", async ({ folder }) => {
    const { diagnostics, tools, edits } = resultOf(folder);
    expect(diagnostics.map(show)).toEqual([]);
    const types = edits.filter(({ kind }) => kind === "argument").map(({ json }) => JSON.parse(json));
    const all = [...tools.map(({ spec }) => spec), ...types];
    // Ajv's rule on tuples refuses optional and rest elements, which the standard allows.
    const ajv = addFormats(new Ajv2020({ strict: true, strictTuples: false }));
    for (const { schema } of all) ajv.compile(schema);
    await expect(all.map(layOut).join("\n")).toMatchFileSnapshot(`${folder}/expected.txt`);
  });
});

describe("errors", () => {
  test.each(errors)("$name", async ({ name, folder }) => {
    const { diagnostics } = resultOf(folder);
    expect(diagnostics.map(({ code }) => code)).toContain(CATALOGUE[name].code);
    await expect(diagnostics.map(show).join("")).toMatchFileSnapshot(`${folder}/expected.txt`);
  });

  test("every fault that source code can cause has a folder", () => {
    const expected = Object.keys(CATALOGUE).filter((name) => !(name in SETUP_FAULTS) && !/^(internal)$/.test(name));
    expect(errors.map(({ name }) => name).sort()).toEqual(expected.sort());
  });

  test("no two faults share a code", () => {
    const codes = Object.values(CATALOGUE).map(({ code }) => code);
    expect(new Set(codes).size).toBe(codes.length);
  });
});
