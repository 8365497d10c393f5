/** Our conversation as a prompt of the AI SDK's provider specification, version 3 (AI SDK 6) or 4 (AI SDK 7). */
import { checksum } from "../../base/checksum.ts";
import type { Message, Part, ResultFile, ToolResultPart } from "../../model/messages.ts";
import { inKeyOrder } from "../key-order.ts";
import type { Wire } from "../wire.ts";
import type { Dialect } from "./dialect.ts";

/** Mistral refuses a user's message right after results. */
const BETWEEN_RESULTS_AND_USER = { role: "assistant", content: [{ type: "text", text: "I have the results." }] };

/** One of our messages as the provider's, with the binding before it and after it. */
interface Written {
  messages: Wire[];
  before: string;
  after: string;
}

const toFile = ({ mediaType, data }: ResultFile, { isV4 }: Dialect): Wire => ({
  type: "file",
  mediaType,
  data: isV4 ? { type: "data", data } : data,
});

const toV3Item = ({ mediaType, data }: ResultFile): Wire => ({
  type: mediaType.startsWith("image/") ? "image-data" : "file-data",
  mediaType,
  data,
});

function toResultOutput({ isError, text, files }: ToolResultPart, dialect: Dialect): Wire {
  if (isError || !files?.length) return { type: isError ? "error-text" : "text", value: text };
  if (dialect.resultFiles === "after") return { type: "text", value: `${text}\n[The files follow.]` };
  if (dialect.resultFiles === "nowhere")
    return { type: "text", value: `${text}\n[This API takes no files in a result.]` };
  const items = files.map((file) => (dialect.isV4 ? toFile(file, dialect) : toV3Item(file)));
  return { type: "content", value: [{ type: "text", text }, ...items] };
}

function toPart(part: Part, dialect: Dialect, binding: string): Wire | undefined {
  const native = "native" in part ? part.native?.[dialect.key] : undefined;
  const replay = native?.metadata ? { providerOptions: native.metadata } : undefined;
  switch (part.type) {
    case "text":
      return part.text.trim() ? { type: "text", text: part.text, ...replay } : undefined;
    case "thinking":
      if (native?.isAside) return toPart({ ...part, type: "text" }, dialect, binding);
      // Claude refuses reasoning from under another prompt, other tools or other messages. OpenAI refuses its absence.
      if (!native || (dialect.maker === "claude" && native.binding !== binding)) return undefined;
      return { type: "reasoning", text: part.text, ...replay };
    case "file":
      // Few providers take a text file, and all take text.
      if (part.mediaType === "text/plain") return { type: "text", text: `${part.name ?? "Attachment"}:\n${part.data}` };
      return { ...toFile(part, dialect), filename: part.name };
    case "tool-call":
      return {
        type: "tool-call",
        toolCallId: dialect.toId(part.id),
        toolName: part.tool,
        input: inKeyOrder(part).input,
        ...replay,
      };
    case "tool-result":
      return {
        type: "tool-result",
        toolCallId: dialect.toId(part.id),
        toolName: part.tool,
        output: toResultOutput(part, dialect),
      };
    case "native":
      return native && dialect.isV4 ? { type: "custom", kind: native.kind, ...replay } : undefined;
  }
}

/** What a part says, whatever order a database has put its fields in. */
const gistOf = ({ type, text, toolCallId, output, filename }: Wire): string =>
  JSON.stringify([type, text, toolCallId, output?.value?.[0]?.text ?? output?.value, filename]);

function write({ role, content: parts }: Message, dialect: Dialect, before: string): Written {
  const content = parts.flatMap((part: Part) => toPart(part, dialect, before) ?? []);
  if (content.length === 0) return { messages: [], before, after: before };
  const messages: Wire[] = [{ role, content }];
  const files = parts.flatMap((part: Part) => ("files" in part && part.files) || []);
  if (files.length > 0 && dialect.resultFiles === "after") {
    messages.push({ role: "user", content: files.map((file) => toFile(file, dialect)) });
  }
  // Stored reasoning holds these checksums, so the way that they are made must never change.
  const after = dialect.maker === "claude" ? checksum(before, role + content.map(gistOf).join()) : before;
  return { messages, before, after };
}

/** Writes the prompts of one model. Each message is converted once, however many requests and arrays it is in. */
export class Prompts {
  readonly #dialect: Dialect;
  readonly #written = new WeakMap<Message, Written>();

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** `binding` stands for `prefix` and the messages: all that the next reasoning is bound to. */
  write(messages: readonly Message[], prefix: string): { prompt: Wire[]; binding: string } {
    const prompt: Wire[] = [];
    let binding = prefix;
    for (const message of messages) {
      let written = this.#written.get(message);
      if (written?.before !== binding) {
        written = write(message, this.#dialect, binding);
        this.#written.set(message, written);
      }
      for (const next of written.messages) {
        const followsResults = next.role === "user" && prompt.at(-1)?.role === "tool";
        if (followsResults && this.#dialect.maker === "mistral") prompt.push(BETWEEN_RESULTS_AND_USER);
        prompt.push(next);
      }
      binding = written.after;
    }
    return { prompt, binding };
  }
}
