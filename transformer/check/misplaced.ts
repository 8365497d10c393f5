import { docCommentOf } from "../comments/attached.ts";
import { parseDocComment } from "../comments/index.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { markOf } from "../find/marks.ts";
import type { Diagnostic } from "../result.ts";
import { commentsAt, isDocComment, locationOf } from "../source/text.ts";

/** Each `@tool` that marked nothing and is not among `reported`. `nodes` are those whose text mentions it. */
export function checkMarks(context: Context, nodes: readonly Syntax[], reported: readonly Diagnostic[]): Diagnostic[] {
  const { compiler, claimed } = context;
  const diagnostics: Diagnostic[] = [];
  const { fileName, text } = (nodes[0] as Syntax).getSourceFile();
  const settled = new Set([...claimed].map((node) => docCommentOf(context, node)?.start));
  for (const { start } of reported.filter((fault) => fault.fileName === fileName)) settled.add(start);
  for (const node of nodes) {
    const isDecorator = compiler.kind(node) === "Decorator" && markOf(context, node.parent)?.decorator === node;
    if (isDecorator && !claimed.has(node.parent)) diagnostics.push(diagnose("misplacedTag", locationOf(node), {}));
    for (const comment of commentsAt(text, node.pos)) {
      if (settled.has(comment.start) || !isDocComment(comment) || !/@tool/i.test(comment.text)) continue;
      settled.add(comment.start);
      const tag = parseDocComment(comment.text, "auto").tags.find(({ name }) => name.toLowerCase() === "tool");
      if (!tag) continue;
      const at = { fileName, start: comment.start + tag.start, end: comment.start + tag.end };
      diagnostics.push(diagnose("misplacedTag", at, {}));
    }
  }
  return diagnostics;
}
