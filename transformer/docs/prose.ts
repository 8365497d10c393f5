/** Turns lines into the text that a model reads. */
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
  return text
    .replace(/\{@([a-z]+)(?![a-z])([^{}]*)\}/gi, linkText)
    .replace(/(?<![\w:]):(?:[a-z]+:){1,2}`~?([^`]*)`/g, "`$1`")
    .replaceAll("\\@", "@");
}

function gapBetween(above: Line, line: Line, margin: number): string {
  if (OWN_LINE.test(line.text)) return `\n${" ".repeat(Math.max(line.indent - margin, 0))}`;
  if (ENDS_LINE.test(above.text)) return "\n";
  return UNSPACED.test(above.text.slice(-1) + line.text.charAt(0)) ? "" : " ";
}

/** Wrapped lines are joined. Paragraphs, lists and fenced code keep their shape. */
export function proseOf(lines: readonly Line[]): string {
  let done = "";
  /** The prose since the last fence. Markup can wrap, so it is taken out after joining. */
  let pending = "";
  let above: Line | undefined;
  let isAfterBlank = false;
  /** The indentation of the open list or fence. */
  let margin = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (line.text === "" && !line.fenced) {
      isAfterBlank = true;
      continue;
    }
    if (line.fenced ? !above?.fenced : OWN_LINE.test(line.text) && line.indent < margin) margin = line.indent;
    const lineBreak = isAfterBlank ? "\n\n" : "\n";
    if (line.fenced) {
      const indent = " ".repeat(line.text ? Math.max(line.indent - margin, 0) : 0);
      done += plain(pending) + lineBreak + indent + line.text;
      pending = "";
    } else
      pending += (!above || isAfterBlank || above.fenced ? lineBreak : gapBetween(above, line, margin)) + line.text;
    above = line;
    isAfterBlank = false;
  }
  return (done + plain(pending)).replaceAll("*\\/", "*/").trim();
}
