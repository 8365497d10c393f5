/** Reads a person's approvals from the SDK's messages. That `execute` was called proves nothing: settings can skip the asking. */
import type { ModelMessage } from "ai";

/** What the SDK passes with each call. */
export interface HostCall {
  toolCallId: string;
  messages?: ModelMessage[];
  abortSignal?: AbortSignal | undefined;
}

/**
 * The id of the approval for each approved call that has no result yet, by call id, in the model's order. Only the last
 * message counts: providers reuse call ids, so an older approval is another call's.
 */
export function approvalsIn(messages: readonly ModelMessage[]): Map<string, string> {
  const last = messages.at(-1);
  if (last?.role !== "tool") return new Map();
  const verdicts = new Map<string, boolean>();
  const ended = new Set<string>();
  for (const part of last.content) {
    if (part.type === "tool-result") ended.add(part.toolCallId);
    else verdicts.set(part.approvalId, part.approved === true && verdicts.get(part.approvalId) !== false);
  }
  if (verdicts.size === 0) return new Map();

  const requests = new Map<string, string>();
  for (const { role, content } of messages) {
    for (const part of role === "assistant" && Array.isArray(content) ? content : []) {
      if (part.type === "tool-call") {
        requests.delete(part.toolCallId);
        requests.set(part.toolCallId, "");
      }
      if (part.type === "tool-approval-request") requests.set(part.toolCallId, part.approvalId);
    }
  }
  return new Map([...requests].filter(([callId, approvalId]) => verdicts.get(approvalId) && !ended.has(callId)));
}
