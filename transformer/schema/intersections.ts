/** What an intersection stands for. The checker keeps many that no value can have, such as `string & { n: number }`. */
import type { Compiler, Type } from "../compiler/port.ts";
import { partsOf } from "../source/nodes.ts";
import { TYPIA_TAG } from "./fields.ts";
import { arrayItemsOf } from "./lists.ts";
import type { Match } from "./written/match.ts";

/** An object, a list or a built-in class. The keyword `object` alone says too little to be one. */
export function isHolder(compiler: Compiler, type: Type): boolean {
  const kinds = partsOf(compiler, type).map(compiler.typeKind);
  return kinds.every((kind) => /^(object|tuple|anyObject)$/.test(kind)) && kinds.some((kind) => kind !== "anyObject");
}

/** An object that only marks the type that it is intersected with. */
export const isBrand = (compiler: Compiler, type: Type): boolean =>
  compiler.indexesOf(type).length === 0 &&
  compiler
    .propertiesOf(type)
    .every(({ entity: { name }, unnamed }) => unnamed || name.startsWith("_") || name === TYPIA_TAG);

/** Whether `part` asks for data that a primitive or a list cannot have. */
function demandsData(compiler: Compiler, part: Type): boolean {
  if (!/^(object|tuple)$/.test(compiler.typeKind(part))) return false;
  if (compiler.indexesOf(part).length > 0) return true;
  return !isBrand(compiler, part) && compiler.propertiesOf(part).some(({ optional }) => !optional);
}

/**
 * Whether no JSON value is of this member's type. `string & { kind: "id" }` is a brand where someone wrote it, and
 * empty where the checker made it by crossing two unions or two declarations of one property.
 */
export function isEmpty(compiler: Compiler, { type, choice }: Match): boolean {
  if (compiler.typeKind(type) !== "intersection") return false;
  const parts = partsOf(compiler, type);
  const isList = (part: Type): boolean =>
    compiler.typeKind(part) === "tuple" || (compiler.typeKind(part) === "object" && !!arrayItemsOf(compiler, part));
  if (!isHolder(compiler, type)) {
    return parts.some(isList) || (!!choice?.isCrossed && parts.some((part) => demandsData(compiler, part)));
  }
  // The checker gives no properties to objects whose tags contradict each other.
  if (compiler.propertiesOf(type).length === 0) return parts.some((part) => compiler.propertiesOf(part).length > 0);
  return (
    !!choice?.isCrossed && parts.some(isList) && parts.some((part) => !isList(part) && demandsData(compiler, part))
  );
}
