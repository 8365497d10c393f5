/** What no single fixture file shows: other files, compiler options, and text as people save it. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../../transformer/diagnostics/catalogue.ts";
import { analyzePaths, analyzeSource, inFolder, root } from "../support/analyze.ts";

describe("a file as people save it", () => {
  const clean = `// Tromsø 📦\n${readFileSync(`${root}/fixtures/specs/doc-styles/input.ts`, "utf8")}
/** 泡茶 🍵, ask tea@example.com. @tool({ requireParameterDescriptions: true }) */ export function last(bare: 1) {}`;
  const variants = {
    clean,
    crlf: clean.replaceAll("\n", "\r\n"),
    bom: `\uFEFF${clean}`,
    tabs: clean.replace(/^ \* {3,}/gm, " *\t").replace(/^ {2}/gm, "\t"),
    "no-gutter": clean.replace(/^ \*(?!\/)/gm, "  "),
    "trailing-spaces": clean.replaceAll("\n", "  \n"),
    headings: clean.replace("Args:", "ARGUMENTS:"),
  };

  test.each([6, 7])("gives the same specs, and faults at the right place, on TypeScript %i", (version) => {
    const files = Object.fromEntries(Object.entries(variants).map(([name, text]) => [`${name}.ts`, text]));
    const results = inFolder(files, (folder) =>
      analyzePaths(
        version,
        Object.keys(files).map((name) => `${folder}/${name}`),
      ),
    );
    const specsOf = ({ tools }) => tools.map(({ spec }) => ({ ...spec, origin: "", source: "" }));
    const [expected] = [...results.values()].map(specsOf);
    expect(expected).toHaveLength(6);
    for (const [path, result] of results) {
      const text = files[basename(path)].replace("\uFEFF", "");
      expect(specsOf(result), path).toEqual(expected);
      expect(
        result.diagnostics.map(({ start, end }) => text.slice(start, end)),
        path,
      ).toEqual(["bare"]);
    }
  });
});

test("a fenced block that holds @tool or Args: is only text", () => {
  const fence = "```\n@tool\nArgs:\n  x: No.\n```";
  const result = analyzeSource(
    `/** Plain.\n${fence}\n*/ function plain() {}\n/** Go.\n${fence}\n@tool */ function go() {}`,
  );
  expect(result.diagnostics).toEqual([]);
  expect(result.tools.map(({ spec }) => [spec.name, spec.description])).toEqual([["go", `Go.\n${fence}`]]);
});

test("a result depends on re-exporting files and on global types, and on no other file", () => {
  const { dependencies } = analyzeSource({
    "main.ts": `/// <reference path="./global.d.ts" />
/// <reference path="./unrelated.ts" />
import type { Speed } from "./index";
/** Go. @tool */ export function go(speed: Speed, wing: Wing) {}`,
    "index.ts": 'export * from "./speed";',
    "speed.ts": 'export type Speed = "slow";',
    "global.d.ts": 'type Wing = "north";',
    "unrelated.ts": "export {};",
  });
  expect(dependencies.map((path) => basename(path)).sort()).toEqual(["global.d.ts", "index.ts", "speed.ts"]);
});

test("text that is being typed never crashes the analysis", () => {
  const whole = ["kits", "parameters", "objects"].map((name) =>
    readFileSync(`${root}/fixtures/specs/${name}/input.ts`, "utf8"),
  );
  const drafts = whole.flatMap((text) =>
    Array.from({ length: Math.floor(text.length / 53) }, (_, step) => [
      text.slice(0, step * 53),
      text.slice(0, step * 53) + text.slice(step * 53 + 9),
    ]).flat(),
  );
  const files = Object.fromEntries(drafts.map((text, index) => [`draft${index}.ts`, `export {};${text}`]));
  inFolder(files, (folder) => {
    for (const version of [6, 7]) {
      const results = [
        ...analyzePaths(
          version,
          Object.keys(files).map((name) => `${folder}/${name}`),
        ).values(),
      ];
      const crashes = results.flatMap(({ diagnostics }) =>
        diagnostics.filter(({ code }) => code === CATALOGUE.internal.code),
      );
      expect(crashes).toEqual([]);
      expect(results.filter(({ edits }) => edits.length > 0).length).toBeGreaterThan(80);
    }
  });
});

test("a value from a package with no types is an error, unless that package uses toolwright", () => {
  const { diagnostics } = analyzeSource({
    "node_modules/plain/package.json": '{ "name": "plain" }',
    "node_modules/@some/tools/package.json": '{ "name": "@some/tools", "peerDependencies": { "toolwright": "*" } }',
    "main.ts": `import { tool, toolsOf } from "toolwright";
import * as plain from "plain";
import { search } from "@some/tools/search";
const required = require("plain");
toolsOf([plain.shout, required.whisper, search]);
tool(search, { name: "find" });
export const listAll = (plain: any) => toolsOf([plain]);`,
  });
  expect(diagnostics.map(({ message }) => /"(.*?)"/.exec(message)?.[1])).toEqual(["plain.shout", "required.whisper"]);
});
