/** Our tokenizer for `comment-parser`: the options of `@tool`, and the value of a schema tag. */
import type { Spec } from "comment-parser/primitives";
import { OPTIONS, PAUSE_OPTIONS } from "../../runtime/spec/options.ts";
import { scanBrackets, skip } from "./brackets.ts";
import type { DocSpan } from "./doc-comment.ts";

const spellings = (names: readonly string[]): string => names.join("|").replace(/[A-Z]/g, "[_-]?$&");

/** Options without brackets count as the tag's value, so that they fail to parse. As prose, they would lose a pause. */
const BARE_OPTIONS = new RegExp(
  `(?:${spellings(Object.keys(OPTIONS))})[^\\S\\n]*(?:[:=,].*|$)|.*(?:${spellings(PAUSE_OPTIONS)}).*`,
  "imy",
);
const REST_OF_LINE = /.*/y;
/** Without a bracket or punctuation after it. */
const WORD = /[^\s@]*?(?=[)}]?[.,;]?(?:[\s@]|$))/y;
const EQUALS = /[^\S\n]*(?:[:=][^\S\n]*)?/y;

interface ValueSyntax {
  /** What may stand between the tag's name and its value. */
  gap: RegExp;
  /** Matches after the gap, up to the bracket or quote of a literal, which can span lines. */
  literal?: RegExp;
  /** Any other value. */
  plain: RegExp;
}

const FLAG: ValueSyntax = { gap: EQUALS, plain: /(?:true|false)\b/y };
const ONE_WORD: ValueSyntax = { gap: /[^\S\n]*(?:[:=][^\S\n]*)?[({]?/y, plain: WORD };

const SYNTAX = new Map<string, ValueSyntax>([
  [
    "tool",
    {
      gap: /[^\S\n]*(?:[:=.,;–—-][^\S\n]*)?/y,
      literal: /(?=\(|\{(?!@))|\n+(?=(?:\( *)?\{(?!@)|\($)/my,
      plain: BARE_OPTIONS,
    },
  ],
  ["default", { gap: EQUALS, literal: /(?=["'`[{])|\n+(?=[[{])/y, plain: REST_OF_LINE }],
  ["example", { gap: EQUALS, literal: /(?=["'`[{])(?!```)/y, plain: REST_OF_LINE }],
  ["pattern", { gap: /(?::(?=\s))?[^\S\n]*/y, plain: REST_OF_LINE }],
  ["integer", FLAG],
  ["uniqueItems", FLAG],
]);

const syntaxOf = (name: string): ValueSyntax => SYNTAX.get(name.slice(name.lastIndexOf(".") + 1)) ?? ONE_WORD;

/** Whether the value is one word, such as a bound, so that a unit or a remark can follow it. */
export const takesOneWord = (name: string): boolean => syntaxOf(name) === ONE_WORD;

/** The value in brackets or quotes of the tag whose name ends at `from`, if it has one. */
export function literalAfter(name: string, text: string, from: number): DocSpan | undefined {
  const { gap, literal } = syntaxOf(name);
  const start = literal && skip(literal, text, skip(gap, text, from) ?? from);
  return start === undefined ? undefined : { start, end: scanBrackets(text, start).end };
}

function plainValue(name: string, text: string): DocSpan {
  const { gap, plain } = syntaxOf(name);
  const start = skip(gap, text, 0) ?? 0;
  return { start, end: skip(plain, text, start) ?? start };
}

/** Moves the value into `spec.type` and the `type` token of each line that it covers. What is left of them is prose. */
export function tokenizeValue(spec: Spec): Spec {
  const text = spec.source.map(({ tokens }) => tokens.description).join("\n");
  const { start, end } = literalAfter(spec.tag, text, 0) ?? plainValue(spec.tag, text);
  spec.type = text.slice(start, end).trimEnd();
  let remaining = start + spec.type.length;
  for (const { tokens } of spec.source) {
    if (remaining <= 0) break;
    tokens.type = tokens.description.slice(0, remaining);
    tokens.description = tokens.description.slice(remaining);
    remaining -= tokens.type.length + 1;
  }
  return spec;
}
