import fc from "fast-check";
import { expect, test } from "vitest";
import { DOC_FORMATS } from "../../runtime/spec/options.ts";
import { parseDocComment, SCHEMA_TAGS } from "../../transformer/comments/index.ts";

const FRAGMENTS = [
  ...["\n", "\n * ", "\r\n *   ", " ", "\t", "*", "a", "Ab", "é", "😀", ".", ",", ":", " - ", "=", "\\", "#", "|"],
  ...["(", ")", "{", "}", "[", "]", '"', "'", "`", "```", "~~~", "{@link ", "@", "@x ", ":class:`", "\n---\n"],
  ...["@tool", "@param ", "@returns ", "@see ", "Args:", "Returns:", "Parameters", ":param ", ":return:", "a: b"],
  ...SCHEMA_TAGS.map((name) => ` @${name} `),
];

const comments = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" })
  .map((it) => `/**${it.join("")}*/`);

test("any comment is read, and each span covers what it names", () => {
  fc.assert(
    fc.property(comments, fc.constantFrom(...DOC_FORMATS), (comment, format) => {
      const { tags, parameters } = parseDocComment(comment, format);
      for (const { name, start, end } of parameters) expect(comment.slice(start, end)).toBe(name);
      for (const { name, start, end } of [...tags, ...parameters.flatMap((it) => it.tags)]) {
        expect(comment.slice(start, end).slice(0, name.length + 1)).toBe(`@${name}`);
        expect(end).toBeLessThanOrEqual(comment.length);
      }
    }),
    { seed: 3, numRuns: 3000 },
  );
});

// At this length, work that grew with its square would run into the test's time limit.
test.each([
  ["", " "],
  ["", "\n"],
  ["", "*"],
  ["", "{@link "],
  ["", "@param { "],
  ["", "@default [ "],
  ["", "@tool "],
  ["", "```a\n~~~\n"],
  ["", "\r"],
  ["", " **"],
  ["", "a\n@x "],
  ["@param {", " 'a"],
  ["@param [a=", "="],
  ["@minimum ", "."],
  ["Args:\n", " a (\n"],
  ["@param ", "a,"],
  ["@pattern ", "` "],
  [":param ", "( "],
  ["Args:\n", " a: b\n"],
  ["Args:\n ", "a."],
  ["Returns:\n ", "a["],
])("%j and 200,000 characters of %j are read to the end", (head, unit) => {
  const comment = `/**\n${head}${unit.repeat(200_000 / unit.length)}\n@param last Found.\n*/`;
  expect(parseDocComment(comment, "auto").parameters.at(-1)).toMatchObject({ name: "last", text: "Found." });
});
