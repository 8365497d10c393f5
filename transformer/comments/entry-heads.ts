/** The line that opens an entry in a google or numpy list. */
import { scanBrackets, skip } from "./brackets.ts";
import { type Item, isWholeLine } from "./items.ts";
import { after, type Line } from "./lines.ts";
import { type DocName, namesAt } from "./names.ts";

export interface EntryHead {
  names: DocName[];
  /** What follows the separator. Google has a description here, and numpy a type. */
  rest?: Line;
  /** The separator is numpy's ` : `. */
  hasSpacedColon: boolean;
}

const BULLET = /[-*+•]\s+/y;
const BEFORE_TYPE = /\s*(?=[([]|\{(?!@))/y;
/** The colon of a URL, or of a role such as :class:`Pet`, is none. */
const SEPARATOR = /\s*(?:=[^:]*)?(?::(?!\/\/|\w+:`)|：)|\s+(?:--?|[–—])(?!\S)|$/y;

/** `name (type): text`, `a, b: text`, `name - text` or a name alone. */
export function entryAt(line: Line): EntryHead | undefined {
  const { text } = line;
  const found = namesAt(line, skip(BULLET, text, 0) ?? 0);
  if (!found) return undefined;
  const typeColumn = skip(BEFORE_TYPE, text, found.end);
  const type = typeColumn === undefined ? undefined : scanBrackets(text, typeColumn);
  if (type && !type.isClosed) return undefined;
  const end = skip(SEPARATOR, text, type?.end ?? found.end);
  if (end === undefined) return undefined;
  return { names: found.names, rest: after(line, end), hasSpacedColon: text.endsWith(" :", end) };
}

const MAX_TYPE_LINES = 12;
/** Up to the bracket of `name (type):` or of `name : {choices}`. */
const BEFORE_ENTRY_TYPE = /(?:[-*+•] )?[\w$*.]+(?: ?(?=[({])| : \w*(?=[([{]))/y;
/** Up to the bracket of `:param type[...] name:`. */
const BEFORE_FIELD_TYPE = /:[a-z]+ [^:([{]*(?=[([{])/y;
const AFTER_TYPE = /\s*[:：]/y;

/**
 * Joins the line at `index` with those that its type wraps into, and gives the index of the last one.
 * Spaces take the place of the gutters, so that offsets still hold.
 */
export function joinWrappedType(items: readonly Item[], index: number, isInList: boolean): [Line, number] | undefined {
  const line = items[index] as Line;
  const entryColumn = isInList ? skip(BEFORE_ENTRY_TYPE, line.text, 0) : undefined;
  const column = entryColumn ?? skip(BEFORE_FIELD_TYPE, line.text, 0);
  if (column === undefined || scanBrackets(line.text, column).isClosed) return undefined;
  const needsColon = entryColumn !== undefined && !line.text.slice(0, column).includes(":");
  let { text } = line;
  for (let last = index + 1; last < index + MAX_TYPE_LINES; last++) {
    const next = items[last];
    if (!next || !isWholeLine(next)) return undefined;
    text = text.padEnd(next.start - line.start) + next.text;
    const { end, isClosed } = scanBrackets(text, column);
    if (!isClosed) continue;
    return needsColon && !skip(AFTER_TYPE, text, end) ? undefined : [{ ...line, text }, last];
  }
  return undefined;
}
