/** Which doc comment belongs to which declaration. Only doc comments count: the others are notes for programmers. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Location, Span } from "../result.ts";
import type { Session } from "../source/session.ts";
import { type Comment, commentsAt, isDocComment, matchAt } from "../source/text.ts";
import type { Doc } from "./doc-comment.ts";
import { parseDocComment } from "./index.ts";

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

/** A property's node takes in its semicolon, and so any comment before that. */
function commentBeforeSeparator(node: Syntax, text: string): Comment | undefined {
  const { end = node.end } = node.initializer ?? node.type ?? {};
  return end < node.end ? commentAfter(text, end) : undefined;
}

/** The comments before a declaration, and those among its decorators and modifiers. */
function commentsBefore(node: Syntax, text: string): Comment[] {
  const comments = commentsAt(text, node.pos);
  for (const { end } of node.modifiers ?? []) comments.push(...commentsAt(text, end));
  return comments;
}

const PROPERTY_TAG = /@prop(?:erty)?\b/y;
const AFTER_NAME = /(?:\s*=[^\]\n]*)?\]?[ \t]*(?:-[ \t])?/y;

/** In JavaScript, the text after the name in a `@property` tag, as if it were that property's own comment. */
function commentInTag(node: Syntax, text: string): Comment | undefined {
  if (!node.name || !matchAt(PROPERTY_TAG, text, node.pos)) return undefined;
  const start = node.name.end + (matchAt(AFTER_NAME, text, node.name.end)?.[0].length ?? 0);
  const [prose = ""] = text.slice(start, node.end).split(/\*\/|\n[\s*]*@/);
  return { start: start - 4, end: start + prose.length, text: `/** ${prose.replace(/\n[\s*]*$/, "")} */` };
}

/** One comment, or two for a member that has one before it and one after. */
function docCommentsOf({ compiler }: Session, node: Syntax): Comment[] {
  const { text } = node.getSourceFile();
  const inTag = commentInTag(node, text);
  if (inTag) return [inTag];
  const kind = compiler.kind(node);
  const isFirstVariable = kind === "VariableDeclaration" && node.parent.declarations?.[0] === node;
  const statement = isFirstVariable
    ? node.parent.parent
    : compiler.kind(node.parent) === "ReturnStatement" && node.parent;
  const before =
    commentsBefore(node, text).findLast(isDocComment) ??
    (statement ? commentsBefore(statement, text).findLast(isDocComment) : undefined);
  if (!MEMBER.test(kind)) return before ? [before] : [];
  const followsMember = !"({".includes(text.charAt(node.pos - 1));
  const isTaken = before && followsMember && commentAfter(text, node.pos)?.start === before.start;
  // A tool's comment is always above it, wherever the line breaks fall.
  const own = before && (!isTaken || before.text.includes("@tool")) ? [before] : [];
  const after = commentAfter(text, node.end) ?? commentBeforeSeparator(node, text);
  return after && !after.text.includes("@tool") ? [...own, after] : own;
}

export const docCommentOf = (session: Session, node: Syntax): Comment | undefined => docCommentsOf(session, node)[0];

function readDoc(session: Session, node: Syntax, format: DocFormat): Doc | undefined {
  const [first, second] = docCommentsOf(session, node);
  if (!first) return undefined;
  const at = { fileName: node.getSourceFile().fileName, start: first.start, end: first.end };
  const doc = Object.assign(parseDocComment(first.text, format), { at });
  if (!second) return doc;
  const { description, tags } = parseDocComment(second.text, format);
  const shift = second.start - first.start;
  return {
    ...doc,
    description: `${doc.description} ${description}`.trim(),
    tags: [...doc.tags, ...tags.map((tag) => ({ ...tag, start: tag.start + shift, end: tag.end + shift }))],
  };
}

export function docOf(session: Session, node: Syntax, format = session.options.docstringFormat): Doc | undefined {
  if (format !== session.options.docstringFormat) return readDoc(session, node, format);
  if (!session.docs.has(node)) session.docs.set(node, readDoc(session, node, format));
  return session.docs.get(node);
}
