/**
 * Reads the JSDoc tags, which can stand beside every style. `comment-parser` groups the lines by tag, and its
 * tokenizers take the tag, the type and the name off the front. What they leave of a line is prose.
 */
import blockParser from "comment-parser/parser/block-parser";
import nameTokenizer from "comment-parser/parser/tokenizers/name";
import tagTokenizer from "comment-parser/parser/tokenizers/tag";
import typeTokenizer from "comment-parser/parser/tokenizers/type";
import type { Line as SourceLine, Spec } from "comment-parser/primitives";
import { seedSpec, seedTokens } from "comment-parser/util";
import { skip } from "./brackets.ts";
import type { DocTag } from "./doc-comment.ts";
import { after, endOf, type Line } from "./lines.ts";
import { breakBeforeTags, TAG } from "./mid-line.ts";
import { type DocName, nameAt, namesAt } from "./names.ts";
import { knownTag, type TagRole } from "./tag-names.ts";
import { takesOneWord, tokenizeValue } from "./tag-values.ts";

export interface Tag extends DocTag, Pick<Line, "indent" | "inline"> {
  kind: "tag";
  role: TagRole;
  /** What a `@param` describes. */
  names?: DocName[];
}

/** A comment is a list of these. */
export type Item = Line | Tag;

/** A line with the tokens that `comment-parser` works on. */
interface Row extends SourceLine {
  line: Line;
}

/** A tag's line and those after it, up to the next tag. */
type Block = [Row, ...Row[]];

// Fences are marked already, also those of tildes and those that never close, which the library would misread.
const groupByTag = blockParser({ fence: () => false });
const tokenizeTag = tagTokenizer();
const tokenizeType = typeTokenizer();
const tokenizeName = nameTokenizer();

const LEADING_TAG = new RegExp(`^${TAG.source}`, "i");
const QUOTED = /(?<!\w)(?:"[^"]*"|'[^']*')/g;
const SENTENCE_END = /[.!?。！？][)"'`*]*$/;
const NAME_LIST = /[\w$]+,/y;
const TYPE_AFTER_NAME = /\s*\{[^@{}]*\}(?=\s+\S)/y;
/** What stands between a tag's name or value and the prose. The dash of `-1` is not part of it. */
const SEPARATOR = /^(?:[)}.,;](?![\w.]))*\s*(?::|[–—]|--?(?!\S))?/;

/** The library takes `@name` and a space for a tag, so `@tool({` gets a space, and any other `@` gets one before it. */
function toRow(line: Line, number: number): Row {
  const tag = line.fenced ? undefined : LEADING_TAG.exec(line.text)?.[0];
  let description = line.text;
  if (tag) description = `${tag} ${line.text.slice(tag.length)}`;
  else if (line.text.startsWith("@")) description = ` ${line.text}`;
  return { line, number, source: line.text, tokens: seedTokens({ description }) };
}

/** Where the part of a row starts that no tokenizer has taken. */
const columnOf = ({ line, tokens }: Row): number => line.text.length - tokens.description.length;

function takeType(spec: Spec): void {
  const first = spec.source.find(({ tokens }) => tokens.description !== "");
  if (!first || !/^\{(?!@)/.test(first.tokens.description)) return;
  // The library counts every brace, also one in a string.
  for (const { tokens } of spec.source) {
    tokens.description = tokens.description.replace(QUOTED, (quoted) => quoted.replace(/[{}]/g, "_"));
  }
  tokenizeType(spec);
}

/** The library finds the end of `[name=default]`. Lists, markup and `name:text` are read as in the other styles. */
function takeNames(block: Block): DocName[] | undefined {
  const row = block.find(({ tokens }) => tokens.description !== "");
  if (!row || row.line.fenced) return undefined;
  const { line, tokens } = row;
  const column = Math.max(columnOf(row), 0);
  const found = skip(NAME_LIST, line.text, column) ? namesAt(line, column) : nameAt(line, column);
  if (!found) return undefined;
  const hasDefault = line.text.includes("=") && tokenizeName(seedSpec({ source: [row] })).default !== undefined;
  const end = hasDefault ? columnOf(row) : found.end;
  tokens.description = line.text.slice(skip(TYPE_AFTER_NAME, line.text, end) ?? end);
  return found.names;
}

function takeValue(spec: Spec, block: Block, tag: Tag): void {
  tag.text = tokenizeValue(spec).type.replaceAll("*\\/", "*/");
  const last = block.findLast(({ tokens }) => tokens.type !== "");
  if (last && tag.text !== "") tag.end = endOf(last.line) - last.tokens.description.length;
}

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

/** Takes the tag off the front of a block. An unknown `@word` in the middle of a sentence is no tag. */
function takeTag(block: Block, previous: Item | undefined): Tag | undefined {
  const { line, tokens } = block[0];
  const spec = tokenizeTag(seedSpec({ source: block }));
  const written = spec.tag;
  const known = knownTag(written, !line.inline);
  if (!known && isMidSentence(previous)) return undefined;

  const { name, role } = known ?? { name: written, role: "metadata" };
  const tag: Tag = {
    kind: "tag",
    role,
    name: role === "tool" ? written : name,
    text: "",
    start: line.start,
    end: line.start + tokens.tag.length,
    names: undefined,
    indent: line.indent,
    inline: line.inline && !followsBareTag(previous),
  };
  spec.tag = name;
  if (role === "tool" || role === "schema") takeValue(spec, block, tag);
  if (role === "parameter" || role === "returns" || role === "yields") {
    tokens.description = tokens.description.replace(/^:\s*/, "");
    takeType(spec);
  }
  if (role === "parameter") tag.names = takeNames(block);
  return tag;
}

/** After `@tool` or `@public` at the start of a line, a tag counts as the line's first. */
const followsBareTag = (previous: Item | undefined): boolean =>
  previous?.kind === "tag" && !previous.inline && (previous.role === "tool" || previous.role === "modifier");

export function readTags(lines: readonly Line[]): Item[] {
  const [opening, ...blocks] = groupByTag(breakBeforeTags(lines).map(toRow)) as [Row[], ...Block[]];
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

export const isBlank = (item: Item | undefined): boolean => item?.kind === "line" && item.text === "";

/** A line that can open a section or an entry. */
export const isWholeLine = (item: Item): boolean =>
  item.kind === "line" && item.text !== "" && !item.inline && !item.fenced;
