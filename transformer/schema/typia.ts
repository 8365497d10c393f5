/** typia's type tags, such as `number & tags.Minimum<0>`, read as the doc tags of the same names. */
import type { Compiler, Type } from "../compiler/port.ts";
import { compare, partsOf, presentMembers } from "../source/nodes.ts";
import { CONSTRAINTS } from "./constraints.ts";
import { TYPIA_TAG } from "./fields.ts";

export interface TypeTag {
  name: string;
  text: string;
}

function propertyOf(compiler: Compiler, holder: Type | undefined, name: string): Type | undefined {
  const property = holder && compiler.propertiesOf(holder).find(({ entity }) => entity.name === name);
  return property && presentMembers(compiler, compiler.typeOf(property.entity))[0];
}

function tagsOfPart(compiler: Compiler, part: Type): TypeTag[] {
  const facts = compiler.typeKind(part) === "object" ? propertyOf(compiler, part, TYPIA_TAG) : undefined;
  const [name, value] = ["kind", "value"].map((key) => {
    const type = propertyOf(compiler, facts, key);
    return type && compiler.typeKind(type) === "literal" ? compiler.literalOf(type) : undefined;
  });
  if (typeof name !== "string" || value === undefined) return [];
  const text = String(value);
  if (name === "type") {
    if (typeof value !== "string" || !value.includes("int")) return [];
    return [{ name: "integer", text: "" }, ...(value.startsWith("u") ? [{ name: "minimum", text: "0" }] : [])];
  }
  if (name === "default" || name === "example")
    return [{ name, text: typeof value === "string" ? JSON.stringify(value) : text }];
  // Between slashes, a pattern is taken as it is.
  return Object.hasOwn(CONSTRAINTS, name) ? [{ name, text: name === "pattern" ? `/${text}/` : text }] : [];
}

export function typiaTagsOf(compiler: Compiler, type: Type): TypeTag[] {
  if (compiler.typeKind(type) !== "intersection") return [];
  const tags = partsOf(compiler, type).flatMap((part) => tagsOfPart(compiler, part));
  return tags.sort((a, b) => compare(a.name, b.name) || compare(a.text, b.text));
}
