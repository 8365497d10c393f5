import { listOf, type Syntax } from "../compiler/syntax.ts";
import { declarationsNamedBy, memberNamed } from "../source/nodes.ts";
import type { Session } from "../source/session.ts";
import { docCommentOf } from "./attached.ts";

/** The nearest documented member that `member` implements or overrides, whose comment an editor shows for it. */
export function documentedAncestor(session: Session, member: Syntax): Syntax | undefined {
  const { compiler } = session;
  const name = member.name?.text;
  if (name === undefined || !member.parent.heritageClauses) return undefined;
  const holders = new Set([member.parent]);
  for (const holder of holders) {
    if (compiler.isStandardLibrary(holder.getSourceFile().fileName)) continue;
    const found = holder !== member.parent && memberNamed(holder, name);
    if (found && docCommentOf(session, found)) return found;
    for (const base of listOf(holder.heritageClauses).flatMap((clause) => listOf(clause.types))) {
      for (const declaration of declarationsNamedBy(compiler, base.expression ?? base.typeName))
        holders.add(declaration);
    }
  }
  return undefined;
}
