/**
 * A default that is an expression, or that stands in a nested pattern, has no place in the schema. But a guard must know
 * that "absent" is not `undefined` there, and an approval must not outlast a change of it.
 */
import type { ToolSpec } from "../../runtime/spec/spec.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { hash } from "../source/hash.ts";
import type { Input } from "./input-schema.ts";
import type { Parameter } from "./parameters.ts";

interface WrittenDefault {
  keys: string[];
  text: string;
}

/** The defaults of a parameter or of an element of a pattern, and those in the pattern that destructures it further. */
function defaultsIn(node: Syntax | undefined, keys: string[]): WrittenDefault[] {
  const text = node?.initializer?.getText().replace(/\s/g, "") ?? "undefined";
  const own = text === "undefined" || keys.length === 0 ? [] : [{ keys, text }];
  const inner = listOf(node?.name?.elements).flatMap((element) => {
    const key = (element.propertyName ?? element.name)?.text;
    return key === undefined ? [] : defaultsIn(element, [...keys, key]);
  });
  return [...own, ...inner];
}

export function computedDefaults(
  root: Input["root"],
  parameters: readonly Parameter[],
): Pick<ToolSpec, "computed" | "defaults"> {
  const isComputed = ({ keys: [name = "", nested] }: WrittenDefault): boolean =>
    Object.hasOwn(root.properties, name) && (nested !== undefined || root.properties[name]?.default === undefined);
  const found = parameters
    .flatMap(({ name, declaration }) => defaultsIn(declaration, name === undefined ? [] : [name]))
    .filter(isComputed);
  if (found.length === 0) return {};
  return { computed: found.map(({ keys }) => keys.join(".")), defaults: hash(JSON.stringify(found), 8) };
}
