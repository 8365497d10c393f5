/** The text of a section about the result, without the types that google and numpy put in it. */
import { isSentence } from "./entries.ts";
import { isBlank, isWholeLine } from "./items.ts";
import type { Line } from "./lines.ts";
import { proseOf } from "./prose.ts";
import type { Section } from "./section-starts.ts";

const LEADING_TYPE = /^[\w.]+(?:[[<][^:]*[\]>]|\[\])?: +/;

/** A bullet, a directive, or the colon that leads into a list. */
const BLOCK_MARKUP = /^(?:[-*+•]|\.\.) |:$/;
const NAMED_RESULT = /^[\w, ]+ : /;

/** Numpy gives each result a line with `name : type` or a type, and indents its text below that. */
function numpyResults(lines: readonly Line[], margin: number): string {
  const isHead = (line: Line, index: number): boolean => {
    if (!isWholeLine(line) || line.indent > margin) return false;
    const next = lines[index + (isBlank(lines[index + 1]) ? 2 : 1)];
    if (!next || !isWholeLine(next) || next.indent <= margin) return false;
    return NAMED_RESULT.test(line.text) || !(isSentence(line.text) || BLOCK_MARKUP.test(line.text));
  };
  if (lines.filter(isHead).length === 1) return proseOf(lines.filter((line, index) => !isHead(line, index)));
  // Several results are told apart by their names.
  const nameOf = (head: Line): Line => ({ ...head, text: `${head.text.split(":", 1)[0]?.trim()}:` });
  return proseOf(lines.map((line, index) => (isHead(line, index) ? nameOf(line) : line)));
}

export function returnsOf({ style, indent, bodyIndent, body }: Section): string {
  const lines = body.filter((item) => item.kind === "line");
  if (style === "numpy") return numpyResults(lines, bodyIndent ?? indent);
  const text = proseOf(lines);
  if (style === "jsdoc" || style === "sphinx") return text;
  // Several lines such as `low: Least.` name results, and one alone gives a type.
  const typed = lines.filter((line) => LEADING_TYPE.test(line.text));
  return typed.length === 1 ? text.replace(LEADING_TYPE, "") : text;
}
