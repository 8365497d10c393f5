/** Cuts a comment into lines. `comment-parser` takes off the delimiters and gutters, and its tokens give the offsets. */
import sourceParser from "comment-parser/parser/source-parser";
import type { Line as SourceLine } from "comment-parser/primitives";

/** A line of text, or the part of one before or after a tag. */
export interface Line {
  kind: "line";
  /** Trimmed. */
  text: string;
  /** The offset of `text` in the comment. */
  start: number;
  /** In columns after the gutter. */
  indent: number;
  /** Something stands before it in its line, so it cannot open a section or an entry. */
  inline: boolean;
  /** A code fence or a line inside one, where nothing is a tag or a section. */
  fenced: boolean;
}

const TAB_WIDTH = 4;
const LINE_BREAK = /\r(?!\n)|[\n\u2028\u2029]/;
/** The stars that make a delimiter longer than usual. A star that touches text, as in a pattern, is not one. */
const EXTRA_OPENING_STARS = /^(\s*\/\*\*)(\*+)(?!\/)/;
const EXTRA_CLOSING_STARS = /\s\*+\*\/$/;
const FENCE = /^(?:@example )?(`{3,}(?=[^`]*$)|~~~(?!~))/;

/** What stands before `column` in a line. */
export function before({ text, start, indent, inline, fenced }: Line, column: number): Line {
  return { kind: "line", text: text.slice(0, column).trimEnd(), start, indent, inline, fenced };
}

/** What follows `column` in a line, if anything. */
export function after(line: Line, column: number): Line | undefined {
  const text = line.text.slice(column).trimStart();
  if (text === "") return undefined;
  return {
    kind: "line",
    text,
    start: endOf(line) - text.length,
    indent: line.indent,
    inline: true,
    fenced: line.fenced,
  };
}

export const endOf = (line: Line): number => line.start + line.text.length;

function widthOf(space: string): number {
  if (!space.includes("\t")) return space.length;
  let width = 0;
  for (const character of space) width += character === "\t" ? TAB_WIDTH - (width % TAB_WIDTH) : 1;
  return width;
}

function tokenize(comment: string): SourceLine[] {
  const parseLine = sourceParser();
  const regular = comment
    .replace(EXTRA_OPENING_STARS, (_, opening: string, stars: string) => opening + " ".repeat(stars.length))
    .replace(EXTRA_CLOSING_STARS, " */");
  for (const line of regular.split(LINE_BREAK)) {
    const block = parseLine(line);
    if (block) return block;
  }
  return [];
}

/** Whether the stars that open lines are a gutter. Otherwise they are bullets, or part of a name such as `*rest`. */
function hasGutter(source: readonly SourceLine[]): boolean {
  const written = source.slice(1).filter(({ tokens }) => tokens.delimiter || tokens.description);
  const starred = written.filter(({ tokens }) => tokens.delimiter);
  return starred.length * 2 > written.length && (starred[0] === written[0] || starred.length > 2);
}

/** A fence that is never closed is no fence, so that it cannot hide a `@tool` below it. */
function markFences(lines: readonly Line[]): void {
  let fence: string | undefined;
  let from = 0;
  for (const [index, { text }] of lines.entries()) {
    if (fence === undefined) {
      fence = FENCE.exec(text)?.[1];
      from = text.startsWith("@") ? index + 1 : index;
    } else if (text.startsWith(fence)) {
      for (const line of lines.slice(from, index + 1)) line.fenced = true;
      fence = undefined;
    }
  }
}

export function linesOf(comment: string): Line[] {
  const source = tokenize(comment);
  const isGuttered = hasGutter(source);
  const lines: Line[] = [];
  let offset = 0;
  let gutterWidth = 0;
  let margin = isGuttered ? 1 : Number.POSITIVE_INFINITY;
  for (const { number, tokens, source: whole } of source) {
    const marker = tokens.delimiter + tokens.postDelimiter;
    let text = tokens.description;
    let start = offset + tokens.start.length;
    let indent = widthOf(tokens.start);
    if (number === 0 || (isGuttered && marker)) {
      if (number > 0) gutterWidth = indent + 1;
      start += marker.length;
      indent = widthOf(tokens.postDelimiter);
    } else {
      text = marker + text;
      if (isGuttered) indent = Math.max(indent - gutterWidth, 1);
    }
    if (number > 0 && text !== "") margin = Math.min(margin, indent);
    lines.push({ kind: "line", text: text.trimEnd(), start, indent, inline: false, fenced: false });
    offset += whole.length + 1;
  }
  // The opening delimiter hides the first line's indentation.
  if (lines[0]) lines[0].indent = Number.isFinite(margin) ? margin : 0;
  if (/```|~~~/.test(comment)) markFences(lines);
  return lines;
}
