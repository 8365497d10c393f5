/** A Messages request as it arrives. The stand-in reads it loosely, because its job is to judge malformed ones. */

// biome-ignore lint/suspicious/noExplicitAny: tests reach into request bodies of every shape
export type Loose = Record<string, any>;

export interface Block extends Loose {
  type: string;
}

export interface Message {
  role: string;
  content: string | Block[];
}

export interface MessagesRequest extends Loose {
  model: string;
  messages: Message[];
  system?: string | Block[];
  tools?: Loose[];
}

/** Plain text content is shorthand for one text block. */
export function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

export function isObject(value: unknown): value is Loose {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The `tool_result` blocks that open the request's last message. */
export function toolResults(request: MessagesRequest): Block[] {
  return blocksOf(request.messages.at(-1)?.content).filter((block) => block.type === "tool_result");
}

/** The text of a message, a `tool_result` or a system prompt, whichever form its content has. */
export function textOf(content: string | Block[] | undefined): string {
  return blocksOf(content)
    .flatMap((block) => (block.type === "text" ? [block.text] : []))
    .join("\n");
}
