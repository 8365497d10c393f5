/**
 * Our use of `comment-parser` on tags. It groups the lines by tag, and each of its tokenizers takes one part off
 * the front of a block: the tag, the type, the name or the value. What they leave in `tokens.description` is prose.
 */
import blockParser from "comment-parser/parser/block-parser";
import nameTokenizer from "comment-parser/parser/tokenizers/name";
import tagTokenizer from "comment-parser/parser/tokenizers/tag";
import typeTokenizer from "comment-parser/parser/tokenizers/type";
import type { Line as SourceLine } from "comment-parser/primitives";
import { seedSpec, seedTokens } from "comment-parser/util";
import { skip } from "./brackets.ts";
import type { Line } from "./lines.ts";
import { TAG } from "./mid-line.ts";
import { type DocName, nameAt, namesAt } from "./names.ts";
import { tokenizeValue } from "./tag-values.ts";

/** A line with the tokens that `comment-parser` works on. */
export interface Row extends SourceLine {
  line: Line;
}

/** A tag's line and those after it, up to the next tag. */
export type Block = [Row, ...Row[]];

// Fences are marked already, also those of tildes and those that never close, which the library would misread.
const groupByTag = blockParser({ fence: () => false });
const tokenizeTag = tagTokenizer();
const tokenizeType = typeTokenizer();
const tokenizeName = nameTokenizer();

const LEADING_TAG = new RegExp(`^${TAG.source}`, "i");
const QUOTED = /(?<!\w)(?:"[^"]*"|'[^']*')/g;
const NAME_LIST = /[\w$]+,/y;
const TYPE_AFTER_NAME = /\s*\{[^@{}]*\}(?=\s+\S)/y;

/** The library takes `@name` and a space for a tag, so `@tool({` gets a space, and any other `@` gets one before it. */
function toRow(line: Line, number: number): Row {
  const tag = line.fenced ? undefined : LEADING_TAG.exec(line.text)?.[0];
  let description = line.text;
  if (tag) description = `${tag} ${line.text.slice(tag.length)}`;
  else if (line.text.startsWith("@")) description = ` ${line.text}`;
  return { line, number, source: line.text, tokens: seedTokens({ description }) };
}

/** The lines before the first tag, then one block for each tag. */
export const blocksOf = (lines: readonly Line[]): [Row[], ...Block[]] =>
  groupByTag(lines.map(toRow)) as [Row[], ...Block[]];

/** Where the part of a row starts that no tokenizer has taken. */
export const columnOf = ({ line, tokens }: Row): number => line.text.length - tokens.description.length;

/** Gives the tag's name as it is written, without the `@`. */
export const takeTagName = (block: Block): string => tokenizeTag(seedSpec({ source: block })).tag;

/** Takes `{Type}`, which can span lines. `{@link Pet}` is prose. */
export function takeType(block: Block): void {
  const { tokens } = block[0];
  tokens.description = tokens.description.replace(/^:\s*/, "");
  const first = block.find(({ tokens }) => tokens.description !== "");
  if (!first || !/^\{(?!@)/.test(first.tokens.description)) return;
  // The library counts every brace, also one in a string.
  for (const { tokens } of block) {
    tokens.description = tokens.description.replace(QUOTED, (quoted) => quoted.replace(/[{}]/g, "_"));
  }
  tokenizeType(seedSpec({ source: block }));
}

/** The library finds the end of `[name=default]`. Lists, markup and `name:text` are read as in the other styles. */
export function takeNames(block: Block): DocName[] | undefined {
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

/** Takes the value of the tag called `name`, and gives it with the offset of its end. */
export function takeValue(block: Block, name: string): { text: string; end: number } | undefined {
  const { type: text } = tokenizeValue(seedSpec({ tag: name, source: block }));
  const last = block.findLast(({ tokens }) => tokens.type !== "");
  if (!last || text === "") return undefined;
  return { text: text.replaceAll("*\\/", "*/"), end: last.line.start + columnOf(last) };
}
