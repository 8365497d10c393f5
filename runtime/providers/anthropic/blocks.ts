/** Our parts as the API's content blocks, and back. */
import type { AssistantPart, Part, ResultFile } from "../../model/messages.ts";
import { toolCallFrom } from "../../model/tool-call.ts";
import type { Wire } from "../wire.ts";

/** A block of a reply. */
export interface Streamed {
  block: Wire;
  /** A call's input, as far as it has come. */
  json: string;
  isIncomplete?: boolean | undefined;
}

/** Another provider's ids may hold characters that this one refuses. */
const safeId = (id: string): string => id.replace(/[^\w-]/g, (found) => `-${found.charCodeAt(0)}-`);

/** A store may have put them in any order. */
export const sortedFields = (block: Wire): [string, unknown][] =>
  Object.entries(block).sort(([one], [other]) => (one < other ? -1 : 1));

function fileBlock({ mediaType, data, name }: ResultFile & { name?: string }): Wire {
  const source = { type: mediaType === "text/plain" ? "text" : "base64", media_type: mediaType, data };
  return mediaType.startsWith("image/") ? { type: "image", source } : { type: "document", source, title: name };
}

/** Nothing for a part that the API would refuse: blank text, or what only another provider can read. */
export function toBlock(part: Part): Wire | undefined {
  const stored = "native" in part ? part.native?.anthropic : undefined;
  const native = stored && Object.fromEntries(sortedFields(stored));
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

/** `binding` stands for all that the model had read. */
export function toPart({ block, json }: Streamed, binding: () => string): AssistantPart {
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
    return { ...toolCallFrom(id, name, json || JSON.stringify(input ?? {}), !json), ...keep(rest) };
  }
  if (!json) return { type: "native", native: { anthropic: block } };
  // The server has run its own call already, so the input goes back whatever numbers it holds.
  const { input, fault } = toolCallFrom("", "", json);
  return { type: "native", native: { anthropic: { ...block, input: fault ? JSON.parse(json) : input } } };
}
