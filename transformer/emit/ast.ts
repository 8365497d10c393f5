/** Applies edits to a syntax tree while the compiler emits it, for ts-patch. */
import type TS from "typescript";
import { KEYS } from "../../runtime/spec/spec.ts";
import type { Edit } from "../result.ts";

type ClassEdit = Extract<Edit, { kind: "class" }>;

function editFile(
  ts: typeof TS,
  context: TS.TransformationContext,
  file: TS.SourceFile,
  edits: readonly Edit[],
): TS.SourceFile {
  const { factory } = context;
  const text = (value: string): TS.Expression => factory.createStringLiteral(value, true);
  // `globalThis`, as a module may have its own `Object` or `Symbol`.
  const callGlobal = (owner: string, method: string, args: TS.Expression[]): TS.Expression =>
    factory.createCallExpression(
      [owner, method].reduce<TS.Expression>(
        factory.createPropertyAccessExpression,
        factory.createIdentifier("globalThis"),
      ),
      undefined,
      args,
    );
  const symbol = (key: keyof typeof KEYS): TS.Expression => callGlobal("Symbol", "for", [text(KEYS[key])]);
  const object = (...entries: [string | TS.Expression, TS.Expression][]): TS.Expression =>
    factory.createObjectLiteralExpression(
      entries.map(([key, value]) =>
        factory.createPropertyAssignment(
          typeof key === "string" ? key : factory.createComputedPropertyName(key),
          value,
        ),
      ),
    );
  const define = (target: TS.Expression, key: keyof typeof KEYS, value: TS.Expression): TS.Expression =>
    callGlobal("Object", "defineProperty", [target, symbol(key), object(["value", value])]);
  const attach = (target: TS.Expression, json: string): TS.Statement =>
    factory.createExpressionStatement(define(target, "tool", text(json)));

  const byEnd = new Map<number, Edit[]>();
  for (const edit of edits) byEnd.set(edit.end, [...(byEnd.get(edit.end) ?? []), edit]);
  const ends = [...byEnd.keys()].sort((a, b) => a - b);
  const holdsEdit = ({ pos, end }: TS.Node): boolean => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) > pos) high = middle;
      else low = middle + 1;
    }
    return (ends[low] ?? Infinity) <= end;
  };
  const editsAt = (node: TS.Node): Edit[] =>
    byEnd.get(node.end)?.filter(({ start }) => start === node.getStart(file)) ?? [];

  function editClass(node: TS.ClassLikeDeclaration, { json, decorators }: ClassEdit): TS.Node {
    const uses = new Map(decorators.map((use) => [use.end, use]));
    const given: [TS.Expression, TS.Expression][] = [];
    const undecorate = (child: TS.Node): TS.Node | undefined => {
      const use = ts.isDecorator(child) && uses.get(child.end);
      if (!use) return child;
      const [argument] = ts.isCallExpression(child.expression) ? child.expression.arguments : [];
      if (argument) given.push([text(use.method), argument]);
      return undefined;
    };
    const members = node.members.map((member) => ts.visitEachChild(member, undecorate, context));
    const prototype = (): TS.Expression => factory.createPropertyAccessExpression(factory.createThis(), "prototype");
    const definitions = [define(prototype(), "kit", text(json))];
    if (given.length > 0) definitions.push(define(prototype(), "decorators", object(...given)));
    members.unshift(
      factory.createClassStaticBlockDeclaration(
        factory.createBlock(definitions.map(factory.createExpressionStatement), true),
      ),
    );
    const parts = [node.modifiers, node.name, node.typeParameters, node.heritageClauses, members] as const;
    return ts.isClassDeclaration(node)
      ? factory.updateClassDeclaration(node, ...parts)
      : factory.updateClassExpression(node as TS.ClassExpression, ...parts);
  }

  /** A use of a variable that later transforms can resolve, as CommonJS turns an export into `exports.name`. */
  function reference(statement: TS.VariableStatement, name: string): TS.Expression {
    const declaration = statement.declarationList.declarations.find((each) => each.name.getText(file) === name);
    return ts.setOriginalNode(factory.createIdentifier(name), declaration?.name);
  }

  function withHoisted(
    original: readonly TS.Statement[],
    visited: readonly TS.Statement[],
  ): TS.Statement[] | undefined {
    const hoisted = original
      .filter(ts.isFunctionDeclaration)
      .flatMap(editsAt)
      .filter((edit) => edit.kind === "function");
    if (hoisted.length === 0) return undefined;
    const first = original.findIndex(({ pos }) => pos === hoisted[0]?.blockStart);
    const statements = hoisted.map(({ name, json }) => attach(factory.createIdentifier(name), json));
    return [...visited.slice(0, first), ...statements, ...visited.slice(first)];
  }

  function hoistIn(original: TS.Node, node: TS.Node): TS.Node {
    const { statements: before } = original as Partial<TS.Block>;
    const list = before && withHoisted(before, (node as TS.Block).statements);
    if (!list) return node;
    const statements = ts.setTextRange(factory.createNodeArray(list), before);
    if (ts.isSourceFile(node)) return factory.updateSourceFile(node, statements);
    if (ts.isModuleBlock(node)) return factory.updateModuleBlock(node, statements);
    if (ts.isCaseClause(node)) return factory.updateCaseClause(node, node.expression, statements);
    if (ts.isDefaultClause(node)) return factory.updateDefaultClause(node, statements);
    return factory.updateBlock(node as TS.Block, statements);
  }

  function visit(original: TS.Node): TS.Node | TS.Node[] {
    if (!holdsEdit(original)) return original;
    const own = editsAt(original).sort((a, b) => +(a.kind === "site") - +(b.kind === "site"));
    const isShorthand = ts.isShorthandPropertyAssignment(original);
    let node: TS.Node = isShorthand ? original.name : hoistIn(original, ts.visitEachChild(original, visit, context));
    const after: TS.Node[] = [];
    for (const edit of own) {
      const json = text(edit.json);
      if (edit.kind === "class" && ts.isClassLike(node)) node = editClass(node, edit);
      else if (edit.kind === "variable" && ts.isVariableStatement(original))
        after.push(attach(reference(original, edit.name), edit.json));
      else if (!ts.isExpression(node)) continue;
      else if (edit.kind === "define") node = define(node, edit.key, json);
      else if (edit.kind === "site") node = object([symbol("site"), json], ["target", node]);
      else if (edit.kind === "argument" && ts.isCallExpression(node)) {
        node = factory.updateCallExpression(node, node.expression, node.typeArguments, [json]);
      }
    }
    if (isShorthand) return factory.createPropertyAssignment(original.name.text, node as TS.Expression);
    return after.length > 0 ? [node, ...after] : node;
  }

  return hoistIn(file, ts.visitEachChild(file, visit, context)) as TS.SourceFile;
}

/** Must be the first `before` transformer, as edits are placed by their offsets in the source. */
export function editTransformer(
  ts: typeof TS,
  editsOf: (file: TS.SourceFile) => readonly Edit[],
): TS.TransformerFactory<TS.SourceFile> {
  return (context) => (file) => {
    const edits = editsOf(file);
    return edits.length > 0 ? editFile(ts, context, file, edits) : file;
  };
}
