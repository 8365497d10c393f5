/** Groups a comment's pieces under the heading, field or tag that they follow. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { googleEntry } from "./entries.ts";
import { googleHeading, type Heading, numpyHeading, sphinxField } from "./headings.ts";
import type { Piece } from "./pieces.ts";

export interface Section extends Heading {
  indent: number;
  body: Piece[];
  /** The indentation of the body's first whole line. */
  bodyIndent?: number;
  /** The `@example` that the section belongs to. */
  tag?: Piece["tag"];
}

/** Whether `Note:` or `returns:` is a heading here, and not an entry, a wrapped line or a sentence's first word. */
function opensSection({ topic, rest }: Heading, piece: Piece, previous: Piece | undefined, open: Section): boolean {
  const isCapital = !/^[a-z]/.test(piece.text);
  const isList = open.topic === "parameters" && !open.names;
  if (open.topic !== "description" && piece.indent > open.indent) {
    return isList && isCapital && !rest && topic !== "unused" && piece.indent === open.bodyIndent;
  }
  if (!isCapital) {
    const isFlushList = isList && (open.bodyIndent ?? piece.indent) <= open.indent;
    if (isFlushList || /[\p{Ll},]$/u.test(previous?.text.slice(-2) ?? "")) return false;
  }
  if (!rest) return true;
  if (topic === "parameters") return /^none\.?$/i.test(rest.text) || googleEntry(rest) !== undefined;
  return topic !== "unused" || (open.style !== "jsdoc" && open.style !== "sphinx");
}

function headingAt(pieces: readonly Piece[], index: number, open: Section, format: DocFormat): Heading | undefined {
  const piece = pieces[index] as Piece;
  if (piece.fenced || piece.inline || piece.text === "") return undefined;
  const reads = (style: DocFormat): boolean => format === "auto" || format === style;
  const marked =
    (reads("sphinx") && sphinxField(piece)) ||
    (reads("numpy") && numpyHeading(piece, pieces[index + 1], open.topic !== "description"));
  if (marked) return marked;
  const heading = reads("google") ? googleHeading(piece) : undefined;
  return heading && opensSection(heading, piece, pieces[index - 1], open) ? heading : undefined;
}

function tagHeading({ role, names, tag, inline, indent }: Piece, open: Section): Heading | undefined {
  if (role === "tool" || role === "pause" || role === "modifier" || role === undefined) return undefined;
  if (role === "parameter") return { style: "jsdoc", topic: "parameters", names };
  // A tag that is part of an entry ends with its line, and the list goes on.
  const isInEntry = open.topic === "parameters" && (inline || indent > open.indent);
  if (role === "status")
    return isInEntry || open.topic === "description" ? undefined : { style: "jsdoc", topic: "description" };
  if (role !== "schema") return { style: "jsdoc", topic: role };
  return tag?.name === "example" && !inline && !isInEntry ? { style: "jsdoc", topic: "example" } : undefined;
}

export function sectionsOf(pieces: readonly Piece[], format: DocFormat): Section[] {
  let open: Section = { style: "jsdoc", topic: "description", indent: 0, body: [] };
  const sections = [open];
  /** A list of parameters that a tag such as `@deprecated` in one of its entries has interrupted. */
  let interrupted: Section | undefined;
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index] as Piece;
    if (interrupted && !piece.inline) [open, interrupted] = [interrupted, undefined];
    const heading = piece.role ? tagHeading(piece, open) : headingAt(pieces, index, open, format);
    if (!heading) {
      open.body.push(piece);
      if (piece.text !== "" && !piece.inline) open.bodyIndent ??= piece.indent;
      continue;
    }
    const isList = open.topic === "parameters" && !open.names;
    if (isList && piece.role === "unused" && (piece.inline || piece.indent > open.indent)) interrupted = open;
    const { indent } = heading.style === "numpy" ? (pieces[++index] as Piece) : piece;
    open = { ...heading, indent, tag: piece.tag, body: heading.rest ? [heading.rest] : [] };
    if (piece.role === "status") Object.assign(open, { tag: undefined, body: [piece] });
    sections.push(open);
  }
  return sections;
}
