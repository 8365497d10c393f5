/** An outcome as MCP content. */
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import type { ResultFile } from "../../../model/messages.ts";
import type { Outcome } from "../../../policies/policy.ts";
import { describeBlob } from "../../../results/json.ts";
import type { ModelResult } from "../../../results/result.ts";
import type { BoundTool } from "../../../toolbox/bound-tool.ts";

/** The official clients drop a stdio connection over a message of more than 10 MiB. */
const MOST_BASE64 = 9_000_000;

function toBlock({ mediaType: mimeType, data }: ResultFile): ContentBlock {
  if (mimeType.startsWith("image/")) return { type: "image", mimeType, data };
  if (mimeType.startsWith("audio/")) return { type: "audio", mimeType, data };
  return { type: "resource", resource: { uri: `urn:uuid:${crypto.randomUUID()}`, mimeType, blob: data } };
}

function toBlocks(files: readonly ResultFile[]): ContentBlock[] {
  let room = MOST_BASE64;
  return files.map((file) => {
    if (file.data.length > room) return { type: "text", text: `The ${file.mediaType} was not sent: it is too large.` };
    room -= file.data.length;
    return toBlock(file);
  });
}

/** Models' APIs take no sound in a result, so the pipeline leaves it out. MCP does. */
const isSound = (value: unknown): value is Blob =>
  value instanceof Blob && value.type.startsWith("audio/") && value.size <= MOST_BASE64;

/** `shown` is text that the user must see and the model must not. */
export async function toCallResult(
  tool: BoundTool,
  outcome: Outcome,
  { text, files, isError, shown }: ModelResult,
): Promise<{ result: CallToolResult; shown?: string | undefined }> {
  const isHidden = tool.options.showResult === true;
  if (outcome.status === "done" && !isHidden && isSound(outcome.result)) {
    const sound = outcome.result;
    const file = { mediaType: sound.type, data: Buffer.from(await sound.arrayBuffer()).toString("base64") };
    return { result: { content: [{ type: "text", text: describeBlob(sound) }, ...toBlocks([file])] } };
  }
  const content: ContentBlock[] = [{ type: "text", text }];
  if (files) content.push(...toBlocks(files));
  return { result: isError ? { content, isError } : { content }, shown: isHidden ? shown : undefined };
}
