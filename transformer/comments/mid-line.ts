/** `comment-parser` sees a tag only at the start of a line, so each known tag in mid-line gets a line of its own. */
import { after, before, type Line } from "./lines.ts";
import { knownTag } from "./tag-names.ts";
import { literalAfter } from "./tag-values.ts";

/** `@name` and what may follow it. An e-mail address or a package's scope does not match. */
export const TAG = /@([a-z][\w-]*(?:\.[a-z]\w*)*)(?=$|[\s({:=]|[.,;](?!\S))/i;

const CODE_OR_TAG = new RegExp(`\`[^\`\\n]*\`|(?<=^|[\\s)}])${TAG.source}`, "gi");

/** Where known tags start in `text`, outside inline code and the literals that other tags hold. */
function tagStarts(text: string): number[] {
  const starts: number[] = [];
  CODE_OR_TAG.lastIndex = 0;
  for (let match = CODE_OR_TAG.exec(text); match; match = CODE_OR_TAG.exec(text)) {
    const tag = match[1] && knownTag(match[1], false);
    if (!tag) continue;
    starts.push(match.index);
    const literal = literalAfter(tag.name, text, CODE_OR_TAG.lastIndex);
    if (literal) CODE_OR_TAG.lastIndex = literal.end;
  }
  return starts;
}

export function breakBeforeTags(lines: readonly Line[]): readonly Line[] {
  if (!lines.some(({ text }) => text.includes("@", 1))) return lines;
  const texts = lines.map((line) => (line.fenced ? "" : line.text));
  const starts = tagStarts(texts.join("\n")).values();
  const broken: Line[] = [];
  let next = starts.next();
  let lineStart = 0;
  for (const [row, line] of lines.entries()) {
    const lineEnd = lineStart + (texts[row] as string).length;
    let rest = line;
    for (; !next.done && next.value < lineEnd; next = starts.next()) {
      const column = next.value - lineStart - (rest.start - line.start);
      if (column === 0) continue;
      broken.push(before(rest, column));
      rest = after(rest, column) as Line;
    }
    broken.push(rest);
    lineStart = lineEnd + 1;
  }
  return broken;
}
