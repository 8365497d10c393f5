/** The Blobs in a result. Loaded when a tool first returns one. */
import { toBase64 } from "../spec/base64.ts";
import { describeBlob } from "../call/json.ts";
import type { ResultFile } from "../call/outcome.ts";

/** A provider refuses the whole request over one file that is too large: 5 MB of base64 an image, 32 MB a request. */
const LARGEST_IMAGE = 3_750_000;
const LARGEST_TOTAL = 20_000_000;
const MOST_FILES = 20;

const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const TEXT = /^text\/|[/+](json|xml|yaml)$/;

function obstacle(blob: Blob, mediaType: string, files: number, bytes: number): string | undefined {
  if (!IMAGE.test(mediaType) && mediaType !== "application/pdf")
    return "only text, PNG, JPEG, GIF, WebP and PDF can be";
  if (blob.size === 0) return "it is empty";
  if (files >= MOST_FILES) return `a result holds at most ${MOST_FILES} files`;
  if (bytes + blob.size > LARGEST_TOTAL || (IMAGE.test(mediaType) && blob.size > LARGEST_IMAGE))
    return "it is too large";
  return undefined;
}

/** Images and PDFs become files. Text, and the reason why any other Blob is left out, become notes. Never rejects. */
export async function readBlobs(blobs: Blob[], mostChars: number): Promise<{ files: ResultFile[]; notes: string[] }> {
  const files: ResultFile[] = [];
  const notes: string[] = [];
  let bytes = 0;
  for (const blob of new Set(blobs)) {
    const mediaType = blob.type.replace(/\s*;.*/, "").replace("image/jpg", "image/jpeg");
    const why = obstacle(blob, mediaType, files.length, bytes);
    try {
      // A character takes at most four bytes, so this is enough to reach the cut.
      if (TEXT.test(mediaType)) notes.push(await blob.slice(0, Math.min(blob.size, mostChars * 4)).text());
      else if (why) notes.push(`${describeBlob(blob)} was not sent: ${why}.`);
      else {
        files.push({ mediaType, data: toBase64(new Uint8Array(await blob.arrayBuffer())) });
        bytes += blob.size;
      }
    } catch {
      notes.push(`${describeBlob(blob)} was not sent: it could not be read.`);
    }
  }
  return { files, notes };
}
