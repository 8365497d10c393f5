import { stripComments } from "jsonc-parser";
import type { Span } from "../../result.ts";

export const lineBreakOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/**
 * Adds `member` at the end of the object or array at `container`, in JSON or JavaScript. It follows the layout that is
 * there, and moves nothing: a formatting editor would rewrite the neighbouring lines.
 */
export function appendMember(text: string, container: Span, last: Span | undefined, member: string): string {
  const close = container.end - 1;
  const at = text.slice(0, close).trimEnd().length;
  const hasComma = !!last && stripComments(text.slice(last.end, close)).includes(",");
  const ownLine = text.slice(at, close).includes("\n");
  const step = /^[ \t]+(?=["\w])/m.exec(text)?.[0] ?? "  ";
  const indent = last ? indentAt(text, last.start) : indentAt(text, container.start) + step;
  const gap = ownLine ? lineBreakOf(text) + indent : last ? " " : "";
  const head = last && !hasComma ? `${text.slice(0, last.end)},${text.slice(last.end, at)}` : text.slice(0, at);
  return `${head}${gap}${member}${hasComma ? "," : ""}${text.slice(at)}`;
}
