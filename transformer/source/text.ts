/** Reads tokens and comments from a file's text. `tsc` skips most comments when it parses, so its tree lacks them. */

import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Location, Span } from "../result.ts";

export interface Comment extends Span {
  text: string;
}

const COMMENT = /\s*(\/\*[\s\S]*?\*\/|(?:\/\/|^#!).*)/y;
const SPACE = /\s*/y;
const WORD = /[\w$]*/y;

/** What the sticky `pattern` matches at `offset`. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** The comments between `offset` and the next token. */
export function commentsAt(text: string, offset: number): Comment[] {
  const comments: Comment[] = [];
  for (let found = matchAt(COMMENT, text, offset); found; found = COMMENT.exec(text)) {
    const comment = found[1] as string;
    comments.push({ start: COMMENT.lastIndex - comment.length, end: COMMENT.lastIndex, text: comment });
  }
  return comments;
}

export const isDocComment = ({ text }: Comment): boolean => text.startsWith("/**") && text !== "/**/";

function startOf(node: Syntax): number {
  const { text } = node.getSourceFile();
  matchAt(SPACE, text, commentsAt(text, node.pos).at(-1)?.end ?? node.pos);
  return SPACE.lastIndex;
}

export const spanOf = (node: Syntax): Span => ({ start: startOf(node), end: node.end });

export const locationOf = (node: Syntax): Location => ({ fileName: node.getSourceFile().fileName, ...spanOf(node) });

/** The keyword that a node begins with, such as `const`, `keyof` or `extends`. */
export const firstWord = (node: Syntax): string => matchAt(WORD, node.getSourceFile().text, startOf(node))?.[0] ?? "";

export const hasModifier = (node: Syntax, ...words: string[]): boolean =>
  !!node.modifiers && listOf(node.modifiers).some((modifier) => words.includes(firstWord(modifier)));

/** The start of a node's text, for a message. */
export function excerpt(node: Syntax): string {
  const start = startOf(node);
  const text = node.getSourceFile().text.slice(start, Math.min(node.end, start + 200));
  const line = text.replace(/\s+/g, " ");
  return line.length > 60 ? `${line.slice(0, 57)}...` : line;
}
