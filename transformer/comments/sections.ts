/** Groups a comment's lines and tags under the heading, field or tag that they follow. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { joinWrappedType } from "./entry-heads.ts";
import { type Heading, labelled } from "./headings.ts";
import { type Item, isWholeLine, type Tag } from "./items.ts";
import { DESCRIPTION, interruptsList, lineHeading, type Section, tagHeading } from "./section-starts.ts";

function newSection(heading: Heading, indent: number): Section {
  const { style, topic, rest, names } = heading;
  return { style, topic, rest, names, indent, body: rest ? [rest] : [] };
}

/** A note's tag becomes its title, such as "Warning:". */
function addTag(section: Section, tag: Tag): void {
  const { name, start, indent } = tag;
  if (name === "example" && section.topic === "unused" && section.body.length === 0) section.example = tag;
  else if (tag.role !== "note") section.body.push(tag);
  else section.body.push({ kind: "line", text: labelled(name), start, indent, inline: true, fenced: false });
}

export function sectionsOf(items: readonly Item[], format: DocFormat): Section[] {
  let open = newSection(DESCRIPTION, 0);
  const sections = [open];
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
      if (interruptsList(item, open)) interrupted = open;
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
