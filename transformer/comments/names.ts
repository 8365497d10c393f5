/** Reads parameter names as people write them in any style: in a list, in quotes or bold, with `*`, `...` or `?`. */
import { skip } from "./brackets.ts";
import type { DocSpan } from "./doc-comment.ts";
import type { Line } from "./lines.ts";

export interface DocName extends DocSpan {
  name: string;
}

export interface Names {
  names: DocName[];
  /** The column after the last name's markup. */
  end: number;
}

const OPENING_MARKUP = /(?:\[\s*)?[`"']{0,2}(?:\\?\*){0,2}(?:\.{3})?/y;
/** `mins`, `opts.city`, `items[].sku` or `content-type`. */
const PATH = /[\p{ID_Continue}$]+(?:(?:(?:\[\])*\.|-)[\p{ID_Continue}$]+)*/uy;
const CLOSING_MARKUP = /(?:\[\])?\??(?:[`"']{1,2}|\*\*)?/y;
/** The rest of `[mins=3]`. */
const CLOSING_BRACKET = /(?:[^[\]]|\[[^[\]]*\])*\]/y;
const COMMA = /\s*,\s*/y;

export function nameAt(line: Line, column: number): Names | undefined {
  const { text } = line;
  const from = skip(OPENING_MARKUP, text, column) ?? column;
  const to = skip(PATH, text, from);
  if (to === undefined) return undefined;
  const name = { name: text.slice(from, to), start: line.start + from, end: line.start + to };
  const closing = text[column] === "[" ? CLOSING_BRACKET : CLOSING_MARKUP;
  return { names: [name], end: skip(closing, text, to) ?? to };
}

/** One name, or several with commas between them. */
export function namesAt(line: Line, column: number): Names | undefined {
  const found = nameAt(line, column);
  while (found) {
    const afterComma = skip(COMMA, line.text, found.end);
    const next = afterComma && nameAt(line, afterComma);
    if (!next) break;
    found.names.push(...next.names);
    found.end = next.end;
  }
  return found;
}
