import { expect, test } from "vitest";
import { DOC_FAULTS } from "../../transformer/diagnostics/doc-faults.ts";
import { SETUP_FAULTS } from "../../transformer/diagnostics/setup-faults.ts";
import { TOOL_FAULTS } from "../../transformer/diagnostics/tool-faults.ts";
import { TYPE_FAULTS } from "../../transformer/diagnostics/type-faults.ts";
import { root } from "../support/analyze.ts";

const INTRODUCTION = `# Build errors

<!-- Generated from transformer/diagnostics by \`npx vitest run -u test/analysis/reference.test.ts\`. -->

Every build route reports the same faults, all in one pass, each with its code, its place and the fix. A code never
changes its meaning. Words in italics stand for your own names.
`;

const cell = (text) =>
  text
    .replaceAll("{suggestion}", "")
    .replace(/[*|<[_\\]/g, "\\$&")
    .replace(/\{(\w+)\}/g, "*$1*");

function section([title, faults]) {
  const rows = Object.values(faults).map(
    ({ code, cause, fix, warning }) => `| ${code}${warning ? " (warning)" : ""} | ${cell(cause)} | ${cell(fix)} |\n`,
  );
  return `\n## ${title}\n\n| Code | Cause | Fix |\n|---|---|---|\n${rows.join("")}`;
}

test("the reference page is what the catalogue says", async () => {
  const sections = { "Doc comments": DOC_FAULTS, Types: TYPE_FAULTS, Tools: TOOL_FAULTS, "Set-up": SETUP_FAULTS };
  await expect(INTRODUCTION + Object.entries(sections).map(section).join("")).toMatchFileSnapshot(
    `${root}/docs/errors.md`,
  );
});
