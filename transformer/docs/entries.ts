/** The entries of a google or numpy list of parameters. */
import { closerOf, matchAt } from "./brackets.ts";
import { after } from "./headings.ts";
import { type DocName, namesAt } from "./names.ts";
import type { Piece } from "./pieces.ts";
import type { Section } from "./sections.ts";

export interface Entry {
  names: DocName[];
  body: Piece[];
  /** What follows the names where numpy has a type, and people who mix styles have a description. */
  typeOrText?: Piece;
}

const BULLET = /(?:[-*+•]\s+)?/y;
const TYPE = /\s*(?=[([{])/y;
const SEPARATOR = /\s*(?:=[^:]*)?(?::(?!\/\/)|：)|\s+(?:--?|[–—])(?!\S)|$/y;
const SENTENCE = /[.!?。]$|^\p{Lu}\p{Ll}* \p{Ll}+ \p{L}/u;
const ONE_TYPE = /^[^\s.]+(, optional)?$/;

/** `name (type): text`, `a, b: text`, `name - text` or a name alone. */
export function googleEntry(piece: Piece): Entry | undefined {
  const { text, start } = piece;
  const found = namesAt(text, matchAt(BULLET, text, 0)?.[0].length ?? 0, start);
  if (!found) return undefined;
  const gap = matchAt(TYPE, text, found.end);
  const end = gap ? closerOf(text, found.end + gap[0].length) : found.end;
  const separator = end < 0 ? null : matchAt(SEPARATOR, text, end);
  if (!separator) return undefined;
  const rest = after(piece, end + separator[0].length);
  return { names: found.names, body: [], typeOrText: rest };
}

/** Numpy has a type after the colon, unless a sentence stands there alone. Google has one only in numpy's layout. */
function settle(entry: Entry, head: Piece, style: Section["style"]): void {
  const { typeOrText: rest, body } = entry;
  if (!rest) return;
  const hasBody = body.some((piece) => piece.text !== "" && !piece.inline);
  const isNumpyLayout =
    hasBody &&
    head.text
      .slice(0, rest.start - head.start)
      .trimEnd()
      .endsWith(" :");
  const isType =
    style === "numpy" ? isNumpyLayout || !SENTENCE.test(rest.text) : isNumpyLayout && ONE_TYPE.test(rest.text);
  if (!isType) body.unshift(rest);
}

/** Gives the entries, and the pieces that belong to none. */
export function entriesOf(section: Section): { entries: Entry[]; loose: Piece[] } {
  const heads = new Map<Entry, Piece>();
  const loose: Piece[] = [];
  let open: Entry | undefined;
  let level = Number.POSITIVE_INFINITY;
  let previous: Piece | undefined;
  for (const piece of section.body) {
    const isLine = !piece.inline && !piece.fenced && piece.text !== "";
    const isOutside = piece.indent <= section.indent && level > section.indent && Number.isFinite(level);
    const mayOpen = piece === section.rest || (isLine && piece.indent <= level && !isOutside);
    const entry = mayOpen ? googleEntry(piece) : undefined;
    // In google style, one word alone is more often a wrapped line, or `None`, than a name.
    const isWord = section.style === "google" ? /^[\p{L}\d]+$/u.test(piece.text) : /^None$/.test(piece.text);
    if (entry && !isWord) {
      open = entry;
      heads.set(entry, piece);
      if (isLine) level = piece.indent;
      previous = piece;
      continue;
    }
    const isAfterBlank = previous?.text === "" && !previous.role && piece.indent <= level;
    const isStrayTag = piece.role === "schema" && !piece.inline && piece.indent <= section.indent;
    if ((isLine && (isOutside || isAfterBlank)) || isStrayTag) open = undefined;
    (open?.body ?? loose).push(piece);
    previous = piece;
  }
  for (const [entry, head] of heads) settle(entry, head, section.style);
  return { entries: [...heads.keys()], loose };
}
