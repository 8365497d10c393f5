import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import type { Span } from "../../result.ts";
import { appendMember } from "./append.ts";

const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length });

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}: ${oneLine(each)}`);
  return `{ ${members.join(", ")} }`;
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

/** Sets the value at `path`, keeping comments and layout. An index past the end of a list appends to it. */
export function setJson(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return text.slice(0, node.offset) + oneLine(value) + text.slice(spanOf(node).end);
  const key = path.at(-1);
  if (key === undefined) return `${text}${oneLine(value)}\n`;
  const isIndex = typeof key === "number";
  const parent = nodeAt(text, path.slice(0, -1));
  if (!parent?.children) return setJson(text, path.slice(0, -1), isIndex ? [value] : { [key]: value });
  const last = parent.children.at(-1);
  const member = isIndex ? oneLine(value) : `${JSON.stringify(key)}: ${oneLine(value)}`;
  return appendMember(text, spanOf(parent), last && spanOf(last), member);
}
