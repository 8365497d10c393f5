/** Reads a call's arguments as the model wrote them. Nothing is completed, rounded or guessed at. */
import type { ToolCallPart } from "./messages.ts";

/** Far more than any decoder accepts, and far less than would overflow the stack when the call is sent back. */
const MAX_DEPTH = 500;

/** A number of up to 15 digits, with an exponent of up to 2, always survives parsing. */
const MAY_BE_ALTERED = /[\d.]{16}|\de[+-]?\d{3}/i;

const fits = (value: unknown, room: number): boolean =>
  typeof value !== "object" || !value || (room > 0 && Object.values(value).every((each) => fits(each, room - 1)));

/** Without the sign, the point, the exponent and the zeros at either end. */
const digitsOf = (number: string): string | undefined => /^-?0*(\d*[1-9])?/.exec(number.replace(".", ""))?.[1];

function isAltered(written: string, wasParsed: boolean): boolean {
  const value = Number(written);
  const limit = wasParsed ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  return Math.abs(value) > limit || digitsOf(String(value)) !== digitsOf(written);
}

function alteredNumberIn(json: string, wasParsed: boolean): string | undefined {
  if (!MAY_BE_ALTERED.test(json)) return undefined;
  const withoutStrings = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  return withoutStrings.match(/-?\d[\d.e+-]*/gi)?.find((written) => isAltered(written, wasParsed));
}

/**
 * A call whose arguments came as JSON text. `wasParsed` says that the text has been through a parser already, so that
 * a whole number too large to be exact cannot be trusted.
 */
export function toolCallFrom(id: string, tool: string, json: string, wasParsed = false): ToolCallPart {
  const call: ToolCallPart = { type: "tool-call", id, tool, input: {} };
  try {
    const input = JSON.parse(json.trim() || "{}") ?? {};
    const isObject = typeof input === "object" && !Array.isArray(input);
    if (isObject && fits(input, MAX_DEPTH)) {
      const number = alteredNumberIn(json, wasParsed)?.replace(/^(.{60}).+/, "$1...");
      if (!number) return { ...call, input };
      const fix = "Send it as a string if the tool takes one, or else with at most 15 digits.";
      return { ...call, fault: `The call did not run, as the number ${number} cannot be read exactly. ${fix}` };
    }
  } catch {}
  return { ...call, malformed: true };
}
