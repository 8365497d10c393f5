/** Turns lines into the text that a model reads. */
import { labelled, NOTE_DIRECTIVE } from "./headings.ts";
import type { Line } from "./lines.ts";

/** A list item, a table row, a heading, a quotation or a rule, whose line break means something. */
const OWN_LINE = /^(?:[-*+•] |\d{1,3}[.)] |\||#{1,6} |>|-{3}|={3})/;
const ENDS_LINE = /^(?:\||#{1,6} |-{3}|={3})/;
/** Scripts that put no space between words, so a wrapped line gets none. */
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。，]{2}$/u;

function linkText(_link: string, tag: string, inside: string): string {
  if (/^(inheritDoc|label)$/i.test(tag)) return "";
  const text = inside.trim();
  const cut = /^(link|tutorial)/.test(tag) ? text.search(/[\s|]/) : -1;
  if (cut < 0) return text;
  const label = text.slice(cut).replace(/^[\s|]+/, "");
  return text.slice(0, cut).includes("://") ? `${label} (${text.slice(0, cut)})` : label;
}

/** Without the markup that only documentation generators understand. */
function plain(text: string): string {
  if (!/[@`]/.test(text)) return text;
  return text
    .replace(/\{@([a-z]+)(?![a-z])([^{}]*)\}/gi, linkText)
    .replace(/(?<![\w:]):(?:[a-z]+:){1,2}`~?([^`]*)`/g, "`$1`")
    .replaceAll("\\@", "@");
}

const indentOf = (line: Line, margin: number): string => " ".repeat(Math.max(line.indent - margin, 0));

function gapBetween(above: Line, line: Line, margin: number): string {
  if (OWN_LINE.test(line.text)) return `\n${indentOf(line, margin)}`;
  if (ENDS_LINE.test(above.text)) return "\n";
  return UNSPACED.test(above.text.slice(-1) + line.text.charAt(0)) ? "" : " ";
}

/** `.. warning::` reads as `Warning:`. */
function withoutDirective(text: string): string {
  const directive = NOTE_DIRECTIVE.exec(text);
  return directive ? labelled(directive[1] as string, text.slice(directive[0].length)) : text;
}

/** Wrapped lines are joined. Paragraphs, lists and fenced code keep their shape. */
export function proseOf(lines: readonly Line[]): string {
  let done = "";
  /** The prose since the last fence. Markup can wrap, so it is taken out after joining. */
  let pending = "";
  let above: Line | undefined;
  let lineBreak = "\n";
  /** The indentation of the open list or fence. */
  let margin = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (line.fenced) {
      if (!above?.fenced) margin = line.indent;
      done += plain(pending) + lineBreak + (line.text && indentOf(line, margin) + line.text);
      pending = "";
    } else if (line.text === "") {
      lineBreak = "\n\n";
      continue;
    } else {
      if (OWN_LINE.test(line.text)) margin = Math.min(margin, line.indent);
      pending += above && !above.fenced && lineBreak === "\n" ? gapBetween(above, line, margin) : lineBreak;
      pending += withoutDirective(line.text);
    }
    above = line;
    lineBreak = "\n";
  }
  return (done + plain(pending)).replaceAll("*\\/", "*/").trim();
}
