/** Splits a google or numpy list of parameters into its entries. */
import { type EntryHead, entryAt } from "./entry-heads.ts";
import { type Item, isBlank, isWholeLine } from "./items.ts";
import type { DocName } from "./names.ts";
import type { Section } from "./section-starts.ts";

export interface Entry {
  names: DocName[];
  body: Item[];
}

const BRACKETS = /\[[^[\]]*\]|\([^()]*\)|\{[^{}]*\}|<[^<>]*>/g;
/** `int`, `list or None` or `bool, optional`, once the brackets are gone. */
const PLAIN_TYPE = /^(?:[!-~]*[^\s.])?(?: (?:or|\|) [!-~]+)*(?:, optional|, default[ :=].*)?$/;
const SENTENCE = /[.!?。]$|^\p{Lu}\p{Ll}* (?!o[fr] )\p{Ll}+ \p{L}/u;

export const isSentence = (text: string): boolean => SENTENCE.test(text);

/** Numpy has a type after the colon, and google has text. People mix the two, so what is in doubt is kept as text. */
function isType({ rest, hasSpacedColon }: EntryHead, body: readonly Item[], style: Section["style"]): boolean {
  if (!rest) return false;
  const { text } = rest;
  const isPlainType = /^[ -~]*$/.test(text) && PLAIN_TYPE.test(text.replace(BRACKETS, "_").replace(BRACKETS, "_"));
  const isNumpyLayout = hasSpacedColon && body.some((item) => isWholeLine(item) && item.indent > rest.indent);
  if (style !== "numpy") return isNumpyLayout && isPlainType;
  return isPlainType || (isNumpyLayout && !isSentence(text));
}

/** In google style, one word alone is more often a wrapped line than a name. */
const isLoneWord = (item: Item, style: Section["style"]): boolean =>
  style !== "numpy" && /^[\p{L}\d]+$/u.test(item.text);

/** Gives the entries, and the prose and tags that belong to none. */
export function entriesOf(list: Section): { entries: Entry[]; loose: Item[] } {
  const found: { head: EntryHead; body: Item[] }[] = [];
  const loose: Item[] = [];
  let current = loose;
  /** The indentation of the entries. */
  let level: number | undefined;
  for (const [index, item] of list.body.entries()) {
    if (current === loose && /^none\.?$/i.test(item.text)) continue;
    const isFlush = item.indent <= list.indent;
    if (item.kind === "tag") {
      if (item.role === "schema" && isFlush && !item.inline) current = loose;
    } else if (item === list.rest || isWholeLine(item)) {
      const isWrapped = level !== undefined && item.indent > level;
      const isOutside = level !== undefined && level > list.indent && isFlush;
      const head = isWrapped || isOutside || isLoneWord(item, list.style) ? undefined : entryAt(item);
      if (head) {
        current = [];
        found.push({ head, body: current });
        if (!item.inline) level = item.indent;
        continue;
      }
      if (isOutside || (!isWrapped && isBlank(list.body[index - 1]))) current = loose;
    }
    current.push(item);
  }
  const entries = found.map(({ head, body }) => {
    const { names, rest } = head;
    return { names, body: rest && !isType(head, body, list.style) ? [rest, ...body] : body };
  });
  return { entries, loose };
}
