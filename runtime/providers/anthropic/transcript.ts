/** Writes request bodies. Each message is serialised once, however many requests and arrays it is in. */
import { checksum } from "../../base/checksum.ts";
import type { Message, Part } from "../../model/messages.ts";
import { inKeyOrder } from "../key-order.ts";
import { serialise, type Wire } from "../wire.ts";
import { sortedFields, toBlock } from "./blocks.ts";
import type { Body, Settings } from "./options.ts";
import type { Prefix } from "./prefix.ts";

/** A cache mark finds an earlier request's entry only this many blocks back. */
const LOOK_BACK = 20;

interface Written {
  role: string;
  content: Wire[];
  json: string;
  /** For a message with thinking: the binding under which it was written. */
  writtenUnder?: string | undefined;
  /** The binding before and after this message, when that was last needed. */
  before?: string;
  after?: string;
}

const isServerWork = (part: Part): boolean =>
  part.type === "native" || ("native" in part && !!part.native?.anthropicContainer);

/** Thinking is bound to all that came before it. Under any other `binding`, the API would refuse it. */
function write({ role: ours, content: parts }: Message, binding: string | undefined): Written {
  const role = ours === "assistant" ? ours : "user";
  const content: Wire[] = [];
  for (const part of parts) {
    const isStale = part.type === "thinking" && part.native?.anthropic?.binding !== binding;
    const block = isStale ? undefined : toBlock(inKeyOrder(part));
    if (block) content.push(block);
  }
  return { role, content, json: serialise({ role, content }), writtenUnder: binding };
}

/** Stored thinking holds these checksums, so the way that they are made must never change. */
function bindingAfter(before: string, message: Written): string {
  if (message.before !== before) {
    message.before = before;
    message.after = checksum(before, JSON.stringify([message.role, message.content.map(sortedFields)]));
  }
  return message.after as string;
}

function withMark({ role, content }: Written, cache_control: Wire): string {
  return serialise({ role, content: content.with(-1, { ...content.at(-1), cache_control }) });
}

export class Transcripts {
  readonly #settings: Settings;
  readonly #written = new WeakMap<Message, Written>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** `binding` stands for the prompt, the tools and the messages: all that the next thinking is bound to. */
  async write(prefix: Prefix, given: readonly Message[]): Promise<{ body: Body; binding: () => string }> {
    const { container: own } = this.#settings;
    const { messages, container } = given.some(({ content }) => content.some(isServerWork))
      ? (await import("./server-tools.ts")).afterServerWork(given, prefix.json, own)
      : { messages: given, container: own };

    const sent: Written[] = [];
    let bound = 0;
    let sum: string | undefined;
    // Worked out only on demand, so a conversation with no thinking never pays for it.
    const binding = (): string => {
      sum ??= prefix.checksum();
      for (; bound < sent.length; bound++) sum = bindingAfter(sum, sent[bound] as Written);
      return sum;
    };
    for (const message of messages) {
      const under = message.content.some(({ type }) => type === "thinking") ? binding() : undefined;
      let written = this.#written.get(message);
      if (!written || written.writtenUnder !== under) {
        written = write(message, under);
        this.#written.set(message, written);
      }
      if (written.content.length > 0) sent.push(written);
    }
    return { body: this.#body(prefix, sent, container), binding };
  }

  #body(prefix: Prefix, sent: Written[], container: unknown): Body {
    const { cacheMark, route } = this.#settings;
    const messages: Body["messages"] = [...sent];
    const mark = (index: number): void => {
      const message = sent[index];
      if (message?.role === "user") messages[index] = { json: withMark(message, cacheMark) };
    };
    // A turn of many calls would hide the last request's entry, so that place is marked again.
    const blocksInLastTurn = (sent.at(-2)?.content.length ?? 0) + (sent.at(-1)?.content.length ?? 0);
    if (blocksInLastTurn >= LOOK_BACK) mark(sent.length - 3);
    // The request's own mark follows its last block. Bedrock refuses that, and takes one on the block.
    const isOnBlock = route === "Bedrock";
    if (isOnBlock) mark(sent.length - 1);
    const more = serialise({ cache_control: isOnBlock ? undefined : cacheMark, container }).slice(1, -1);
    return { head: more ? `${prefix.json},${more}` : prefix.json, messages };
  }
}
