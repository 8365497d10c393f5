/** Numbers that parsing alters. An id or an amount must arrive as it was sent, or not at all. */

/** Only a number with over 15 digits or an exponent can be altered. */
const MAY_BE_ALTERED = /\d[\d.]{15}|\de/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

const significantDigits = (text: string): string => /[1-9](\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0] ?? "";

/** The first number in a JSON text that `JSON.parse` would alter, as it is written there. */
export function alteredNumberIn(json: string): string | undefined {
  if (!MAY_BE_ALTERED.test(json)) return undefined;
  const isAltered = (token: string): boolean =>
    token[0] !== '"' && significantDigits(token) !== significantDigits(String(Number(token)));
  return json.match(STRING_OR_NUMBER)?.find(isAltered);
}

/**
 * Whether a parsed number may not be the one that was sent. Past 2^53 neighbouring integers parse alike, so only a
 * short one such as 6.02e23 is trusted, and only where it is a quantity that need not be whole.
 */
export const mayBeRounded = (value: number, isInteger: boolean): boolean =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER &&
  (isInteger || !Number.isFinite(value) || Number(value.toPrecision(15)) !== value);

export const EXACT_NUMBER = "a number that is read without rounding (at most 15 digits)";
