/** A default that is an expression has no place in a schema, but a guard must know that "absent" is not `undefined`. */
import type { ToolSpec } from "../../runtime/spec/spec.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Input } from "./input-schema.ts";
import type { Parameter } from "./parameters.ts";

const hasDefault = (node: Syntax | undefined): boolean =>
  !!node?.initializer && node.initializer.getText() !== "undefined";

/** The parameter's own name, or those in the pattern that destructures it, where a default is written. */
function namesWithDefaults({ name, declaration }: Parameter): string[] {
  if (name !== undefined) return hasDefault(declaration) ? [name] : [];
  const elements = listOf(declaration?.name?.elements).filter(hasDefault);
  return elements.flatMap((element) => (element.propertyName ?? element.name)?.text ?? []);
}

export function computedDefaults(root: Input["root"], parameters: readonly Parameter[]): Pick<ToolSpec, "computed"> {
  const isComputed = (name: string): boolean =>
    Object.hasOwn(root.properties, name) && root.properties[name]?.default === undefined;
  const computed = parameters.flatMap(namesWithDefaults).filter(isComputed);
  return computed.length > 0 ? { computed } : {};
}
