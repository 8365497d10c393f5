/** Reads a call's arguments as the model wrote them. Nothing is completed, rounded or guessed at. */
import { alteredNumberIn } from "../decode/numbers.ts";
import type { ToolCallPart } from "./messages.ts";

/** Far more than any decoder accepts, and far less than would overflow the stack when the call is sent back. */
const MAX_DEPTH = 500;

const fits = (value: unknown, room: number): boolean =>
  typeof value !== "object" || !value || (room > 0 && Object.values(value).every((each) => fits(each, room - 1)));

/**
 * A call whose arguments came as JSON text. `wasParsed` says that the text has been through a parser already, so that
 * a whole number too large to be exact cannot be trusted.
 */
export function toolCallFrom(id: string, tool: string, json: string, wasParsed = false): ToolCallPart {
  const call: ToolCallPart = { type: "tool-call", id, tool, input: {} };
  try {
    const input = JSON.parse(json.trim() || "{}") ?? {};
    const isObject = typeof input === "object" && !Array.isArray(input);
    // Each level takes two characters, so a short text cannot be too deep.
    if (isObject && (json.length <= 2 * MAX_DEPTH || fits(input, MAX_DEPTH))) {
      const limit = wasParsed ? Number.MAX_SAFE_INTEGER : undefined;
      const number = alteredNumberIn(json, limit)?.replace(/^(.{60}).+/, "$1...");
      if (!number) return { ...call, input };
      const fix = "Send it as a string if the tool takes one, or else with at most 15 digits.";
      return { ...call, fault: `The call did not run, as the number ${number} cannot be read exactly. ${fix}` };
    }
  } catch {}
  return { ...call, malformed: true };
}
