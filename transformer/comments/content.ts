/** What a section or an entry says: its prose, and the tags in it that callers act on. */
import type { DocTag } from "./doc-comment.ts";
import { type Item, isBlank, type Tag } from "./items.ts";
import { endOf, type Line } from "./lines.ts";
import { proseOf } from "./prose.ts";

export const docTagOf = ({ name, text, start, end }: Tag): DocTag => ({ name, text, start, end });

/** `tag` with `text` as its value, which ends where `lines` do. */
function withValue(tag: Tag, text: string, lines: readonly Line[]): DocTag {
  const last = lines.at(-1);
  return { name: tag.name, text, start: tag.start, end: last ? endOf(last) : tag.end };
}

/** The lines from `from` up to the next blank line or tag. */
function paragraphAt(body: readonly Item[], from: number): Line[] {
  const lines: Line[] = [];
  for (let index = from; index < body.length; index++) {
    const item = body[index] as Item;
    if (item.kind === "tag" || (isBlank(item) && !item.fenced)) break;
    lines.push(item);
  }
  return lines;
}

export function contentOf(body: readonly Item[]): { text: string; tags: DocTag[] } {
  const lines: Line[] = [];
  const tags: DocTag[] = [];
  for (let index = 0; index < body.length; index++) {
    const item = body[index] as Item;
    if (item.kind === "line") {
      lines.push(item);
    } else if (item.name === "deprecated") {
      const reason = paragraphAt(body, index + 1);
      tags.push(withValue(item, proseOf(reason), reason));
      index += reason.length;
    } else if (item.role === "schema" || item.role === "status") {
      tags.push(docTagOf(item));
    }
  }
  return { text: lines.length > 0 ? proseOf(lines) : "", tags };
}

/** An `@example` has its value in its own line or below it. Several lines that are not JSON are code, and no value. */
export function exampleOf(tag: Tag, body: readonly Item[]): DocTag | undefined {
  const isFence = (text: string): boolean => /^(```|~~~)/.test(text);
  const lines = body.filter((item) => item.kind === "line").filter(({ text }) => text !== "" && !isFence(text));
  if (tag.text !== "" && !isFence(tag.text)) {
    const isTitle = lines.length > 0 && !/^["'[{\d]/.test(tag.text);
    return isTitle ? undefined : docTagOf(tag);
  }
  const text = lines.map((line) => line.text).join("\n");
  return lines.length === 1 || /^[[{]/.test(text) ? withValue(tag, text, lines) : undefined;
}
