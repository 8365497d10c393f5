/** Follows a function value back to where it was written. */
import type { Compiler, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { constantValue, holderOf, isFunctionValue, isObjectType, lastName, unwrap } from "../source/nodes.ts";
import { hasModifier } from "../source/text.ts";

export interface Trace {
  /** The declarations passed, nearest first. Their comments may describe the function. */
  holders: Syntax[];
  /** How many of `holders` hold this very function object. The rest hold one that it was bound or made from. */
  exact: number;
  end: Syntax;
  /** `unknown`: a variable, a parameter or a choice, whose type may stand for several functions. */
  ending: "function" | "declared" | "call" | "unknown";
  isCopy: boolean;
}

const MAX_HOPS = 64;

/** For `const { create } = client`, the package's declaration of `create`. */
function declaredMember(compiler: Compiler, element: Syntax): Syntax | undefined {
  const holder = constantValue(compiler, element.parent.parent);
  const name = (element.propertyName ?? element.name)?.text;
  const type = holder && compiler.typeAt(holder);
  if (!type || !isObjectType(compiler, type) || compiler.kind(element.parent) !== "ObjectBindingPattern")
    return undefined;
  const property = compiler.propertiesOf(type).find(({ entity }) => entity.name === name);
  const [declaration] = property ? compiler.declarationsOf(property.entity) : [];
  return declaration?.getSourceFile().isDeclarationFile && compiler.kind(declaration) !== "Other"
    ? declaration
    : undefined;
}

export function trace(compiler: Compiler, start: Syntax): Trace {
  const holders: Syntax[] = [];
  let exact: number | undefined;
  let node = start;
  const stop = (ending: Trace["ending"]): Trace => ({
    holders,
    exact: exact ?? holders.length,
    end: node,
    ending,
    isCopy: exact !== undefined || ending === "call",
  });
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    node = unwrap(compiler, node);
    const kind = compiler.kind(node);
    const key = compiler.kind(node.argumentExpression) === "StringLiteral" ? node.argumentExpression : undefined;
    const name = lastName(compiler, node) ?? key;
    let next: Syntax | undefined;
    if (name) {
      const entity = compiler.entityAt(name);
      const declarations = (entity ? compiler.declarationsOf(entity) : []).filter(
        (each) => !/^(Interface|TypeAlias)Declaration$/.test(compiler.kind(each)),
      );
      next = declarations.find((each) => each.body && each.parameters) ?? declarations[0];
      holders.push(...declarations.filter((each) => each !== next && each.parameters));
    } else if (kind === "CallExpression") {
      if (node.expression?.name?.text !== "bind") return stop("call");
      exact ??= holders.length;
      next = node.expression.expression;
    } else if (kind === "ExpressionWithTypeArguments") {
      next = node.expression;
    } else {
      holders.push(node);
      if (node.parameters) return stop(node.body ? "function" : "declared");
      if (kind === "ShorthandPropertyAssignment") next = node.name;
      else if (kind === "ExportAssignment") next = node.expression;
      else if (kind === "BindingElement") next = declaredMember(compiler, node);
      else if (kind.startsWith("Property")) next = node.initializer;
      else next = constantValue(compiler, node);
      const isAmbient = node.getSourceFile().isDeclarationFile || hasModifier(node.parent.parent ?? node, "declare");
      const isPicked = kind === "BindingElement" && compiler.kind(node.parent) === "ObjectBindingPattern";
      if (!next && (isAmbient || isPicked || kind.startsWith("Property"))) return stop("declared");
    }
    if (!next) break;
    node = next;
  }
  return stop("unknown");
}

/** The declaration of a type's one signature, and the variable or property that holds it. */
export function signatureHolders(compiler: Compiler, type: Type): Syntax[] {
  const declaration = compiler.signaturesOf(type)[0]?.declaration;
  if (!declaration) return [];
  const holder = holderOf(compiler, declaration);
  const isHeld = isFunctionValue(compiler, declaration) && /^(Variable|Property|ExportAss)/.test(compiler.kind(holder));
  return isHeld ? [holder, declaration] : [declaration];
}
