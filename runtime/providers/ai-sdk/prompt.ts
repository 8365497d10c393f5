/** Our conversation as a prompt of the AI SDK's provider specification, version 3 (AI SDK 6) or 4 (AI SDK 7). */

import { checksum } from "../../base/checksum.ts";
import type { ResultFile } from "../../call/outcome.ts";
import { toFileItem } from "../../hosts/ai-sdk/output.ts";
import type { Message, ToolResultPart } from "../../model/messages.ts";
import type { Wire } from "../anthropic/wire.ts";

type Part = Message["content"][number];

export interface Dialect {
  isV4: boolean;
  /** The key in a part's `native` under which this provider's metadata is kept. */
  key: string;
  /** Claude refuses reasoning from under another prompt, other tools or other messages. OpenAI refuses its absence. */
  bindsReasoning: boolean;
  /** Where a result's files go. A Chat Completions API would get them inside the result as a wall of base64 text. */
  resultFiles: "inside" | "after" | "nowhere";
}

const toFile = ({ mediaType, data }: ResultFile, { isV4 }: Dialect): Wire => ({
  type: "file",
  mediaType,
  data: isV4 ? { type: "data", data } : data,
});

function toResultOutput({ isError, text, files }: ToolResultPart, dialect: Dialect): Wire {
  if (isError || !files?.length) return { type: isError ? "error-text" : "text", value: text };
  if (dialect.resultFiles === "after") return { type: "text", value: `${text}\n[The files follow.]` };
  if (dialect.resultFiles === "nowhere")
    return { type: "text", value: `${text}\n[This API takes no files in a result.]` };
  const items = files.map((file) => (dialect.isV4 ? toFile(file, dialect) : toFileItem(file)));
  return { type: "content", value: [{ type: "text", text }, ...items] };
}

function toPart(part: Part, dialect: Dialect, binding: string): Wire | undefined {
  const native = "native" in part ? part.native?.[dialect.key] : undefined;
  const replay = native?.metadata ? { providerOptions: native.metadata } : undefined;
  switch (part.type) {
    case "text":
      return part.text.trim() ? { type: "text", text: part.text, ...replay } : undefined;
    case "thinking":
      if (!native || (dialect.bindsReasoning && native.binding !== binding)) return undefined;
      return { type: "reasoning", text: part.text, ...replay };
    case "file":
      // Few providers take a text file, and all take text.
      if (part.mediaType === "text/plain") return { type: "text", text: `${part.name ?? "Attachment"}:\n${part.data}` };
      return { ...toFile(part, dialect), filename: part.name };
    case "tool-call":
      return { type: "tool-call", toolCallId: part.id, toolName: part.tool, input: part.input, ...replay };
    case "tool-result":
      return { type: "tool-result", toolCallId: part.id, toolName: part.tool, output: toResultOutput(part, dialect) };
    case "native":
      return native && dialect.isV4 ? { type: "custom", kind: native.kind, ...replay } : undefined;
  }
}

/** What a part says, whatever order a database has put its fields in. */
const gistOf = ({ type, text, toolCallId, output, filename }: Wire): string =>
  JSON.stringify([type, text, toolCallId, output?.value?.[0]?.text ?? output?.value, filename]);

/** `binding` stands for `prefix` and the messages: all that the next reasoning is bound to. */
export function toPrompt(
  messages: readonly Message[],
  dialect: Dialect,
  prefix: string,
): { prompt: Wire[]; binding: string } {
  const prompt: Wire[] = [];
  let binding = prefix;
  for (const { role, content: parts } of messages) {
    const content = parts.flatMap((part: Part) => toPart(part, dialect, binding) ?? []);
    if (content.length === 0) continue;
    prompt.push({ role, content });
    const files =
      dialect.resultFiles === "after" ? parts.flatMap((part: Part) => ("files" in part && part.files) || []) : [];
    if (files.length > 0) prompt.push({ role: "user", content: files.map((file) => toFile(file, dialect)) });
    if (dialect.bindsReasoning) binding = checksum(binding, role + content.map(gistOf).join());
  }
  return { prompt, binding };
}
