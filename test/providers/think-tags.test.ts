import fc from "fast-check";
import { expect, test } from "vitest";
import { ThinkTags } from "../../runtime/providers/ai-sdk/think-tags.ts";

test.each([
  ["\n<think>a < b </thin</think>\n\nYes <think>", "a < b </thin", "Yes <think>"],
  ["<think></think>Yes", "", "Yes"],
  ["<think>Never closed </", "Never closed </", ""],
  [" Use <think>x</think> tags", "", " Use <think>x</think> tags"],
  ["<thin", "", "<thin"],
])("%j is sorted the same wherever its pieces end", (whole, thinking, text) => {
  const property = fc.property(fc.array(fc.nat(whole.length)), (places) => {
    const cuts = [0, ...places.toSorted((a, b) => a - b), whole.length];
    const tags = new ThinkTags();
    const pieces = [...cuts.slice(1).flatMap((end, index) => tags.add(whole.slice(cuts[index], end))), ...tags.end()];
    const sorted = { thinking: "", text: "" };
    for (const [type, piece] of pieces) sorted[type] += piece;
    expect(sorted).toEqual({ thinking, text });
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
