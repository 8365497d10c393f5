import fc from "fast-check";
import { expect, test } from "vitest";
import { commentOf, said } from "./comment.ts";

// Each KEPT becomes a word of its own that must be read, and each GONE one that the manual lists as left out.
const KEPT_PARTS = [
  "KEPT KEPT.",
  "KEPT, KEPT\nKEPT",
  "KEPT to\n@KEPT KEPT.",
  "- KEPT\n  KEPT\n- KEPT",
  "KEPT:\n```\n@see KEPT\n```",
  "KEPT {@link KEPT} :class:`KEPT`",
  "KEPT. @maximum 5 KEPT @integer KEPT",
  "@tool({ strict: true }) KEPT.",
  "@internal KEPT",
  "@deprecated KEPT\nKEPT",
];

const KEPT_SECTIONS = [
  ...["Warning", "Caution", "Note"].flatMap((title) => [
    `${title}: KEPT.`,
    `${title}:\n  KEPT\n\n  KEPT.`,
    `**${title}:** KEPT`,
    `## ${title}\nKEPT`,
    `${title}\n-------\nKEPT`,
    `@${title.toLowerCase()} KEPT`,
    `:${title.toLowerCase()}: KEPT`,
    `.. ${title.toLowerCase()}::\n\n   KEPT`,
  ]),
  "@remarks\nKEPT",
  "@param {string} [KEPT=1] - KEPT\nKEPT.",
  "@returns {string} KEPT.",
  "Args:\n  KEPT (int): KEPT\n    KEPT.\n  KEPT ({a:\n    1}): KEPT.\nKEPT KEPT.",
  "Returns:\n  int: KEPT.\nKEPT KEPT.",
  "Parameters\n----------\nKEPT : int\n    KEPT.\nKEPT : KEPT KEPT",
  "Returns\n-------\nint\n    KEPT.",
  ":param int KEPT: KEPT\n    KEPT.\n:ret: KEPT.",
  ":returns: KEPT.",
];

/** Prose can follow these after a blank line. */
const LEFT_OUT = ["@see GONE\nGONE", "@custom GONE", "Raises:\n  GONE: GONE.", ":raises GONE: GONE.", ":rtype: GONE"];

/** These run to the next heading or tag. */
const LEFT_OUT_SECTIONS = ["@throws GONE\n\nGONE", "@example\nGONE();\nGONE();", "Examples\n--------\nGONE\n\nGONE"];

const section = fc.constantFrom(...KEPT_SECTIONS);
const paragraphs = fc.oneof(
  fc.constantFrom(...KEPT_PARTS, ...LEFT_OUT),
  section,
  fc.tuple(fc.constantFrom(...LEFT_OUT_SECTIONS), section).map((pair) => pair.join("\n\n")),
);

test("every word is read, except in the parts that the manual lists as left out", () => {
  fc.assert(
    fc.property(fc.array(paragraphs, { minLength: 1, maxLength: 6 }), (parts) => {
      let count = 0;
      const body = parts.join("\n\n").replace(/KEPT|GONE/g, (kind) => `${kind.toLowerCase()}${count++}x`);
      const wordsIn = (text) => new Set(text.match(/(kept|gone)\d+x/g));
      const kept = [...wordsIn(body)].filter((word) => word.startsWith("kept"));
      expect(wordsIn(JSON.stringify(said(commentOf(body))))).toEqual(new Set(kept));
    }),
    { seed: 12, numRuns: 3000 },
  );
});
