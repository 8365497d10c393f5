/** One run's request body. Each message is serialised once, and later turns only append. */

import { checksum } from "../../base/checksum.ts";
import type { Message } from "../../model/messages.ts";
import type { ModelRequest } from "../../model/port.ts";
import { toBlock } from "./blocks.ts";
import type { Prefix } from "./prefix.ts";
import { serialise, type Wire } from "./wire.ts";

/** A database may store a block's fields in another order, which is no change to the model. */
const inFieldOrder = (block: Wire): unknown =>
  Object.keys(block)
    .sort()
    .map((field) => [field, block[field]]);

/** Server tools' calls that got no result before the user spoke again. The API refuses those. */
function abandonedIn(messages: readonly Message[]): Set<unknown> {
  const open = new Set<unknown>();
  for (const { content } of messages.slice(0, messages.findLastIndex(({ role }) => role === "user") + 1)) {
    for (const part of content) {
      const block = part.type === "native" ? part.native.anthropic : undefined;
      if (String(block?.type).endsWith("_tool_use")) open.add(block?.id);
      else open.delete(block?.tool_use_id);
    }
  }
  return open;
}

export class Transcript {
  readonly #request: ModelRequest;
  readonly #prefix: Prefix;
  readonly #abandoned: Set<unknown>;
  #json = "";
  #written = 0;
  #binding: string | undefined;
  /** Sent, but not yet folded into `#binding`: a conversation with no thinking never pays for it. */
  #unbound: Wire[] = [];

  constructor(request: ModelRequest, prefix: Prefix) {
    this.#request = request;
    this.#prefix = prefix;
    this.#abandoned = abandonedIn(request.messages);
  }

  serves(request: ModelRequest): boolean {
    const fields = ["system", "runSystem", "tools", "output"] as const;
    return fields.every((field) => request[field] === this.#request[field]);
  }

  body(): string {
    for (const message of this.#request.messages.slice(this.#written)) this.#append(message);
    this.#written = this.#request.messages.length;
    return `${this.#prefix.json},"messages":[${this.#json}]}`;
  }

  /** Stands for the prompt, the tools and the messages so far: all that the next thinking's signature is bound to. */
  binding(): string {
    this.#binding ??= this.#prefix.checksum();
    for (const { role, content } of this.#unbound.splice(0)) {
      this.#binding = checksum(this.#binding, JSON.stringify([role, content.map(inFieldOrder)]));
    }
    return this.#binding;
  }

  #append({ role, content: parts }: Message): void {
    const content: Wire[] = [];
    for (const part of parts) {
      if (part.type === "thinking" && part.native?.anthropic?.binding !== this.binding()) continue;
      const block = toBlock(part);
      if (block && !this.#abandoned.has(block.id)) content.push(this.#withKnownTools(block));
    }
    if (content.length === 0) return;
    const message = { role: role === "assistant" ? role : "user", content };
    this.#json += (this.#json && ",") + serialise(message);
    this.#unbound.push(message);
  }

  /** An earlier search may have found a tool that has since been removed, and the API refuses a reference to it. */
  #withKnownTools(block: Wire): Wire {
    const found: Wire[] | undefined = block.content?.tool_references;
    if (!found) return block;
    const known = found.filter(({ tool_name }) => this.#prefix.json.includes(`"name":${JSON.stringify(tool_name)}`));
    return { ...block, content: { ...block.content, tool_references: known } };
  }
}
