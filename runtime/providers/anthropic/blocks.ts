/** Our parts as the API's content blocks, and back. */
import type { ResultFile } from "../../call/outcome.ts";
import type { AssistantPart, Message } from "../../model/messages.ts";
import { toolCallFrom } from "../../model/tool-call.ts";
import type { Wire } from "./wire.ts";

/** Another provider's ids may hold characters that this one refuses. */
const safeId = (id: string): string => id.replace(/[^\w-]/g, (found) => `-${found.charCodeAt(0)}-`);

function fileBlock({ mediaType, data, name }: ResultFile & { name?: string }): Wire {
  const source = { type: mediaType === "text/plain" ? "text" : "base64", media_type: mediaType, data };
  return mediaType.startsWith("image/") ? { type: "image", source } : { type: "document", source, title: name };
}

/** Nothing for a part that the API would refuse: blank text, or what only another provider can read. */
export function toBlock(part: Message["content"][number]): Wire | undefined {
  const native = "native" in part ? part.native?.anthropic : undefined;
  switch (part.type) {
    case "text":
      return part.text.trim() ? { type: "text", text: part.text, ...native } : undefined;
    case "file":
      return fileBlock(part);
    case "tool-call":
      return { type: "tool_use", id: safeId(part.id), name: part.tool, input: part.input, ...native };
    case "tool-result": {
      const content = part.files ? [{ type: "text", text: part.text }, ...part.files.map(fileBlock)] : part.text;
      return { type: "tool_result", tool_use_id: safeId(part.id), content, is_error: part.isError || undefined };
    }
    case "thinking":
      if (native?.data) return { type: "redacted_thinking", data: native.data };
      return native && { type: "thinking", thinking: part.text, signature: native.signature };
    default:
      return native;
  }
}

function keep(fields: Wire): Pick<AssistantPart, "native"> {
  const kept = Object.entries(fields).filter(([, value]) => value !== null);
  return kept.length > 0 ? { native: { anthropic: Object.fromEntries(kept) } } : {};
}

/** `json` is the block's streamed input, and `binding` stands for all that the model had read. */
export function toPart(block: Wire, json: string, binding: () => string): AssistantPart {
  if (block.type === "text") {
    const { type, text, ...rest } = block;
    return { type, text, ...keep(rest) };
  }
  if (block.type === "thinking" || block.type === "redacted_thinking") {
    const { type: _, thinking = "", ...rest } = block;
    return { type: "thinking", text: thinking, ...keep({ ...rest, binding: binding() }) };
  }
  if (block.type === "tool_use") {
    const { type: _, id, name, input, ...rest } = block;
    return { ...toolCallFrom(id, name, json || JSON.stringify(input ?? {})), ...keep(rest) };
  }
  return {
    type: "native",
    native: { anthropic: json ? { ...block, input: toolCallFrom("", "", json).input } : block },
  };
}
