/** A remote result as the value that a local tool would return. */
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { ToolError } from "../../../errors/classes.ts";

const toBlob = (base64: string, type = ""): Blob => new Blob([Buffer.from(base64, "base64")], { type });

function toPiece(block: ContentBlock): string | Blob {
  const audience = block.annotations?.audience;
  if (audience?.length && !audience.includes("assistant")) return "[Left out: content for the user alone.]";
  if (block.type === "text") return block.text;
  if (block.type === "image" || block.type === "audio") return toBlob(block.data, block.mimeType);
  if (block.type === "resource_link") return [`${block.name}: ${block.uri}`, block.description].join("\n").trim();
  const { resource } = block;
  return "text" in resource ? resource.text : toBlob(resource.blob, resource.mimeType);
}

/** Text, or a list of the text and a Blob for each file. Structured content stands in where there is no other. */
export function toValue({ content = [], structuredContent, isError }: CallToolResult): unknown {
  const pieces = content.map(toPiece);
  const text = pieces.filter((piece) => typeof piece === "string").join("\n");
  if (isError) throw new ToolError(text.trim() || JSON.stringify(structuredContent) || "The tool failed.");
  const said = text || structuredContent;
  const blobs = pieces.filter((piece) => piece instanceof Blob);
  if (blobs.length === 0) return said;
  return said === undefined ? blobs : [said, ...blobs];
}
