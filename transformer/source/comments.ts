/** Which doc comment belongs to which declaration. Only doc comments count: the others are notes for programmers. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import type { Location, Span } from "../analysis/result.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { DocComment } from "../docs/doc-comment.ts";
import { parseDocComment } from "../docs/index.ts";
import type { Session } from "./session.ts";
import { type Comment, commentsAt, isDocComment, matchAt } from "./text.ts";

export interface Doc extends DocComment {
  at: Location;
}

/** Where a part of a doc comment stands in its file. */
export const within = ({ at }: Doc, part: Span): Location => ({
  fileName: at.fileName,
  start: at.start + part.start,
  end: at.start + part.end,
});

const MEMBER = /^(Parameter|Property(Signature|Declaration|Assignment))$/;
const SEPARATOR = /[ \t]*[,;]?[ \t]*(?=\/\*\*)/y;
const CLOSES_MEMBER = /[ \t]*(?:[,;)}\r\n]|\/\/|$)/y;

/** A comment after a member on its line, with no other member after it. */
function commentAfter(text: string, offset: number): Comment | undefined {
  const gap = matchAt(SEPARATOR, text, offset);
  const comment = gap && commentsAt(text, offset + gap[0].length)[0];
  return comment && isDocComment(comment) && matchAt(CLOSES_MEMBER, text, comment.end) ? comment : undefined;
}

/** The comments before a declaration, and those among its decorators and modifiers. */
function commentsBefore(node: Syntax, text: string): Comment[] {
  return [node.pos, ...listOf(node.modifiers).map(({ end }) => end)].flatMap((offset) => commentsAt(text, offset));
}

export function docCommentOf({ compiler }: Session, node: Syntax): Comment | undefined {
  const { text } = node.getSourceFile();
  const kind = compiler.kind(node);
  const before = commentsBefore(node, text).findLast(isDocComment);
  if (kind === "VariableDeclaration" && !before && node.parent.declarations?.[0] === node) {
    return commentsBefore(node.parent.parent, text).findLast(isDocComment);
  }
  if (!MEMBER.test(kind)) return before;
  const followsMember = !"({".includes(text.charAt(node.pos - 1));
  const isTaken = before && followsMember && commentAfter(text, node.pos)?.start === before.start;
  // A tool's comment is always above it, wherever the line breaks fall.
  if (before && (!isTaken || before.text.includes("@tool"))) return before;
  const after = commentAfter(text, node.end);
  return after?.text.includes("@tool") ? undefined : after;
}

export function docOf(session: Session, node: Syntax, format?: DocFormat): Doc | undefined {
  const read = (): Doc | undefined => {
    const comment = docCommentOf(session, node);
    if (!comment) return undefined;
    const at = { fileName: node.getSourceFile().fileName, start: comment.start, end: comment.end };
    return { ...parseDocComment(comment.text, format ?? session.options.docstringFormat), at };
  };
  if (format && format !== session.options.docstringFormat) return read();
  if (!session.docs.has(node)) session.docs.set(node, read());
  return session.docs.get(node);
}
