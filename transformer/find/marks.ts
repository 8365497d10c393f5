/** Reads the `@tool` on a declaration. A near miss is a mark with a fault, so that it never runs as an unmarked tool. */
import { nearest } from "../../runtime/spec/nearest.ts";
import { docCommentOf, docOf, within } from "../comments/attached.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { isOwn } from "../source/known-names.ts";
import { entityNamedBy, isClass, isFunctionValue, unwrap } from "../source/nodes.ts";
import { type Comment, commentsAt, isDocComment } from "../source/text.ts";
import { NEAR_TAG } from "./mentions.ts";
import {
  asOwnOptions,
  type Mark,
  mayStatePause,
  NO_OPTIONS,
  optionsInCode,
  optionsInTag,
  unreadable,
  type WrittenOptions,
} from "./written-options.ts";

export const NO_MARK: Mark = { tag: NO_OPTIONS, decorated: NO_OPTIONS, options: NO_OPTIONS, decorator: undefined };

/** The name that toolwright exports `expression` under. */
export function ownNameOf(context: Context, expression: Syntax | undefined): string | undefined {
  const entity = entityNamedBy(context.compiler, expression);
  return isOwn(context, entity) ? entity.name : undefined;
}

export const isToolCall = (context: Context, node: Syntax | undefined): boolean =>
  context.compiler.kind(node) === "CallExpression" && ownNameOf(context, node?.expression) === "tool";

/** `@tool` as a tag would be written, but not in a doc comment that has itself been commented out. */
const PLAIN_TAG = /^(?!\/\/\s*\/?\*)(?:.*[\s/*])?@tool\s*(?:[({]|\*\/|$)|^\/[/*]+\s*@tool\b/ims;
export const PAUSE_WORD = /(?<!`)\b(requires_?(confirmation|user_?input)|user_?input_?fields|external_?execution)\b/i;

/** A slip in the tag's name would leave a function that is listed directly without its pause. */
function misspelt(fileName: string, { text, start }: Comment): WrittenOptions | undefined {
  const found = NEAR_TAG.exec(text);
  const name = found?.[1] ?? "";
  if (!found || name === "tool" || !nearest(name, ["tool"]) || !PAUSE_WORD.test(text)) return undefined;
  const at = { fileName, start: start + found.index, end: start + found.index + found[0].length };
  return { ...NO_OPTIONS, faults: [diagnose("miscasedTag", at, { name })] };
}

function readTag(context: Context, node: Syntax): WrittenOptions | undefined {
  const { compiler } = context;
  const { fileName, text } = node.getSourceFile();
  const comment = docCommentOf(context, node);
  const doc = comment && /@tool/i.test(comment.text) ? docOf(context, node) : undefined;
  const [tag, second] = doc?.tags.filter(({ name }) => name.toLowerCase() === "tool") ?? [];
  const statement = compiler.kind(node) === "VariableDeclaration" ? node.parent.parent : node;
  const stray = commentsAt(text, statement.pos).find(
    (each) => each.start !== comment?.start && PLAIN_TAG.test(each.text) && (!isDocComment(each) || each.start > 0),
  );
  if (stray) return { ...NO_OPTIONS, faults: [diagnose("tagInPlainComment", { fileName, ...stray }, {})] };
  if (!doc || !tag) return comment && misspelt(fileName, comment);

  const at = within(doc, tag);
  if (tag.name !== "tool") return { ...NO_OPTIONS, faults: [diagnose("miscasedTag", at, { name: tag.name })] };
  if (second) return unreadable(within(doc, second), "there is more than one @tool");
  const options = optionsInTag(tag.text, at, isClass(compiler, node) ? "kit" : "tool");
  const loose = options.faults.length === 0 && !mayStatePause(options) && PAUSE_WORD.exec(comment?.text ?? "");
  return loose ? unreadable(at, `"${loose[0]}" stands outside its brackets`) : options;
}

function readMark(context: Context, node: Syntax): Mark | undefined {
  const { compiler } = context;
  const value = node.initializer && unwrap(compiler, node.initializer);
  const tag =
    readTag(context, node) ?? (value && isFunctionValue(compiler, value) ? readTag(context, value) : undefined);
  const decorator = listOf(node.modifiers).find(
    (each) =>
      compiler.kind(each) === "Decorator" &&
      (isToolCall(context, each.expression) || ownNameOf(context, each.expression) === "tool"),
  );
  if (!tag && !decorator) return undefined;
  const place = isClass(compiler, node) ? "kit" : "tool";
  const decorated = optionsInCode(compiler, decorator?.expression?.arguments?.[0], place);
  return { tag: tag ?? NO_OPTIONS, decorated, options: asOwnOptions([tag ?? NO_OPTIONS, decorated]), decorator };
}

export function markOf(context: Context, node: Syntax): Mark | undefined {
  if (!context.marks.has(node)) context.marks.set(node, readMark(context, node));
  return context.marks.get(node);
}

export const firstMark = (context: Context, nodes: readonly Syntax[]): Mark | undefined =>
  nodes.map((node) => markOf(context, node)).find((mark) => mark);
