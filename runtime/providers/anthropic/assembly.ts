/** Builds a turn from stream events. The SDK's own helper completes cut JSON in silence, so it is not used. */
import type { ModelReply, ModelRequest, StopReason, Usage } from "../../model/port.ts";
import { toPart } from "./blocks.ts";
import type { Transcript } from "./transcript.ts";
import type { Wire } from "./wire.ts";

const STOPS = new Map<string, [StopReason, detail?: string]>([
  ["tool_use", ["tool-calls"]],
  ["end_turn", ["end"]],
  ["stop_sequence", ["end"]],
  ["pause_turn", ["continue"]],
  ["max_tokens", ["truncated", "It reached its token limit: raise it with anthropic(id, { maxTokens })."]],
  ["model_context_window_exceeded", ["truncated", "The context window is full: shorten the history or the results."]],
  ["refusal", ["refused"]],
  ["schema_enforcement_failed", ["retry", "The provider could not enforce a strict schema."]],
]);

const COUNTS = [
  ["inputTokens", "input_tokens"],
  ["outputTokens", "output_tokens"],
  ["cacheReadTokens", "cache_read_input_tokens"],
  ["cacheWriteTokens", "cache_creation_input_tokens"],
] as const;

export class Assembly {
  readonly usage: Partial<Usage> = {};
  /** A stream that ends early ends quietly, so only its last event shows that nothing is missing. */
  isWhole = false;
  readonly #blocks: { block: Wire; json: string }[] = [];
  readonly #onDelta: ModelRequest["onDelta"];
  readonly #transcript: Transcript;
  #ending: Wire = {};

  constructor(onDelta: ModelRequest["onDelta"], transcript: Transcript) {
    this.#onDelta = onDelta;
    this.#transcript = transcript;
  }

  add(event: Wire): void {
    if (event.type === "content_block_delta") this.#extend(event.index, event.delta);
    else if (event.type === "content_block_start") {
      const block = event.content_block;
      this.#blocks[event.index] = { block, json: "" };
      if (block.type === "text" && block.text) this.#onDelta("text", block.text);
    } else if (event.type === "message_stop") this.isWhole = true;
    else if (event.type === "message_delta") this.#ending = event.delta;
    const usage = (event.message ?? event).usage;
    if (usage) for (const [ours, theirs] of COUNTS) this.usage[ours] = usage[theirs] ?? this.usage[ours] ?? 0;
  }

  reply(): ModelReply {
    const { stop_reason, stop_details } = this.#ending;
    const [stop, detail] = STOPS.get(stop_reason) ?? ["unknown", `Its stop reason was ${JSON.stringify(stop_reason)}.`];
    const content = this.#blocks.flatMap(({ block, json }) => toPart(block, json, () => this.#transcript.binding()));
    const told = [stop_details?.explanation, stop_details?.category && `(${stop_details.category})`];
    const cause = stop_details ?? undefined;
    return { content, stop, detail: detail ?? told.filter(Boolean).join(" "), cause, usage: this.usage };
  }

  #extend(index: number, { type, ...fields }: Wire): void {
    const open = this.#blocks[index];
    if (!open) throw new Error(`block ${index} has no beginning.`);
    const { block } = open;
    if (type === "input_json_delta") open.json += fields.partial_json;
    else if (type === "citations_delta") {
      block.citations ??= [];
      block.citations.push(fields.citation);
    } else {
      // Text, thinking, signatures and newer kinds all name the field that they extend.
      for (const [field, piece] of Object.entries(fields)) {
        if (typeof piece === "string") block[field] = (block[field] ?? "") + piece;
        else if (field in block) block[field] = piece;
      }
      if (type === "text_delta") this.#onDelta("text", fields.text);
      else if (type === "thinking_delta") this.#onDelta("thinking", fields.thinking);
    }
  }
}
