/** An outcome as MCP content. */
import type { CallToolResult, ContentBlock, StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { plain } from "../../../base/plain-text.ts";
import { returnedBy } from "../../../call/encode.ts";
import { resultMissesType, unstructuredResult } from "../../../errors/mcp.ts";
import type { ResultFile } from "../../../model/messages.ts";
import type { Failure, Success } from "../../../policies/policy.ts";
import { describeBlob } from "../../../results/json.ts";
import { type ModelResult, writeResult } from "../../../results/result.ts";
import type { Exchange } from "./exchange.ts";
import type { ServedTool } from "./listing.ts";

/** The official clients drop a stdio connection over a message of more than 10 MiB. */
const MAX_BASE64 = 9_000_000;
const MAX_STRUCTURED_CHARS = 1_000_000;

const validators = new WeakMap<ServedTool, StandardSchemaWithJSON>();
const warned = new WeakSet<ServedTool>();

function toBlock({ mediaType: mimeType, data }: ResultFile): ContentBlock {
  if (mimeType.startsWith("image/")) return { type: "image", mimeType, data };
  if (mimeType.startsWith("audio/")) return { type: "audio", mimeType, data };
  return { type: "resource", resource: { uri: `urn:uuid:${crypto.randomUUID()}`, mimeType, blob: data } };
}

/** `beside` is the rest of the result, which takes its share of the message. */
function toBlocks(files: readonly ResultFile[], beside?: unknown): ContentBlock[] {
  let room = MAX_BASE64 - Buffer.byteLength(JSON.stringify(beside ?? ""));
  return files.map((file) => {
    if (file.data.length > room) return { type: "text", text: `The ${file.mediaType} was not sent: it is too large.` };
    room -= file.data.length;
    return toBlock(file);
  });
}

/** Models' APIs take no sound in a result, so the pipeline leaves it out. MCP does. */
const isSound = (value: unknown): value is Blob =>
  value instanceof Blob && value.type.startsWith("audio/") && value.size <= MAX_BASE64;

/** The whole result cut to its type, or why there is none. It is judged by the validator that the official clients use. */
async function structure({ sdk, served }: Exchange, success: Success): Promise<{ json: unknown } | string> {
  const { json, isCut, live } = writeResult(returnedBy(served.definition, success), MAX_STRUCTURED_CHARS);
  if (isCut || live) return "cannot be sent whole as structured content";
  const validator = validators.get(served) ?? sdk.fromJsonSchema(served.listed.outputSchema as object);
  validators.set(served, validator);
  const { issues } = await validator["~standard"].validate(json);
  if (!issues) return { json };
  if (!warned.has(served))
    console.error(plain(resultMissesType(served.listed.name, `${issues[0]?.message}`.slice(0, 500))));
  warned.add(served);
  return "does not fit the tool's outputSchema";
}

export async function toCallResult(
  exchange: Exchange,
  outcome: Success | Failure,
  { text, files, isError }: ModelResult,
): Promise<CallToolResult> {
  const { definition, listed } = exchange.served;
  let result: CallToolResult = { content: [{ type: "text", text }] };
  if (isError) result.isError = true;
  if (outcome.status === "failed" || definition.options.showResult === true) return result;

  if (isSound(outcome.result)) {
    const sound = outcome.result;
    const file = { mediaType: sound.type, data: Buffer.from(await sound.arrayBuffer()).toString("base64") };
    result = { content: [{ type: "text", text: describeBlob(sound) }, ...toBlocks([file])] };
  }
  if (listed.outputSchema) {
    const structured = await structure(exchange, outcome);
    if (typeof structured === "string") {
      // Only an error result may lack structured content. A client would throw away any other, and hide that it ran.
      result = { content: [{ type: "text", text: unstructuredResult(structured) }, ...result.content], isError: true };
    } else {
      // Assigned, because a spread that adds a property is slow on Node 20, and this is on every call's path.
      result.structuredContent = structured.json;
      result = exchange.server.projectCallToolResult(result, listed.outputSchema);
    }
  }
  if (files) result.content.push(...toBlocks(files, result));
  return result;
}
