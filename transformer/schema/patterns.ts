/** Regular expressions for template literal types. The model's text meets them, so none may backtrack without end. */
import type { Compiler, Type } from "../compiler/port.ts";
import { partsOf } from "../source/nodes.ts";

export const DIGITS = "-?\\d+";
export const NUMBER = "-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?";

const escapeText = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");

/** What each casing forbids, and whether only at the start. */
const CASINGS: Record<string, readonly [letters: string, startOnly: boolean]> = {
  Uppercase: ["\\p{Ll}", false],
  Lowercase: ["\\p{Lu}", false],
  Capitalize: ["\\p{Ll}", true],
  Uncapitalize: ["\\p{Lu}", true],
};

/** Any text. Like the compiler, a hole before the last ends at the first `next`, which keeps matching linear. */
function anyText(next: string | undefined, forbidden = ""): string {
  const character = forbidden ? `[^${forbidden}]` : "[\\s\\S]";
  if (next === undefined) return `${character}*`;
  if (next === "") return character;
  if ([...next].length === 1) return `[^${next.replace(/[-\\\]^]/, "\\$&")}${forbidden}]*`;
  return `(?:(?!${escapeText(next)})${character})*`;
}

function holePattern(compiler: Compiler, hole: Type, next: string | undefined): string | undefined {
  const type = partsOf(compiler, hole).find((part) => compiler.typeKind(part) !== "object") ?? hole;
  switch (compiler.typeKind(type)) {
    case "string":
    case "any":
      return anyText(next);
    case "number":
      return NUMBER;
    case "bigint":
      return DIGITS;
    case "template":
      return bodyOf(compiler, type);
    case "casing": {
      const casing = CASINGS[compiler.entityOf(type)?.name ?? ""];
      if (!casing || compiler.typeKind(compiler.partsOf(type)[0] as Type) !== "string") return undefined;
      const [letters, startOnly] = casing;
      return startOnly ? `(?!${letters})${anyText(next)}` : anyText(next, letters);
    }
    default:
      return undefined;
  }
}

function bodyOf(compiler: Compiler, template: Type): string | undefined {
  const [head = "", ...texts] = compiler.textsOf(template);
  let body = escapeText(head);
  for (const [index, hole] of compiler.partsOf(template).entries()) {
    const text = texts[index] as string;
    const pattern = holePattern(compiler, hole, index === texts.length - 1 ? undefined : text);
    if (pattern === undefined) return undefined;
    body += pattern + escapeText(text);
  }
  return body;
}

/** `undefined` when a hole is of a type that no pattern describes. */
export function templatePattern(compiler: Compiler, type: Type): string | undefined {
  const body = holePattern(compiler, type, undefined);
  return body === undefined ? undefined : `^${body}$`.replace(/\[\\s\\S\]\*\$$/, "");
}

/** One pattern that matches where all of `patterns` do. */
export function allOfPatterns(patterns: string[]): string {
  const distinct = [...new Set(patterns)];
  if (distinct.length === 1) return distinct[0] as string;
  const isAnchored = (pattern: string): boolean => pattern.startsWith("^") && !pattern.includes("|");
  return `^${distinct.map((each) => (isAnchored(each) ? `(?=${each})` : `(?=[\\s\\S]*?(?:${each}))`)).join("")}`;
}
