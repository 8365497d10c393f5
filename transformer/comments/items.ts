/** A comment once its tags are read, and before it is grouped into sections. */
import type { DocTag } from "./doc-comment.ts";
import type { Line } from "./lines.ts";
import type { DocName } from "./names.ts";
import type { TagRole } from "./tag-names.ts";

export interface Tag extends DocTag, Pick<Line, "indent" | "inline"> {
  kind: "tag";
  role: TagRole;
  /** What a `@param` describes. */
  names?: DocName[];
}

/** A comment is a list of these. */
export type Item = Line | Tag;

export const isBlank = (item: Item | undefined): boolean => item?.kind === "line" && item.text === "";

/** A line that can open a section or an entry. */
export const isWholeLine = (item: Item): boolean =>
  item.kind === "line" && item.text !== "" && !item.inline && !item.fenced;
