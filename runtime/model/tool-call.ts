import type { ToolCallPart } from "./messages.ts";

/** Far more than any decoder accepts, and far less than would overflow the stack when the call is sent back. */
const MAX_DEPTH = 500;

const fits = (value: unknown, room: number): boolean =>
  typeof value !== "object" || !value || (room > 0 && Object.values(value).every((each) => fits(each, room - 1)));

/** A call whose arguments came as JSON text. Text that is cut short or is no object is never completed or guessed at. */
export function toolCallFrom(id: string, tool: string, json: string): ToolCallPart {
  try {
    const input = JSON.parse(json.trim() || "{}") ?? {};
    const isObject = typeof input === "object" && !Array.isArray(input);
    if (isObject && fits(input, MAX_DEPTH)) return { type: "tool-call", id, tool, input };
  } catch {}
  return { type: "tool-call", id, tool, input: {}, malformed: true };
}
