/** Reads the JSDoc tags, which can stand beside every style, and separates them from the prose around them. */
import { type Block, blocksOf, columnOf, type Row, takeNames, takeTagName, takeType, takeValue } from "./blocks.ts";
import type { Item, Tag } from "./items.ts";
import { after, type Line } from "./lines.ts";
import { breakBeforeTags } from "./mid-line.ts";
import { knownTag } from "./tag-names.ts";
import { takesOneWord } from "./tag-values.ts";

const SENTENCE_END = /[.!?。！？][)"'`*]*$/;
/** What stands between a tag's name or value and the prose. The dash of `-1` is not part of it. */
const SEPARATOR = /^(?:[)}.,;](?![\w.]))*\s*(?::|[–—]|--?(?!\S))?/;

/** What the tokenizers have left of a row. */
function proseLeftIn(row: Row, tag: Tag): Line | undefined {
  const column = columnOf(row);
  if (column <= 0) return row.line;
  const separator = SEPARATOR.exec(row.tokens.description)?.[0] ?? "";
  const rest = after(row.line, column + separator.length);
  if (!rest) return undefined;
  // The "kg" of `@maximum 5 kg` says nothing alone, so it stays as "maximum 5 kg".
  const isRemark = tag.role === "schema" && takesOneWord(tag.name) && !/^[\p{Lu}\p{Lo}]/u.test(rest.text);
  if (isRemark) return after(row.line, 1);
  // `@tool Args:` still opens a section.
  if (tag.role === "tool" || tag.role === "modifier") rest.inline = tag.inline;
  return rest;
}

const isMidSentence = (previous: Item | undefined): boolean =>
  previous?.kind === "line" && previous.text !== "" && !previous.fenced && !SENTENCE_END.test(previous.text.slice(-5));

/** After `@tool` or `@public` at the start of a line, a tag counts as the line's first. */
const followsBareTag = (previous: Item | undefined): boolean =>
  previous?.kind === "tag" && !previous.inline && (previous.role === "tool" || previous.role === "modifier");

/** Takes the tag off the front of a block. An unknown `@word` in the middle of a sentence is no tag. */
function takeTag(block: Block, previous: Item | undefined): Tag | undefined {
  const { line } = block[0];
  const written = takeTagName(block);
  const known = knownTag(written, !line.inline);
  if (!known && isMidSentence(previous)) return undefined;

  const { name, role } = known ?? { name: written, role: "metadata" };
  const value = role === "tool" || role === "schema" ? takeValue(block, name) : undefined;
  if (role === "parameter" || role === "returns" || role === "yields") takeType(block);
  return {
    kind: "tag",
    role,
    name: role === "tool" ? written : name,
    text: value?.text ?? "",
    names: role === "parameter" ? takeNames(block) : undefined,
    start: line.start,
    end: value?.end ?? line.start + 1 + written.length,
    indent: line.indent,
    inline: line.inline && !followsBareTag(previous),
  };
}

export function readTags(lines: readonly Line[]): Item[] {
  const [opening, ...blocks] = blocksOf(breakBeforeTags(lines));
  const items: Item[] = opening.map((row) => row.line);
  for (const block of blocks) {
    const tag = takeTag(block, items.at(-1));
    if (tag) items.push(tag);
    for (const row of block) {
      const prose = tag ? proseLeftIn(row, tag) : row.line;
      if (prose) items.push(prose);
    }
  }
  return items;
}
