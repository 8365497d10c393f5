/** Signatures that bind thinking to its conversation. They hold no state, so any stand-in can check another's. */
import { createHash } from "node:crypto";
import { type Block, blocksOf, isObject, type Loose, type MessagesRequest } from "./request.ts";

export const isThinking = (block: Block): boolean => block.type === "thinking" || block.type === "redacted_thinking";

const signatureField = (block: Block): string => (block.type === "thinking" ? "signature" : "data");

/** Cache marks, null fields, the order of fields and the shorthand for text do not change what the model read. */
function canonical(part: Loose): unknown {
  return Object.entries(part)
    .filter(([key, value]) => key !== "cache_control" && value !== null && value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => {
      const holdsBlocks = key === "content" && part.type === "tool_result";
      return [key, holdsBlocks ? blocksOf(value).filter(isObject).map(canonical) : value];
    });
}

export const digest = (...parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** Reads a conversation block by block, and knows at each point how thinking there has to be signed. */
export class Binding {
  #conversation: string;
  /** The conversation up to the last user block, then each thinking block since. */
  #chain: string;
  /** The conversation up to the last user block. */
  #turn: string;

  constructor({ system, tools = [] }: MessagesRequest) {
    this.#conversation = digest(blocksOf(system).map(canonical), tools.map(canonical));
    this.#chain = this.#conversation;
    this.#turn = this.#conversation;
  }

  static after(request: MessagesRequest): Binding {
    const binding = new Binding(request);
    for (const { role, content } of request.messages) for (const block of blocksOf(content)) binding.read(role, block);
    return binding;
  }

  /** Names all that was read so far. */
  get position(): string {
    return this.#conversation;
  }

  read(role: string, block: Block): void {
    this.#conversation = digest(this.#conversation, role, canonical(block));
    if (role !== "assistant") this.#turn = this.#conversation;
    // A fallback model starts afresh.
    if (role !== "assistant" || block.type === "fallback") this.#chain = this.#turn;
    else if (isThinking(block)) this.#chain = this.#signature(block);
  }

  sign(block: Block): Block {
    return { ...block, [signatureField(block)]: this.#signature(block) };
  }

  verifies(block: Block): boolean {
    return block[signatureField(block)] === this.#signature(block);
  }

  #signature(block: Block): string {
    return digest(this.#chain, block.type, block.thinking);
  }
}
