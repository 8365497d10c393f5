/** Reads a Task's attachments. Content decides what each is, as a Blob from a file often has no type, or a wrong one. */
import { attachmentPastLimit, attachmentsTooLarge, notAnAttachment, unusableAttachment } from "../errors/models.ts";
import type { FilePart } from "../model/messages.ts";
import { toBase64 } from "../spec/base64.ts";
import { checkFile } from "./check.ts";

/** As base64 this fills the 32 MB that a request may have. */
const MAX_BYTES = 24_000_000;

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

function textIn(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}

async function read(blob: Blob, index: number): Promise<FilePart> {
  const { name } = blob as Partial<File>;
  const label = JSON.stringify(name || index);
  const buffer = await blob.arrayBuffer().catch(() => {
    throw unusableAttachment(label, "unreadable");
  });
  const bytes = new Uint8Array(buffer);
  const part = { type: "file", ...(name && { name }) } as const;

  const facts = checkFile(bytes);
  if (facts?.problem) throw attachmentPastLimit(label, facts.problem);
  if (facts) return { ...part, mediaType: facts.mediaType, data: toBase64(bytes) };

  const data = textIn(bytes);
  if (data === undefined) throw unusableAttachment(label, "unknown");
  if (!data.trim()) throw unusableAttachment(label, "empty");
  return { ...part, mediaType: "text/plain", data };
}

export function readAll(attachments: readonly (Blob | Uint8Array)[]): Promise<FilePart[]> {
  const blobs = attachments.map((each, index) => {
    if (ArrayBuffer.isView(each)) return new Blob([each as Uint8Array<ArrayBuffer>]);
    if (typeof each?.arrayBuffer === "function" && each.size >= 0) return each;
    throw notAnAttachment(index);
  });
  const size = blobs.reduce((sum, blob) => sum + blob.size, 0);
  if (size > MAX_BYTES) throw attachmentsTooLarge(size, MAX_BYTES);
  return Promise.all(blobs.map(read));
}
