/** Groups a comment's lines and tags under the heading, field or tag that they follow. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { entryAt, joinWrappedType } from "./entry-heads.ts";
import { googleHeading, type Heading, labelled, NOTE_DIRECTIVE, numpyHeading, sphinxField } from "./headings.ts";
import type { Line } from "./lines.ts";
import { type Item, isBlank, isWholeLine, type Tag } from "./tags.ts";

export interface Section extends Heading {
  indent: number;
  body: Item[];
  /** The indentation of the body's first whole line. */
  bodyIndent?: number;
  /** The `@example` whose text this is. */
  example?: Tag;
}

const DESCRIPTION: Heading = { style: "jsdoc", topic: "description" };

const isLeftOut = ({ topic }: Heading): boolean => topic === "unused" || topic === "metadata";

/** Tags and fields, whose text needs no indentation. */
const isField = ({ style }: Heading): boolean => style === "jsdoc" || style === "sphinx";

/** Whether `Note:` or `returns:` is a heading here, and not an entry, a wrapped line or a sentence's first word. */
function isRealHeading(heading: Heading, line: Line, previous: Item | undefined, open: Section): boolean {
  const { topic, rest } = heading;
  const isLowerCase = /^[a-z]/.test(line.text);
  const isInList = open.topic === "parameters";
  if (open.topic !== "description" && line.indent > open.indent) {
    const isBesideEntries = isInList && line.indent === open.bodyIndent;
    return isBesideEntries && !isLowerCase && !rest && topic !== "unused";
  }
  if (isLowerCase) {
    const isInFlushList = isInList && (open.bodyIndent ?? line.indent) <= open.indent;
    const continuesSentence = previous?.kind === "line" && /[\p{Ll},]$/u.test(previous.text.slice(-2));
    if (isInFlushList || continuesSentence || open.style === "numpy") return false;
  }
  if (topic === "description") {
    if (open.topic === "description") return false;
    // A note directly below a parameter's tag is about that parameter.
    return open.topic !== "parameter" || isBlank(previous) || /[:：]\**$/.test(line.text.slice(-3));
  }
  if (!rest) return true;
  if (topic === "parameters") return /^none\.?$/i.test(rest.text) || entryAt(rest) !== undefined;
  if (topic !== "unused") return true;
  return !isLowerCase && open.topic !== "description" && !isField(open);
}

/** Whether a line that is no heading leaves the open section, and goes back to the description. */
function leavesSection(line: Line, previous: Item | undefined, open: Section): boolean {
  // A list finds its own stray prose, as entries can follow that.
  if (open.topic === "description" || open.topic === "parameters" || line.indent > open.indent) return false;
  if (NOTE_DIRECTIVE.test(line.text)) return true;
  const hasText = open.rest !== undefined || open.bodyIndent !== undefined;
  const opensParagraph = hasText && isBlank(previous) && !line.text.startsWith(">>>");
  switch (open.style) {
    case "jsdoc":
      return open.topic === "metadata" && isBlank(previous);
    case "sphinx":
      return opensParagraph;
    case "google":
      return opensParagraph || (open.bodyIndent ?? 0) > open.indent;
    case "markdown":
      return /^#{1,6} /.test(line.text);
    case "numpy":
      return false;
  }
}

function lineHeading(
  line: Line,
  previous: Item | undefined,
  next: Item | undefined,
  open: Section,
  format: DocFormat,
): Heading | undefined {
  const reads = (style: DocFormat): boolean => format === "auto" || format === style;
  const endsOpen = open.topic !== "description" && line.indent <= (open.bodyIndent ?? open.indent);
  const field = reads("sphinx") && sphinxField(line, endsOpen);
  if (field) return field;
  const underlined = reads("numpy") && numpyHeading(line, next, endsOpen);
  if (underlined) return underlined;
  const heading = reads("google") && googleHeading(line);
  if (heading && isRealHeading(heading, line, previous, open)) return heading;
  return leavesSection(line, previous, open) ? { ...DESCRIPTION, rest: line } : undefined;
}

const isInEntry = (tag: Tag, open: Section): boolean =>
  (open.topic === "parameters" || open.topic === "parameter") && (tag.inline || tag.indent > open.indent);

function tagHeading(tag: Tag, open: Section): Heading | undefined {
  const { role, names } = tag;
  switch (role) {
    case "parameter":
      return names ? { style: "jsdoc", topic: "parameter", names } : DESCRIPTION;
    case "returns":
    case "yields":
    case "metadata":
    case "unused":
      return { style: "jsdoc", topic: role };
    case "description":
    case "note":
      return open.topic === "parameters" && isInEntry(tag, open) ? undefined : DESCRIPTION;
    case "status":
      return open.topic === "description" || isInEntry(tag, open) ? undefined : DESCRIPTION;
    default:
      if (tag.name === "example" && !tag.inline && !isInEntry(tag, open)) return { style: "jsdoc", topic: "unused" };
      // These have no section of their own, but the prose after them must not be left out with the section before.
      return isLeftOut(open) && !tag.inline && tag.indent <= open.indent ? DESCRIPTION : undefined;
  }
}

function newSection(heading: Heading, indent: number): Section {
  const { style, topic, rest, names } = heading;
  return { style, topic, rest, names, indent, body: rest ? [rest] : [] };
}

function addTag(section: Section, tag: Tag): void {
  const { name, start, indent } = tag;
  if (name === "example" && section.topic === "unused" && section.body.length === 0) section.example = tag;
  else if (tag.role !== "note") section.body.push(tag);
  else section.body.push({ kind: "line", text: labelled(name), start, indent, inline: true, fenced: false });
}

export function sectionsOf(items: readonly Item[], format: DocFormat): Section[] {
  let open = newSection(DESCRIPTION, 0);
  const sections = [open];
  /** A list that goes on in the next line, after a tag such as `@see` in one of its entries. */
  let interrupted: Section | undefined;
  for (let index = 0; index < items.length; index++) {
    let item = items[index] as Item;
    if (interrupted && !item.inline) {
      open = interrupted;
      interrupted = undefined;
    }
    let heading: Heading | undefined;
    if (item.kind === "tag") {
      heading = tagHeading(item, open);
      if (heading && isLeftOut(heading) && open.topic === "parameters" && isInEntry(item, open)) interrupted = open;
    } else if (isWholeLine(item)) {
      const previous = items[index - 1];
      const joined = joinWrappedType(items, index, open.topic === "parameters");
      if (joined) [item, index] = joined;
      heading = lineHeading(item, previous, items[index + 1], open, format);
    }
    if (heading) {
      // The underline belongs to the heading.
      const last = heading.style === "numpy" ? (items[++index] as Item) : item;
      open = newSection(heading, last.indent);
      sections.push(open);
    }
    if (item.kind === "tag") {
      addTag(open, item);
    } else if (!heading) {
      open.body.push(item);
      if (item.text !== "" && !item.inline) open.bodyIndent ??= item.indent;
    }
  }
  return sections;
}
