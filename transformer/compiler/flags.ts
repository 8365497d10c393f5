/** Both APIs name their flags alike and number them differently. These read them by name. */
import type { Entity, Property, TupleElement, TypeKind } from "./port.ts";

const KIND_BY_FLAG = [
  ["Union", "union"],
  ["Intersection", "intersection"],
  ["Object", "object"],
  ["String", "string"],
  ["Number", "number"],
  ["Literal", "literal"],
  ["Undefined", "undefined"],
  ["Void", "undefined"],
  ["Null", "null"],
  ["Any", "any"],
  ["Unknown", "unknown"],
  ["Never", "never"],
  ["BigInt", "bigint"],
  ["ESSymbolLike", "symbol"],
  ["TemplateLiteral", "template"],
  ["StringMapping", "casing"],
  ["NonPrimitive", "anyObject"],
  ["Enum", "computedEnum"],
] as const;

interface FlagNames {
  TypeFlags: Record<(typeof KIND_BY_FLAG)[number][0], number>;
  ElementFlags: Record<"Required" | "Optional", number>;
  SymbolFlags: Record<"Optional", number>;
}

interface FlagReader {
  typeKind(flags: number): TypeKind;
  arity(flags: number): TupleElement["arity"];
  property(symbol: { flags: number; escapedName: unknown }): Property;
}

export function flagReader({ TypeFlags, ElementFlags, SymbolFlags }: FlagNames): FlagReader {
  const kinds = KIND_BY_FLAG.map(([flag, kind]) => ({ flag: TypeFlags[flag], kind }));
  const known = new Map<number, TypeKind>();
  return {
    typeKind(flags) {
      if (!known.has(flags)) known.set(flags, kinds.find(({ flag }) => flags & flag)?.kind ?? "generic");
      return known.get(flags) as TypeKind;
    },
    arity: (flags) =>
      flags & ElementFlags.Required ? "required" : flags & ElementFlags.Optional ? "optional" : "rest",
    property: (symbol) => ({
      entity: symbol as unknown as Entity,
      optional: (symbol.flags & SymbolFlags.Optional) !== 0,
      unnamed: /^__[@#]/.test(symbol.escapedName as string),
    }),
  };
}
