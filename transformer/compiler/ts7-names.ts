/** Which names TypeScript 7 is asked about together, as a round trip costs as much as some dozens of answers. */
import type * as Ast from "typescript-7/ast";

/** A file that is asked about this often is likely to be asked about much more. */
const QUESTIONS_BEFORE_ALL = 8;

/** Given a name that must be looked up, gives the others that are worth looking up with it. */
export function companionFinder(kinds: typeof Ast.SyntaxKind): (name: Ast.Node) => Ast.Node[] {
  const questions = new Map<Ast.SourceFile, number>();
  const introducesName = new Set([
    kinds.TypeReference,
    kinds.ExpressionWithTypeArguments,
    kinds.Decorator,
    kinds.CallExpression,
    kinds.ArrayLiteralExpression,
  ]);
  return (name) => {
    const file = name.getSourceFile();
    const asked = (questions.get(file) ?? 0) + 1;
    questions.set(file, asked);
    if (asked !== QUESTIONS_BEFORE_ALL || file.fileName.includes("/node_modules/")) return [];
    const names: Ast.Node[] = [];
    const pending: Ast.Node[] = [file];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const isWanted = introducesName.has(node.kind);
      node.forEachChild((child) => {
        if (child.kind !== kinds.Identifier) pending.push(child);
        else if (isWanted) names.push(child);
      });
    }
    return names;
  };
}

/** The names of the types that the signatures of `functions` are written with. */
export function typeNamesIn(kinds: typeof Ast.SyntaxKind, functions: readonly Ast.Node[]): Ast.Node[] {
  const names: Ast.Node[] = [];
  const pending = functions.flatMap((node): Ast.Node[] => {
    const { parameters, type } = ((node as Ast.VariableDeclaration).initializer ?? node) as Ast.FunctionDeclaration;
    return [...(parameters ?? []), ...(type ? [type] : [])];
  });
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isReference = node.kind === kinds.TypeReference;
    node.forEachChild((child) => {
      if (child.kind !== kinds.Identifier) pending.push(child);
      else if (isReference) names.push(child);
    });
  }
  return names;
}
