/** Cuts a comment into lines, without its delimiters and gutters. */

export interface Line {
  /** Trimmed. */
  text: string;
  /** The offset of `text` in the comment. */
  start: number;
  /** In columns after the gutter. */
  indent: number;
  /** Set for a code fence and the lines inside it, where nothing is a tag or a section. */
  fenced: boolean;
}

const TAB_WIDTH = 4;
const FENCE = /^(?:@example )?(`{3,}(?=[^`]*$)|~~~(?!~))/;

function widthOf(space: string): number {
  let width = 0;
  for (const character of space) width += character === "\t" ? TAB_WIDTH - (width % TAB_WIDTH) : 1;
  return width;
}

function toLine(raw: string, offset: number): Line {
  const skipped = raw.length - raw.trimStart().length;
  return { text: raw.trim(), start: offset + skipped, indent: widthOf(raw.slice(0, skipped)), fenced: false };
}

/** A fence that is never closed is no fence, so that it cannot hide a `@tool` below it. */
function markFences(lines: Line[]): void {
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

/** The offsets between which a comment's text stands. */
export function bodyOf(comment: string): [start: number, end: number] {
  const closed = comment.endsWith("*/");
  let end = comment.length - (closed ? 2 : 0);
  const start = Math.min(/^\s*\/\*+/.exec(comment)?.[0].length ?? 0, end);
  // In `**/` after a space, the stars are all delimiter. In `\d**/`, one is text.
  let stars = end;
  while (closed && stars > start && comment[stars - 1] === "*") stars--;
  if (/\s/.test(comment.charAt(stars - 1))) end = stars;
  return [start, end];
}

export function linesOf(comment: string): Line[] {
  const [start, end] = bodyOf(comment);
  const lines: Line[] = [];
  let offset = start;
  for (const [index, part] of comment
    .slice(start, end)
    .split(/(\r\n?|[\n\u2028\u2029])/)
    .entries()) {
    if (index % 2 === 0) lines.push(toLine(part, offset));
    offset += part.length;
  }
  const written = lines.slice(1).filter((line) => line.text !== "");
  // Without a gutter, a star opens a bullet or a name such as `*rest`.
  const starred = written.filter((line) => line.text.startsWith("*"));
  const hasGutter = starred.length * 2 > written.length && (starred[0] === written[0] || starred.length > 2);
  let gutter = 0;
  let least = hasGutter ? 1 : Number.POSITIVE_INFINITY;
  for (const line of written) {
    if (hasGutter && line.text.startsWith("*")) {
      gutter = line.indent + 1;
      Object.assign(line, toLine(line.text.slice(1), line.start + 1));
    } else if (hasGutter) line.indent = Math.max(line.indent - gutter, 1);
    if (line.text !== "") least = Math.min(least, line.indent);
  }
  // The opening delimiter hides the first line's indentation.
  (lines[0] as Line).indent = Number.isFinite(least) ? least : 0;
  markFences(lines);
  return lines;
}
