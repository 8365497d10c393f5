/** Numbers that parsing alters. An id or an amount must arrive as it was sent, or not at all. */

/** A number of up to 15 digits, with an exponent of up to 2, always survives parsing. */
const MAY_BE_ALTERED = /\d[\d.]{15}|\de[+-]?\d{3}/i;
const NUMBER = /-?\d[\d.e+-]*/gi;

const significantDigits = (text: string): string => /[1-9](\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0] ?? "";

/** The first number in a JSON text that `JSON.parse` would alter, or that is past `limit`, as it is written there. */
export function alteredNumberIn(json: string, limit = Number.MAX_VALUE): string | undefined {
  if (!MAY_BE_ALTERED.test(json)) return undefined;
  const isAltered = (token: string): boolean =>
    Math.abs(Number(token)) > limit || significantDigits(token) !== significantDigits(String(Number(token)));
  // Two passes, as one pattern for a whole string overflows the stack on millions of escapes.
  const withoutStrings = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  return withoutStrings.match(NUMBER)?.find(isAltered);
}

/**
 * Whether a parsed number may not be the one that was sent. Past 2^53 neighbouring integers parse alike, so only a
 * short one such as 6.02e23 is trusted, and only where it is a quantity that need not be whole.
 */
export const mayBeRounded = (value: number, isInteger: boolean): boolean =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER &&
  (isInteger || !Number.isFinite(value) || Number(value.toPrecision(15)) !== value);

export const EXACT_NUMBER = "a number that is read without rounding (at most 15 digits)";
