/** How providers say what went wrong, and how long to wait before asking again. */
import { sleep } from "../base/abort.ts";
import type { ModelRequest } from "../model/port.ts";

const RETRY_DELAY_MS = 400;

/** Providers share no code for this, so the words decide. */
const OVERFLOW = new RegExp(
  [
    "(prompt|input) is too long",
    "context[ _]length[ _]exceeded",
    "maximum (context|prompt) length",
    "exceeds? (the )?(available |model's )?context (window|limit|size)",
    "exceeds the maximum number of tokens",
    "request_too_large",
  ].join("|"),
  "i",
);

/** Whether a request was refused for its length. A rate limit on tokens may use the same words, and is none. */
export const isOverflow = (status: number | undefined, text: string): boolean =>
  status === 413 || (status !== 429 && OVERFLOW.test(text));

/** Whether a status says that the provider is down, overloaded or limiting the rate. */
export const isOutageStatus = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** The last messages of the requests whose replies have broken off. */
const brokenOff = new WeakSet<object>();

/** Waits after a reply that broke off, and twice as long if it has done so before. */
export function backOff({ messages, signal }: ModelRequest): Promise<void> {
  const last = messages.at(-1) ?? messages;
  const delay = brokenOff.has(last) ? 2 * RETRY_DELAY_MS : RETRY_DELAY_MS;
  brokenOff.add(last);
  return sleep(delay * (0.75 + Math.random() / 2), signal);
}
