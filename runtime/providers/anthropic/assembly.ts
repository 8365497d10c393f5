/** Builds a turn from stream events. The SDK's own helper completes cut JSON in silence, so it is not used. */
import type { ModelReply, ModelRequest, Usage } from "../../model/port.ts";
import { withKeyOrder } from "../key-order.ts";
import type { Wire } from "../wire.ts";
import { type Streamed, toPart } from "./blocks.ts";

const COUNTS = [
  ["inputTokens", "input_tokens"],
  ["outputTokens", "output_tokens"],
  ["cacheReadTokens", "cache_read_input_tokens"],
  ["cacheWriteTokens", "cache_creation_input_tokens"],
] as const;

const PLAIN_BLOCK = /^(text|thinking|tool_use)$/;

export class Assembly {
  readonly usage: Partial<Usage> = {};
  /** A stream that ends early ends quietly, so only its last event shows that nothing is missing. */
  isWhole = false;
  readonly #request: ModelRequest;
  readonly #blocks: Streamed[] = [];
  /** The block that follows an incomplete one takes its index. */
  readonly #byIndex: Streamed[] = [];
  /** The reply's own fields, such as `id` and `stop_reason`. */
  readonly #message: Wire = {};

  constructor(request: ModelRequest) {
    this.#request = request;
  }

  add(event: Wire): void {
    const { type, index } = event;
    if (type === "content_block_delta") this.#extend(this.#open(index), event.delta);
    else if (type === "content_block_start") this.#begin(index, event.content_block);
    else if (type === "content_block_stop") this.#open(index).isIncomplete = event.incomplete;
    else if (type === "message_stop") this.isWhole = true;
    else {
      const { message, delta, usage = message?.usage } = event;
      for (const [field, value] of Object.entries(message ?? delta ?? {}))
        this.#message[field] = value ?? this.#message[field];
      if (usage) for (const [ours, theirs] of COUNTS) this.usage[ours] = usage[theirs] ?? this.usage[ours] ?? 0;
      this.#message.iterations = usage?.iterations ?? this.#message.iterations;
    }
  }

  /** `binding` stands for all that the model had read. */
  async reply(binding: () => string): Promise<ModelReply> {
    const { id, model, stop_reason, container, iterations } = this.#message;
    // The tokens of a compaction, or of an advisor, are in no total.
    for (const usage of iterations ?? []) {
      if (!/^(compaction|advisor_message)$/.test(usage.type)) continue;
      for (const [ours, theirs] of COUNTS) this.usage[ours] += usage[theirs] ?? 0;
    }
    const partsOf = (blocks: Streamed[]): ModelReply["content"] =>
      blocks.map((each) => withKeyOrder(toPart(each, binding)));
    const about = { usage: this.usage, response: { id, model } };

    const hasCalls = this.#blocks.some(({ block }) => block.type === "tool_use");
    const arePlain = this.#blocks.every(({ block, isIncomplete }) => PLAIN_BLOCK.test(block.type) && !isIncomplete);
    if (arePlain && !container && stop_reason === (hasCalls ? "tool_use" : "end_turn")) {
      return { content: partsOf(this.#blocks), stop: hasCalls ? "tool-calls" : "end", ...about };
    }
    const { readTurn } = await import("./turns.ts");
    return { ...readTurn(this.#message, this.#blocks, partsOf), ...about };
  }

  #open(index: number): Streamed {
    const open = this.#byIndex[index];
    if (!open) throw new Error(`block ${index} has no beginning.`);
    return open;
  }

  #begin(index: number, block: Wire): void {
    const streamed = { block, json: "" };
    this.#blocks.push(streamed);
    this.#byIndex[index] = streamed;
    if (block.type === "tool_use") this.#request.onToolInput?.(block.id, block.name, "");
    if (block.type === "text" && block.text) this.#request.onDelta("text", block.text);
  }

  #extend(open: Streamed, { type, ...fields }: Wire): void {
    const { block } = open;
    if (type === "input_json_delta") {
      const piece = fields.partial_json ?? "";
      open.json += piece;
      if (piece && block.type === "tool_use") this.#request.onToolInput?.(block.id, block.name, piece);
    } else if (type === "citations_delta") {
      block.citations ??= [];
      block.citations.push(fields.citation);
    } else {
      // Text, thinking, signatures and newer kinds all name the field that they extend.
      for (const [field, piece] of Object.entries(fields)) {
        if (typeof piece === "string") block[field] = (block[field] ?? "") + piece;
        else if (field in block) block[field] = piece;
      }
      if (type === "text_delta") this.#request.onDelta("text", fields.text);
      else if (type === "thinking_delta") this.#request.onDelta("thinking", fields.thinking);
    }
  }
}
