/** A remote result as the value that a local tool would return. */

import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { ToolError } from "../../../errors/classes.ts";
import { toText } from "../../../results/json.ts";
import { isPlain } from "../../../spec/copy.ts";

const toBlob = (base64: string, type = ""): Blob => new Blob([Buffer.from(base64, "base64")], { type });

function isForUser({ annotations }: ContentBlock): boolean {
  return !!annotations?.audience?.length && !annotations.audience.includes("assistant");
}

function toPiece(block: ContentBlock): string | Blob {
  if (isForUser(block)) return "[Left out: content for the user alone.]";
  if (block.type === "text") return block.text;
  if (block.type === "image" || block.type === "audio") return toBlob(block.data, block.mimeType);
  if (block.type === "resource_link") return [`${block.name}: ${block.uri}`, block.description].join("\n").trim();
  const { resource } = block;
  return "text" in resource ? resource.text : toBlob(resource.blob, resource.mimeType);
}

/** Some servers repeat a file, or what is for the user alone, in structured content. There it would be sent as text. */
function withoutFiles(data: unknown, content: ContentBlock[]): unknown {
  const payloads = content.flatMap((block) => {
    const { data, blob, text } = Object(block.type === "resource" ? block.resource : block);
    return data ?? blob ?? (isForUser(block) ? text : undefined) ?? [];
  });
  if (data === undefined || payloads.length === 0) return data;
  return JSON.parse(
    JSON.stringify(data, (_, value) => (value && payloads.includes(value) ? "[In the content]" : value)),
  );
}

/** Whether `text` already says all of `data`, which servers often wrap in an object of one property. */
function repeats(text: string, data: unknown): boolean {
  const values = isPlain(data) ? Object.values(data) : [];
  const forms = values.length === 1 ? [data, values[0]] : [data];
  if (forms.includes(text)) return true;
  try {
    const parsed = JSON.parse(text);
    return forms.some((form) => isDeepStrictEqual(form, parsed));
  } catch {
    return false;
  }
}

/** Structured content stands beside the text, unless the text repeats it. */
function join(text: string, data: unknown): unknown {
  if (!text) return data;
  return data === undefined || repeats(text, data) ? text : { text, structuredContent: data };
}

/** What the server said, or a list of that and a Blob for each file. */
export function toValue({ content = [], structuredContent, isError }: CallToolResult): unknown {
  const pieces = content.map(toPiece);
  const text = pieces.filter((piece) => typeof piece === "string").join("\n");
  const said = join(text, withoutFiles(structuredContent, content));
  if (isError) throw new ToolError(toText(said).trim() || "The tool failed.");
  const blobs = pieces.filter((piece) => piece instanceof Blob);
  if (blobs.length === 0) return said;
  return said === undefined ? blobs : [said, ...blobs];
}
