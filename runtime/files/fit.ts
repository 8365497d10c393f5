/** Makes each request fit its provider. Every adapter sends through here, and the transcript is never changed. */
import type { Message } from "../model/messages.ts";
import type { RequestLimits } from "./limits.ts";

const upperBounds = new WeakMap<Message, number>();

/** At least the message's bytes, as a character takes up to three. A file always needs a closer look. */
function upperBoundOf(message: Message): number {
  let bound = upperBounds.get(message);
  if (bound === undefined) {
    const hasFile = message.content.some((part) => part.type === "file" || "files" in part);
    bound = hasFile ? Infinity : 3 * JSON.stringify(message).length;
    upperBounds.set(message, bound);
  }
  return bound;
}

/** Calls `send` with `messages`, or with a form of them that is within `limits`. */
export async function sendFitted<Reply>(
  messages: readonly Message[],
  limits: RequestLimits,
  send: (messages: readonly Message[]) => Promise<Reply>,
): Promise<Reply> {
  let bytes = 0;
  for (const message of messages) bytes += upperBoundOf(message);
  if (bytes <= limits.bytes) return send(messages);
  const { sendShrunk } = await import("./shrink.ts");
  return sendShrunk(messages, limits, send);
}
