/** Gives each `infer X` of a conditional type the hint of what stands at its place in the tested type. */
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { entityNamedBy } from "../../source/nodes.ts";
import { type Choice, type Hint, hintOf, type Scope } from "./hints.ts";
import { insideOfAccessed, itemsOf } from "./inside.ts";
import { follow, type Unfolding } from "./unfolding.ts";

/** A part of the type after `extends`, and the hint for it. The hint is unfolded only if the part has an `infer`. */
type Pair = [pattern: Syntax | undefined, hint: () => Hint];

function functionPairs(unfolding: Unfolding, pattern: Syntax, { atoms }: Choice): Pair[] {
  const { node, scope } = atoms.find((atom) => atom.node?.parameters) ?? {};
  if (!node) return [];
  const hintAt = (declaration: Syntax | undefined): Hint =>
    follow(unfolding, node, () => unfolding.unfold(unfolding.session.compiler.annotationsOf(declaration)?.type, scope));
  const given = listOf(node.parameters).filter(({ name }) => name?.text !== "this");
  const parameters = listOf(pattern.parameters).map(({ type, dotDotDotToken }, index): Pair => {
    const rest = (): Hint => hintOf({ key: "tuple", args: given.slice(index).map(hintAt) });
    return [type, dotDotDotToken ? rest : () => hintAt(given[index])];
  });
  return [...parameters, [pattern.type, () => hintAt(node)]];
}

function pairsOf(unfolding: Unfolding, pattern: Syntax, choice: Choice): Pair[] {
  const { compiler } = unfolding.session;
  const items = (): readonly Hint[] => itemsOf(unfolding, choice);
  switch (compiler.kind(pattern)) {
    case "ParenthesizedType":
    case "TypeOperator":
      return [[pattern.type, () => [choice]]];
    case "ArrayType":
      return [[pattern.elementType, () => items().flat()]];
    case "TupleType":
      return listOf(pattern.elements).map((element, index) => [element, () => items()[index] ?? []]);
    case "FunctionType":
      return functionPairs(unfolding, pattern, choice);
    case "TypeLiteral":
      return listOf(pattern.members).map(({ name, type }) => {
        const member = insideOfAccessed(unfolding, choice).members.get(name?.text ?? "");
        return [type, () => (member ? follow(unfolding, member.node, member.hint) : [])];
      });
    case "TypeReference": {
      const entity = entityNamedBy(compiler, pattern.typeName);
      const args = choice.atoms.find((atom) => atom.entity === entity)?.args;
      const isContainer = /^(Readonly)?(Array|Set|Map)$/.test(entity?.name ?? "");
      return listOf(pattern.typeArguments).map((each, index) => [
        each,
        () => (isContainer ? items() : args)?.[index] ?? [],
      ]);
    }
    default:
      return [];
  }
}

/** `scope` with the type parameters that the conditional type `node` infers. */
export function withInferred(unfolding: Unfolding, node: Syntax, scope: Scope): Scope {
  const inferred = new Map<Syntax, Hint>();
  const visit = ([pattern, hint]: Pair): void => {
    if (!pattern?.getText().includes("infer ")) return;
    if (unfolding.session.compiler.kind(pattern) === "InferType") {
      const parameter = pattern.typeParameter as Syntax;
      inferred.set(parameter, [...(inferred.get(parameter) ?? []), ...hint()]);
    } else {
      for (const choice of hint()) pairsOf(unfolding, pattern, choice).forEach(visit);
    }
  };
  visit([node.extendsType, () => unfolding.unfold(node.checkType, scope)]);
  return inferred.size > 0 ? new Map([...scope, ...inferred]) : scope;
}
