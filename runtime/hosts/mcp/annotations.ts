/** Tool options as MCP's annotations, and back. */
import type { ToolOptions } from "../../tools/tool-options.ts";

const HINTS = { readOnly: "readOnlyHint", destructive: "destructiveHint", idempotent: "idempotentHint" } as const;
const OPTIONS = Object.keys(HINTS) as (keyof typeof HINTS)[];

export function annotationsOf(options: ToolOptions): Record<string, boolean | undefined> | undefined {
  const stated = OPTIONS.filter((option) => options[option] !== undefined);
  return stated.length > 0 ? Object.fromEntries(stated.map((option) => [HINTS[option], options[option]])) : undefined;
}

/** The options that a listed tool states. A hint of the wrong type counts as none. */
export function optionsOf(listed: { title?: unknown; annotations?: unknown }): ToolOptions {
  const annotations = Object(listed.annotations);
  const options: ToolOptions = {};
  const title = listed.title ?? annotations.title;
  if (typeof title === "string" && title.trim()) options.title = title;
  for (const option of OPTIONS) {
    if (typeof annotations[HINTS[option]] === "boolean") options[option] = annotations[HINTS[option]];
  }
  return options;
}
