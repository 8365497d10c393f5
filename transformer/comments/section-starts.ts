/** Where a section starts. That depends on the open one, as `Note:` can be a heading, an entry or part of a sentence. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { entryAt } from "./entry-heads.ts";
import { googleHeading, type Heading, NOTE_DIRECTIVE, numpyHeading, sphinxField } from "./headings.ts";
import { type Item, isBlank, type Tag } from "./items.ts";
import type { Line } from "./lines.ts";

export interface Section extends Heading {
  indent: number;
  body: Item[];
  /** The indentation of the body's first whole line. */
  bodyIndent?: number;
  /** The `@example` whose text this is. */
  example?: Tag;
}

export const DESCRIPTION: Heading = { style: "jsdoc", topic: "description" };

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

/** The section that a line opens, if any. */
export function lineHeading(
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

/** The section that a tag opens, if any. */
export function tagHeading(tag: Tag, open: Section): Heading | undefined {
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

/** Whether a tag that is left out, such as `@see`, stands in an entry of a list. The list goes on in the next line. */
export function interruptsList(tag: Tag, open: Section): boolean {
  return open.topic === "parameters" && isInEntry(tag, open) && (tag.role === "metadata" || tag.role === "unused");
}
