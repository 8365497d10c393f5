/**
 * Reads a doc comment in JSDoc, google, numpy or sphinx style, or a mix of them. The steps are:
 * `linesOf` takes off the gutters, `readTags` finds the tags, `sectionsOf` groups the result under its headings,
 * and each section then adds its prose and tags to the description, a parameter or the returns text.
 */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { contentOf, docTagOf, exampleOf } from "./content.ts";
import type { DocComment } from "./doc-comment.ts";
import { type Entry, entriesOf } from "./entries.ts";
import type { Item } from "./items.ts";
import { linesOf } from "./lines.ts";
import { returnsOf } from "./returns.ts";
import type { Section } from "./section-starts.ts";
import { sectionsOf } from "./sections.ts";
import { readTags } from "./tags.ts";

export { SCHEMA_TAGS } from "./tag-names.ts";

/** One line of prose with no tag, heading or markup, as most comments on properties are. */
const PLAIN_COMMENT = /^\/\*\* ([^@:：#*\\\r\n\u2028\u2029]*)\*\/$/;

/** A section's entries, and what in it belongs to no parameter. */
function split(section: Section): { entries: Entry[]; loose: Item[] } {
  const { topic, names, body } = section;
  if (topic === "parameters") return entriesOf(section);
  return names ? { entries: [{ names, body }], loose: [] } : { entries: [], loose: body };
}

/** `comment` is the whole text, delimiters included. Never throws, and takes time in proportion to its length. */
export function parseDocComment(comment: string, format: DocFormat): DocComment {
  const plain = PLAIN_COMMENT.exec(comment)?.[1];
  if (plain !== undefined) return { description: plain.trim(), returns: "", parameters: [], tags: [] };

  const lines = linesOf(comment);
  const items = comment.includes("@") ? readTags(lines) : lines;
  const doc: DocComment = { description: "", returns: "", parameters: [], tags: [] };
  const texts = { description: [] as string[], returns: [] as string[], yields: [] as string[] };
  for (const item of items) {
    if (item.kind === "tag" && (item.role === "tool" || item.role === "pause")) doc.tags.push(docTagOf(item));
  }
  for (const section of sectionsOf(items, format)) {
    const { topic } = section;
    const { entries, loose } = split(section);
    for (const { names, body } of entries) {
      const { text, tags } = contentOf(body);
      for (const { name, start, end } of names) doc.parameters.push({ name, start, end, text, tags });
    }
    const isDescription = topic === "description" || topic === "parameters";
    const { text, tags } = contentOf(isDescription ? loose : loose.filter((item) => item.kind === "tag"));
    if (text) texts.description.push(text);
    if (topic === "returns" || topic === "yields") texts[topic].push(returnsOf(section));
    const example = section.example && exampleOf(section.example, section.body);
    if (example) doc.tags.push(example);
    for (const tag of tags) doc.tags.push(tag);
  }
  doc.description = texts.description.join("\n\n");
  doc.returns = texts.returns.filter(Boolean).join(" ") || texts.yields.filter(Boolean).join(" ");
  doc.tags.sort((a, b) => a.start - b.start);
  return doc;
}
