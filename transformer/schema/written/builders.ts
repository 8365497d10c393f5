/**
 * Types that a library infers from a value, as in `z.infer<typeof order>` or `typeof users.$inferInsert`. No written
 * type leads through the call that built the value, so the call itself is searched for comments and rules.
 */
import type { Compiler } from "../../compiler/port.ts";
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { constantValue, declarationsNamedBy, unwrap } from "../../source/nodes.ts";
import type { Unfolding } from "./unfolding.ts";

/** The call that gave its value to the constant that `name` is, or starts with. */
export function builderCallOf(compiler: Compiler, name: Syntax | undefined): Syntax | undefined {
  if (name && compiler.kind(name) === "QualifiedName") return builderCallOf(compiler, name.left);
  const value = constantValue(compiler, declarationsNamedBy(compiler, name)[0]);
  const call = value && unwrap(compiler, value);
  return compiler.kind(call) === "CallExpression" ? call : undefined;
}

/** The properties, by name, of the one object given to a builder that has all of `names`. */
export function builtFrom(
  { session: { compiler }, builders }: Unfolding,
  names: readonly string[],
): Map<string, Syntax> | undefined {
  const objects = [...builders]
    .flatMap((call) => listOf(call.arguments))
    .filter((argument) => compiler.kind(argument) === "ObjectLiteralExpression")
    .map((object) => new Map(listOf(object.properties).map((each) => [each.name?.text ?? "", each])))
    .filter((properties) => names.every((name) => properties.has(name)));
  return objects.length === 1 ? objects[0] : undefined;
}
