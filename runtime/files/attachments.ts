/** Reads a Task's attachments. Content decides what each is, as a Blob from a file often has no type, or a wrong one. */

import { ToolwrightError } from "../errors/classes.ts";
import type { FilePart } from "../model/messages.ts";
import { toBase64 } from "../spec/base64.ts";

/** As base64 this fills the 32 MB that a request may have. */
const MAX_BYTES = 24_000_000;

const SIGNATURES: [mediaType: string, opening: RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF....WEBP/s],
  ["application/pdf", /^(\xef\xbb\xbf)?\s*%PDF-/],
];

function refuse(problem: string): never {
  throw new ToolwrightError("invalid-attachment", problem);
}

function textIn(bytes: Uint8Array, opening: string): string | undefined {
  const encoding = opening.startsWith("\xff\xfe") ? "utf-16le" : opening.startsWith("\xfe\xff") ? "utf-16be" : "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}

async function read(blob: Blob, index: number): Promise<FilePart> {
  const { name } = blob as Partial<File>;
  const label = `Attachment ${name ? JSON.stringify(name) : index}`;
  const bytes = new Uint8Array(
    await blob.arrayBuffer().catch(() => refuse(`${label} cannot be read. If its file has changed, open it again.`)),
  );
  const opening = String.fromCharCode(...bytes.subarray(0, 64));
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(opening)) ?? [];
  const part = { type: "file", ...(name && { name }) } as const;
  if (mediaType) return { ...part, mediaType, data: toBase64(bytes) };
  const data = textIn(bytes, opening);
  if (data === undefined) refuse(`${label} is not a PDF, a PNG, JPEG, GIF or WebP image, or Unicode text. Convert it.`);
  if (!data.trim()) refuse(`${label} is empty. Leave it out.`);
  return { ...part, mediaType: "text/plain", data };
}

export function readAll(attachments: readonly (Blob | Uint8Array)[]): Promise<FilePart[]> {
  const blobs = attachments.map((each, index) => {
    if (ArrayBuffer.isView(each)) return new Blob([each as Uint8Array<ArrayBuffer>]);
    if (typeof each?.arrayBuffer === "function" && each.size >= 0) return each;
    return refuse(
      `Attachment ${index} is not a Blob or bytes. For a file, pass await openAsBlob(path) from "node:fs".`,
    );
  });
  const size = blobs.reduce((sum, blob) => sum + blob.size, 0);
  if (size > MAX_BYTES)
    refuse(`The attachments have ${size} bytes, and the limit is ${MAX_BYTES}. Send fewer or smaller ones.`);
  return Promise.all(blobs.map(read));
}
