import type { Compiler, LiteralValue, Type } from "../compiler/port.ts";
import { partsOf } from "../source/nodes.ts";
import type { Draft } from "./draft.ts";
import { allOfPatterns, DIGITS, templatePattern } from "./patterns.ts";
import { type Place, type Reading, refuse } from "./reading.ts";
import type { Match } from "./written/match.ts";

function literalDraft(value: LiteralValue): Draft {
  if (typeof value === "bigint") return { type: "string", const: String(value), revive: "bigint" };
  return { type: typeof value as "string" | "number" | "boolean", const: value };
}

/** The parts that say what a value is. The objects beside them in an intersection are brands. */
const withoutBrands = (compiler: Compiler, type: Type): Type[] =>
  partsOf(compiler, type).filter((part) => !/^(object|tuple)$/.test(compiler.typeKind(part)));

/** `Int` is a number with this brand, which any mapped or inferred type keeps. */
export const isInt = (compiler: Compiler, type: Type): boolean =>
  partsOf(compiler, type).some(
    (part) =>
      compiler.typeKind(part) === "object" &&
      compiler.propertiesOf(part).some(({ entity }) => entity.name === "__toolwrightInt"),
  );

export function readPrimitive(reading: Reading, { type, choice, value }: Match, place: Place): Draft {
  if (value !== undefined) return literalDraft(value);
  const { compiler } = reading.session;
  const parts = withoutBrands(compiler, type);
  const kinds = parts.map((part) => compiler.typeKind(part));
  if (kinds.includes("generic")) return refuse(reading, "openGeneric", place, {});
  if (kinds.includes("literal")) {
    const value = compiler.literalOf(parts[kinds.indexOf("literal")] as Type);
    const isJson = typeof value !== "number" || Number.isFinite(value);
    return isJson ? literalDraft(value) : refuse(reading, "unsupportedType", place, { what: `the number ${value}` });
  }
  if (kinds.includes("template") || kinds.includes("casing")) {
    const patterns = parts.filter((_, at) => kinds[at] !== "string").map((part) => templatePattern(compiler, part));
    if (patterns.includes(undefined)) return refuse(reading, "unsupportedType", place, { what: "an open template" });
    return { type: "string", pattern: allOfPatterns((patterns as string[]).sort()) };
  }
  const [kind] = kinds;
  switch (kind) {
    case "string":
    case "null":
      return { type: kind };
    case "number":
      return { type: isInt(compiler, type) ? "integer" : "number" };
    case "bigint":
      return { type: "string", pattern: `^${DIGITS}$`, revive: "bigint" };
    case "anyObject":
      return { type: "object" };
    case "unknown":
      return {};
    case "any":
      return place.inferred && !choice ? refuse(reading, "implicitAny", place, {}) : {};
    case "unresolved":
      return reading.faults.length > 0 && !place.isForeign ? {} : refuse(reading, "unresolvedType", place, {});
    default:
      return refuse(reading, "unsupportedType", place, {
        what: kind === "symbol" ? "a symbol" : "an enum with computed values",
      });
  }
}
