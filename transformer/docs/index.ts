/** Reads a doc comment in JSDoc, google, numpy or sphinx style, or a mix of them. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import type { DocComment, DocTag } from "./doc-comment.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { bodyOf, linesOf } from "./lines.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { proseOf } from "./prose.ts";
import { returnsOf } from "./returns.ts";
import { type Section, sectionsOf } from "./sections.ts";

export { SCHEMA_TAGS } from "./tag-names.ts";

/** A comment without these is one line of prose, as most on properties are. */
const STRUCTURE = /[@:：#\\\r\n\u2028\u2029]/;

const textOf = (body: readonly Piece[]): string => proseOf(body.filter((piece) => !piece.role));

const schemaTagsOf = (body: readonly Piece[]): DocTag[] =>
  body.flatMap(({ role, tag }) => ((role === "schema" || role === "status") && tag ? [tag] : []));

/** An `@example` has its value in its own line or below it. Several lines that are not JSON are code, and no value. */
function exampleOf(tag: DocTag, body: readonly Piece[]): DocTag[] {
  const lines = body.filter(({ text }) => text !== "" && !/^(```|~~~)/.test(text));
  const own = tag.text.startsWith("```") ? "" : tag.text;
  if (own !== "") return lines.length === 0 || /^["'[{\d]/.test(own) ? [tag] : [];
  const last = lines.at(-1);
  const text = lines.map((line) => line.text).join("\n");
  return last && (lines.length === 1 || /^[[{]/.test(text))
    ? [{ ...tag, text, end: last.start + last.text.length }]
    : [];
}

function parametersOf(section: Section): { entries: Entry[]; loose: Piece[] } {
  if (section.topic !== "parameters") return { entries: [], loose: section.body };
  return section.names ? { entries: [{ names: section.names, body: section.body }], loose: [] } : entriesOf(section);
}

/** `comment` is the whole text, delimiters included. Never throws, and takes time in proportion to its length. */
export function parseDocComment(comment: string, format: DocFormat): DocComment {
  const doc: DocComment = { description: "", returns: "", parameters: [], tags: [] };
  if (!STRUCTURE.test(comment)) {
    doc.description = comment.slice(...bodyOf(comment)).trim();
    return doc;
  }
  const pieces = piecesOf(linesOf(comment));
  const tags = [pieces.flatMap(({ role, tag }) => ((role === "tool" || role === "pause") && tag ? [tag] : []))];
  const texts = { description: [] as string[], returns: [] as string[], yields: [] as string[] };
  for (const section of sectionsOf(pieces, format)) {
    const { topic, tag, body } = section;
    if (topic === "description") texts.description.push(textOf(body));
    if (topic === "returns" || topic === "yields") texts[topic].push(returnsOf(section));
    if (tag) tags.push(exampleOf(tag, body));
    const { entries, loose } = parametersOf(section);
    tags.push(schemaTagsOf(loose));
    for (const entry of entries) {
      const shared = { text: textOf(entry.body), tags: schemaTagsOf(entry.body) };
      for (const name of entry.names) doc.parameters.push({ ...name, ...shared });
    }
  }
  doc.description = texts.description.filter(Boolean).join("\n\n");
  doc.returns = texts.returns.filter(Boolean).join(" ") || texts.yields.join(" ").trim();
  doc.tags = tags.flat().sort((a, b) => a.start - b.start);
  return doc;
}
