/** Reads a turn that is more than an answer or some calls: another stop reason, a server tool or a fallback. */
import type { AssistantPart } from "../../model/messages.ts";
import type { ModelReply, StopReason } from "../../model/port.ts";
import type { Wire } from "../wire.ts";
import type { Streamed } from "./blocks.ts";

type Ending = [stop: StopReason, detail?: string];

const ENDINGS = new Map<string, Ending>([
  ["tool_use", ["tool-calls"]],
  ["end_turn", ["end"]],
  ["stop_sequence", ["end"]],
  ["pause_turn", ["continue"]],
  ["compaction", ["continue"]],
  ["max_tokens", ["truncated", "It reached its token limit: raise it with anthropic(id, { maxTokens })."]],
  ["model_context_window_exceeded", ["truncated", "The context window is full: shorten the history or the results."]],
  ["server_timeout", ["truncated", 'It reached the server\'s time limit: lower "effort", or split the task.']],
  ["refusal", ["refused"]],
  ["schema_enforcement_failed", ["retry", "The provider could not enforce a strict schema."]],
]);

const ENDS_WITH_ITS_MODEL = /^(thinking|redacted_thinking|connector_text|tool_use)$/;

/**
 * Of what a model wrote before a fallback took over, its text and its finished server calls stand. Its own calls never
 * run: the fallback makes them again if it wants them.
 */
function afterFallback(blocks: Streamed[]): Streamed[] {
  const handover = blocks.findLastIndex(({ block }) => block.type === "fallback");
  const answered = new Set(blocks.map(({ block }) => block.tool_use_id));
  const stands = ({ type, id }: Wire): boolean =>
    !ENDS_WITH_ITS_MODEL.test(type) && (!type.endsWith("_tool_use") || answered.has(id));
  return blocks.filter(({ block }, index) => index >= handover || stands(block));
}

function endingOf(reason: string, hasCalls: boolean): Ending {
  const ending = ENDINGS.get(reason) ?? ["unknown", `Its stop reason was ${JSON.stringify(reason)}.`];
  if (ending[0] === "end" && hasCalls) return ["retry", `It wrote a call, but stopped with "${reason}".`];
  if (ending[0] === "tool-calls" && !hasCalls) return ["retry", "It stopped for calls, but made none."];
  return ending;
}

/** `message` has the reply's own fields. */
export function readTurn(
  { stop_reason, stop_details, container }: Wire,
  streamed: Streamed[],
  partsOf: (blocks: Streamed[]) => AssistantPart[],
): ModelReply {
  // A truncated turn is never sent back, and the run's error shows its text.
  const isTruncated = ENDINGS.get(stop_reason)?.[0] === "truncated";
  const whole = streamed.filter(({ block, isIncomplete }) => !isIncomplete || (isTruncated && block.type === "text"));
  const content = partsOf(afterFallback(whole));

  const [first] = content;
  if (first && container) {
    first.native = {
      ...first.native,
      anthropicContainer: { id: container.id, expiresAt: container.expires_at ?? null },
    };
  }
  const hasCalls = content.some(({ type }) => type === "tool-call");
  const [stop, detail] = endingOf(stop_reason, hasCalls);
  const told = [stop_details?.explanation, stop_details?.category && `(${stop_details.category})`];
  return { content, stop, detail: detail ?? told.filter(Boolean).join(" "), cause: stop_details };
}
