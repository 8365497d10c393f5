/** Splits lines at their JSDoc tags, which can stand beside every style. */
import { Cursor } from "./cursor.ts";
import type { DocTag } from "./doc-comment.ts";
import type { Line } from "./lines.ts";
import { type DocName, nameAt, namesAt } from "./names.ts";
import { knownTag, type TagRole } from "./tag-names.ts";
import { takeSchemaValue, takeToolOptions } from "./tag-values.ts";

/** A run of text, or with `role` a tag. */
export interface Piece extends Line {
  /** Set when something stands before it in its line, so that it cannot open a section or an entry. */
  inline: boolean;
  role?: TagRole;
  tag?: DocTag;
  names?: DocName[];
}

/** Inline code, which is passed over, or a tag. An e-mail address or a package's scope is none. */
const CODE_OR_TAG = /`[^`]*`|(?<=^|[\s)}])@([a-z][\w-]*(?:\.[a-z]\w*)*)(?=$|[\s({]|[:=]|[.,;](?!\S))/gi;

interface Found {
  column: number;
  name: string;
}

/** The next tag in the cursor's line: a known one anywhere, and any other only at the start. */
function findTag({ line, column }: Cursor): Found | undefined {
  if (line.fenced) return undefined;
  CODE_OR_TAG.lastIndex = column;
  for (let match = CODE_OR_TAG.exec(line.text); match; match = CODE_OR_TAG.exec(line.text)) {
    const name = match[1];
    if (name && (match.index === 0 || knownTag(name))) return { column: match.index, name };
  }
  return undefined;
}

function skipType(cursor: Cursor): void {
  cursor.take(/\s*/y);
  if (cursor.sees(/\{(?!@)/y)) cursor.takeBracketed();
  cursor.take(/\s*/y);
}

const SEPARATOR = /\s*(?::|[–—]|--?(?!\S))?\s*/y;

/** `{Type} [name=default] - `, where the type can also follow the name. */
function takeNames(cursor: Cursor): DocName[] {
  cursor.take(/:/y);
  skipType(cursor);
  cursor.wrapTo(/[^@]/y);
  const { text, start } = cursor.line;
  const found = (cursor.sees(/[\w$]+,/y) ? namesAt : nameAt)(text, cursor.column, start);
  if (!found) return [];
  cursor.takeUpTo(found.end);
  cursor.take(/=\S*|\s*\{[^@{}]*\}(?=\s+\S)/y);
  return found.names;
}

function takeTag(cursor: Cursor, written: string): Pick<Piece, "role" | "tag" | "names"> {
  const { name, role } = knownTag(written) ?? { name: written, role: "unused" };
  const start = cursor.offset;
  cursor.takeUpTo(cursor.column + written.length + 1);
  const nextTag = (): number => findTag(cursor)?.column ?? cursor.line.text.length;
  if (role === "tool" || role === "schema" || role === "pause" || role === "status") {
    const nameEnd = cursor.offset;
    const text =
      role === "tool"
        ? takeToolOptions(cursor, nextTag)
        : takeSchemaValue(cursor, name.slice(name.lastIndexOf(".") + 1), nextTag);
    let { column } = cursor;
    while (/\s/.test(cursor.line.text.charAt(column - 1))) column--;
    const end = text === "" ? nameEnd : cursor.line.start + column;
    cursor.take(/[.,;]/y);
    return { role, tag: { name: role === "tool" ? written : name, text: text.replaceAll("*\\/", "*/"), start, end } };
  }
  const names = role === "parameter" ? takeNames(cursor) : undefined;
  if (role === "returns" || role === "yields") skipType(cursor);
  cursor.take(SEPARATOR);
  return { role, names };
}

export function piecesOf(lines: readonly Line[]): Piece[] {
  const pieces: Piece[] = [];
  for (const cursor = new Cursor(lines); cursor.row < lines.length; cursor.row++, cursor.column = 0) {
    let inline = false;
    do {
      const { indent, fenced } = cursor.line;
      const isBlank = cursor.line.text === "";
      cursor.take(/\s*/y);
      const start = cursor.offset;
      const found = findTag(cursor);
      const text = cursor.takeUpTo(found?.column ?? cursor.line.text.length).trimEnd();
      if (text !== "" || isBlank) {
        pieces.push({ text, start, indent, fenced, inline });
        inline = true;
      }
      if (found) {
        const piece: Piece = { text: "", start, indent, fenced, inline, ...takeTag(cursor, found.name) };
        pieces.push(piece);
        inline ||= piece.role !== "tool" && piece.role !== "modifier";
      }
    } while (cursor.column < cursor.line.text.length);
  }
  return pieces;
}
