/** Finds a person's approval in the AI SDK's messages. That `execute` was called proves nothing: settings can skip the asking. */
import type { ModelMessage } from "ai";
import type { Claims } from "../../policies/claims.ts";

/** The id of the approval for this call. It is in the last message: providers reuse call ids, so an older one is another call's. */
export function approvalOf(messages: readonly ModelMessage[] = [], toolCallId: string): string | undefined {
  const last = messages.at(-1);
  if (last?.role !== "tool") return undefined;
  const request = messages
    .flatMap(({ role, content }) => (role === "assistant" && Array.isArray(content) ? content : []))
    .filter((part) => part.type === "tool-approval-request")
    .findLast((part) => part.toolCallId === toolCallId);
  const responses = last.content
    .filter((part) => part.type === "tool-approval-response")
    .filter((part) => part.approvalId === request?.approvalId);
  return responses.length > 0 && responses.every((part) => part.approved === true) ? request?.approvalId : undefined;
}

const MOST_REMEMBERED = 100_000;
const spent = new Set<string>();

/** One for the process, as a server makes its tools anew for each request. */
export const claimsInMemory: Claims = {
  async claim(key) {
    if (spent.has(key)) return false;
    if (spent.add(key).size > MOST_REMEMBERED) spent.delete(spent.values().next().value as string);
    return true;
  },
};
