/** Applies edits to a syntax tree while the compiler emits it, for ts-patch. */
import type TS from "typescript";
import { KEYS } from "../../runtime/spec/spec.ts";
import type { Edit } from "../result.ts";

import { innermostFirst } from "./order.ts";

type CheckEdit = Extract<Edit, { kind: "check" }>;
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
  const name = (value: string): TS.Identifier => factory.createIdentifier(value);
  const arrow = (parameters: string[], body: TS.Expression): TS.Expression => {
    const declared = parameters.map((each) => factory.createParameterDeclaration(undefined, undefined, each));
    return factory.createArrowFunction(undefined, undefined, declared, undefined, undefined, body);
  };

  function check({ json, isMethod }: CheckEdit): TS.Expression {
    const guard = callGlobal("Reflect", "get", [name("globalThis"), symbol("guard")]);
    const optional = factory.createToken(ts.SyntaxKind.QuestionDotToken);
    const callee = factory.createPropertyAccessChain(guard, optional, isMethod ? "checkMethod" : "check");
    const values = (JSON.parse(json) as string[]).map(text);
    return factory.createCallChain(callee, undefined, undefined, isMethod ? [...values, factory.createThis()] : values);
  }

  function withCheck(node: TS.Expression, edit: CheckEdit): TS.Expression {
    if (edit.form === "expression") return factory.createComma(check(edit), node);
    const parameters = ["fn", "owner", "values"];
    const trap = arrow(
      parameters,
      factory.createComma(check(edit), callGlobal("Reflect", "apply", parameters.map(name))),
    );
    const proxy = factory.createPropertyAccessExpression(name("globalThis"), "Proxy");
    return factory.createNewExpression(proxy, undefined, [node, object(["apply", trap])]);
  }

  function withMethod(owner: TS.Expression, method: string, json: string): TS.Expression {
    const envelope = object([symbol("site"), text(json)], ["owner", name("owner")], ["method", text(method)]);
    const holder = factory.createLogicalAnd(name("owner"), object([text(method), envelope]));
    return factory.createCallExpression(arrow(["owner"], holder), undefined, [owner]);
  }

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
  function reference(statement: TS.VariableStatement, variable: string): TS.Expression {
    const declaration = statement.declarationList.declarations.find((each) => each.name.getText(file) === variable);
    return ts.setOriginalNode(name(variable), declaration?.name);
  }

  /** The statements that go at the top of a block: the specs of its functions, a check, the mark of a file. */
  function hoistedIn(block: TS.Node, statements: readonly TS.Statement[]): TS.Statement[] {
    const own = ts.isSourceFile(block) ? edits.filter(({ kind }) => kind === "pauses") : editsAt(block);
    return [...own, ...statements.filter(ts.isFunctionDeclaration).flatMap(editsAt)].flatMap((edit) => {
      if (edit.kind === "function") return attach(name(edit.name), edit.json);
      if (edit.kind === "check") return factory.createExpressionStatement(check(edit));
      if (edit.kind !== "pauses") return [];
      const values = [name("globalThis"), symbol("pauses"), factory.createTrue()];
      return factory.createExpressionStatement(callGlobal("Reflect", "set", values));
    });
  }

  function hoistIn(original: TS.Node, node: TS.Node): TS.Node {
    const { statements: before } = original as Partial<TS.Block>;
    const hoisted = before ? hoistedIn(original, before) : [];
    if (!before || hoisted.length === 0) return node;
    const visited = (node as TS.Block).statements;
    const found = before.findIndex((each) => !ts.isExpressionStatement(each) || !ts.isStringLiteral(each.expression));
    const first = found < 0 ? before.length : found;
    const list = [...visited.slice(0, first), ...hoisted, ...visited.slice(first)];
    const statements = ts.setTextRange(factory.createNodeArray(list), before);
    if (ts.isSourceFile(node)) return factory.updateSourceFile(node, statements);
    if (ts.isModuleBlock(node)) return factory.updateModuleBlock(node, statements);
    if (ts.isCaseClause(node)) return factory.updateCaseClause(node, node.expression, statements);
    if (ts.isDefaultClause(node)) return factory.updateDefaultClause(node, statements);
    return factory.updateBlock(node as TS.Block, statements);
  }

  function visit(original: TS.Node): TS.Node | TS.Node[] {
    if (!holdsEdit(original)) return original;
    const own = editsAt(original).sort(innermostFirst);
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
      else if (edit.kind === "owner") node = withMethod(node, edit.method, edit.json);
      else if (edit.kind === "check") node = withCheck(node, edit);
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
