/** Every error of the runtime comes from one catalogue, and so does its reference page. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CODES } from "../../runtime/errors/codes.ts";
import { root } from "../support/packed.ts";

const INTRODUCTION = `# Runtime errors

<!-- Generated from runtime/errors/codes.ts by \`npx vitest run -u test/package/errors.test.ts\`. -->

toolwright throws a \`ToolwrightError\`, whose \`code\` is one of these and has the type \`ErrorCode\`. Once a run has begun,
the error is a \`RunError\`, and \`error.run\` has all that the run did. A code never changes its meaning.
`;

const sources = readdirSync(`${root}/runtime`, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts") && !file.endsWith("codes.ts"))
  .map((file) => ({ file, text: readFileSync(`${root}/runtime/${file}`, "utf8") }));

test("the reference page is what the catalogue says", async () => {
  const sections = Object.entries(CODES).map(([title, codes]) => {
    const rows = Object.entries(codes).map(([code, [cause, fix]]) => `| \`${code}\` | ${cause} | ${fix} |\n`);
    return `\n## ${title}\n\n| Code | Cause | Fix |\n| --- | --- | --- |\n${rows.join("")}`;
  });
  await expect(INTRODUCTION + sections.join("")).toMatchFileSnapshot(`${root}/docs/runtime-errors.md`);
});

test("errors are made only in the catalogue", () => {
  const makers = sources.filter(({ text }) => /new ToolwrightError\(|import \{[^}]*\bfault\b/.test(text));
  expect(makers.length).toBeGreaterThan(3);
  expect(makers.map(({ file }) => file).filter((file) => !file.startsWith("errors"))).toEqual([]);
});

test("each code is in use", () => {
  const codes = Object.values(CODES).flatMap(Object.keys);
  expect(codes.filter((code) => !sources.some(({ text }) => text.includes(`"${code}"`)))).toEqual([]);
});
