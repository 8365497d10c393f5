/** The text of a section about the result, without the types that google and numpy put in it. */
import type { Piece } from "./pieces.ts";
import { proseOf } from "./prose.ts";
import type { Section } from "./sections.ts";

const LEADING_TYPE = /^[\w.]+(?:[[<][^:]*[\]>]|\[\])?: +/;

export function returnsOf({ style, indent, bodyIndent = indent, body }: Section): string {
  const lines = body.filter((piece) => !piece.role);
  if (style === "jsdoc" || style === "sphinx") return proseOf(lines);
  const isOuter = (piece: Piece): boolean => piece.text !== "" && !piece.inline && piece.indent <= bodyIndent;
  if (style === "numpy") {
    const heads = lines.filter(isOuter);
    if (heads.length === lines.filter((piece) => piece.text !== "").length) return proseOf(lines);
    // Several results are told apart by their names.
    const label = (head: Piece): Piece => ({
      ...head,
      text: heads.length > 1 ? `${head.text.split(":", 1)[0]?.trim()}:` : "",
    });
    return proseOf(lines.map((piece) => (isOuter(piece) ? label(piece) : piece)));
  }
  // Prose that comes back to the heading's level after the section's text is not part of it.
  const first = lines.findIndex((piece) => piece.text !== "");
  const end = lines.findIndex(
    (piece, index) =>
      index > first && isOuter(piece) && piece.indent <= indent && (bodyIndent > indent || !lines[index - 1]?.text),
  );
  const own = end < 0 ? lines : lines.slice(0, end);
  const text = proseOf(own);
  return own.filter((piece) => LEADING_TYPE.test(piece.text)).length === 1 ? text.replace(LEADING_TYPE, "") : text;
}
