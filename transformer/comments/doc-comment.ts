/** What a doc comment says, whatever its style. Offsets count from the start of the comment's text. */
import type { Location } from "../result.ts";

export interface DocSpan {
  start: number;
  end: number;
}

/** `@tool`, or a schema tag such as `@maximum 5`. The span covers the tag and its value. */
export interface DocTag extends DocSpan {
  /**
   * Without the `@`, in its proper spelling: a schema tag, a dotted one such as `items.minimum`, `deprecated`,
   * `hidden`, `ignore`, `internal`, or a pause option in camelCase. Only `tool` stays as it was written, so that a
   * miscased one can be reported.
   */
  name: string;
  /** The value, without gutters. For `@deprecated`: the reason. For `@tool`: the text from its opening bracket to the matching one, or nothing. */
  text: string;
}

/** One documented name. An entry with several names gives one each. The span covers the name. */
interface DocParameter extends DocSpan {
  /** Without `*`, `...`, brackets or a default. Can be a path, such as `opts.city` or `items[].sku`. */
  name: string;
  text: string;
  /** Schema tags written inside the entry. */
  tags: DocTag[];
}

export interface DocComment {
  /** The prose before the first section: wrapped lines joined, paragraphs, lists and fenced code kept. */
  description: string;
  returns: string;
  parameters: DocParameter[];
  /** Tags outside any parameter's entry, and every `@tool` and pause option. */
  tags: DocTag[];
}

/** A doc comment, and where it stands. */
export interface Doc extends DocComment {
  at: Location;
}
