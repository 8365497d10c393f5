/** Reads the parameter names that open an entry, in any style. */
import { closerOf, matchAt } from "./brackets.ts";
import type { DocSpan } from "./doc-comment.ts";

export interface DocName extends DocSpan {
  name: string;
}

const NAME =
  /([`"']{0,2}(?:\\?\*){0,2}(?:\.{3})?)([\p{ID_Continue}$]+(?:(?:(?:\[\])*\.|-)[\p{ID_Continue}$]+)*)(?:\[\])?\??(?:[`"']{1,2}|\*\*)?/uy;
const COMMA = /\s*,\s*/y;

/** A name at `from` in `text`, which stands at `offset` in the comment. `end` is the index after its markup. */
export function nameAt(text: string, from: number, offset: number): { names: DocName[]; end: number } | undefined {
  const isOptional = text[from] === "[";
  const at = isOptional ? from + (matchAt(/\[\s*/y, text, from)?.[0].length ?? 0) : from;
  const [whole, markup = "", name] = matchAt(NAME, text, at) ?? [];
  if (whole === undefined || name === undefined) return undefined;
  const start = offset + at + markup.length;
  const end = isOptional ? closerOf(text, from) : at + whole.length;
  return { names: [{ name, start, end: start + name.length }], end: end < 0 ? text.length : end };
}

/** The same for a list with commas. */
export function namesAt(text: string, from: number, offset: number): ReturnType<typeof nameAt> {
  const found = nameAt(text, from, offset);
  while (found) {
    const comma = matchAt(COMMA, text, found.end);
    const next = comma && nameAt(text, found.end + comma[0].length, offset);
    if (!next) break;
    found.names.push(...next.names);
    found.end = next.end;
  }
  return found;
}
