/** Makes Yahoo's numbers and dates compact, and says what unit they are in. */

type Figure = number | null | undefined;

function rounded(value: Figure, digits: number): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? Number(value.toPrecision(digits)) : undefined;
}

/** Yahoo keeps prices as 32-bit floats, so digits past the seventh are noise. */
export const price = (value: Figure): number | undefined => rounded(value, 7);

export const ratio = (value: Figure, scale = 1): number | undefined => rounded(value && value * scale, 4);

export const percent = (fraction: Figure): number | undefined => ratio(fraction, 100);

/** Some exchanges quote prices in hundredths, while market value, earnings and dividends stay in the whole unit. */
const WHOLE_UNITS: Record<string, string> = { GBp: "GBP", ZAc: "ZAR", ILA: "ILS" };

export const wholeUnit = (currency: string | undefined): string | undefined => WHOLE_UNITS[currency ?? ""] ?? currency;

/** "GBp" and "GBP" differ by a factor of 100, which is too much to hang on a letter's case. */
export function priceUnit(currency: string | undefined): string | undefined {
  return currency && currency in WHOLE_UNITS ? `${currency} (1/100 ${wholeUnit(currency)})` : currency;
}

/** A date as the library gives it, or in Yahoo's own seconds. */
export function momentOf(value: Date | number | string | undefined): Date | undefined {
  const moment = new Date(typeof value === "number" ? value * 1000 : (value ?? Number.NaN));
  return Number.isNaN(moment.getTime()) ? undefined : moment;
}

/** Writes a moment as YYYY-MM-DD, by the calendar of `timeZone`. Swedish dates have that form. */
export const dayIn = (timeZone = "UTC"): ((moment: Date) => string) =>
  new Intl.DateTimeFormat("sv-SE", { timeZone }).format;
