/** The Blobs in a result. Loaded when a tool first returns one. */
import type { ResultFile } from "../model/messages.ts";
import { toBase64 } from "../spec/base64.ts";
import { checkFile } from "./check.ts";

const MAX_TOTAL_BYTES = 20_000_000;
const MAX_FILES = 20;

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)(;|\s|$)/;

/** The file, or the reason why it is left out. `room` is how many more bytes the result may have. */
async function readFile(blob: Blob, room: number): Promise<ResultFile | string> {
  if (blob.size === 0) return "it is empty";
  if (blob.size > room) return "it is too large";
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const facts = checkFile(bytes);
  if (!facts) return "it is not text, a PNG, JPEG, GIF or WebP image, or a PDF";
  return facts.problem ?? { mediaType: facts.mediaType, data: toBase64(bytes) };
}

/** Images and PDFs become files. Text, and the reason why any other Blob is left out, become notes. Never rejects. */
export async function readBlobs(blobs: Blob[], maxChars: number): Promise<{ files: ResultFile[]; notes: string[] }> {
  const files: ResultFile[] = [];
  const notes: string[] = [];
  let room = MAX_TOTAL_BYTES;
  for (const blob of new Set(blobs)) {
    const leaveOut = (reason: string): void => {
      notes.push(`[${blob.type || "File"}, ${blob.size} bytes] was not sent: ${reason}.`);
    };
    try {
      if (TEXT_TYPE.test(blob.type)) {
        // A character takes at most four bytes, so this is enough to reach the cut.
        notes.push(await blob.slice(0, Math.min(blob.size, maxChars * 4)).text());
        continue;
      }
      const file = files.length < MAX_FILES ? await readFile(blob, room) : `a result holds at most ${MAX_FILES} files`;
      if (typeof file === "string") leaveOut(file);
      else {
        files.push(file);
        room -= blob.size;
      }
    } catch {
      leaveOut("it could not be read");
    }
  }
  return { files, notes };
}
