import type * as Ast from "typescript-7/ast";
import type * as Sync from "typescript-7/sync";
import type { Queries } from "./ts7-queries.ts";

/**
 * For an object that is written as an argument: the type of its parameter in the one signature that
 * declares each of the object's keys there. To give the contextual type, the compiler would resolve the whole call, and so
 * compare every function in a list of tools with every other.
 */
export function declaredTypeAt(node: Ast.Node, kinds: typeof Ast.SyntaxKind, queries: Queries): Sync.Type | undefined {
  const call = node.parent as Ast.CallExpression | Ast.NewExpression;
  const isNew = call.kind === kinds.NewExpression;
  if (node.kind !== kinds.ObjectLiteralExpression || !(isNew || call.kind === kinds.CallExpression)) return undefined;
  const args: Ast.Node[] = [...(call.arguments ?? [])];
  if (args.some(({ kind }) => kind === kinds.SpreadElement)) return undefined;

  const callee = queries.typeAt.one(call.expression);
  const signatures = isNew ? callee.getConstructSignatures() : queries.signatures.one(callee);
  const parameters = queries.parameters.all(signatures).flatMap((all) => all[args.indexOf(node)] ?? []);
  const keys = [...(node as Ast.ObjectLiteralExpression).properties].flatMap(
    (property) => (property as { name?: { text?: string } }).name?.text ?? [],
  );
  const declaresKeys = (member: Sync.Type): boolean => {
    const names = member.isObjectType() || member.isIntersectionType() ? queries.properties.one(member) : [];
    return keys.length > 0 && keys.every((key) => names.some(({ name }) => name === key));
  };
  const fitting = queries.typeOf
    .all(parameters)
    .filter((type) => (type.isUnionType() ? queries.parts.one(type) : [type]).some(declaresKeys));
  return fitting.length === 1 ? fitting[0] : undefined;
}
