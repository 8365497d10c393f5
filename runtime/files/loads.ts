/** The heavy things in a message, which are its files and long results, and the message with notes in their place. */
import type { Message, Part, ResultFile, ToolResultPart } from "../model/messages.ts";
import { fromBase64 } from "../spec/base64.ts";
import { checkFile, type FileFacts } from "./check.ts";

/** What is left of a long result that gives way. */
const KEPT_CHARS = 500;

/** More than a note adds to a message. */
const NOTE_BYTES = 300;

/** Enough base64 for the header of nearly any image. */
const HEADER_LENGTH = 262_144;

export interface Load {
  /** A file, or a result whose text is long. */
  source: (ResultFile & { name?: string }) | ToolResultPart;
  isAttachment: boolean;
  /** The bytes that a note in its place saves. */
  saving: number;
  /** Missing for text. */
  facts?: FileFacts | undefined;
}

export interface Weighed {
  bytes: number;
  loads: Load[];
  /** The last form that was sent. It is used again while it holds, as adapters keep their work by message. */
  last?: { key: string; message: Message };
}

const weighed = new WeakMap<Message, Weighed>();

const bytesOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Never half of a surrogate pair, which providers refuse. */
const startOf = (text: string): string => text.slice(0, KEPT_CHARS).replace(/[\ud800-\udbff]$/, "");

/** A history may be stored or written by hand, so its files are checked again. One that is not known keeps its type. */
function factsOf({ mediaType, data }: ResultFile): FileFacts | undefined {
  if (mediaType === "text/plain") return undefined;
  try {
    const size = Math.floor((data.length * 3) / 4);
    const facts = checkFile(fromBase64(data.slice(0, HEADER_LENGTH)), size) ?? checkFile(fromBase64(data));
    return facts ?? { mediaType, longerSide: 0 };
  } catch {
    return { mediaType, longerSide: 0, problem: "its data is not base64" };
  }
}

function loadsOf(part: Part): Load[] {
  const ofFile = (file: ResultFile): Load => ({
    source: file,
    isAttachment: part.type === "file",
    saving: bytesOf(file.data) - NOTE_BYTES,
    facts: factsOf(file),
  });
  if (part.type === "file") return [ofFile(part)];
  if (part.type !== "tool-result") return [];
  const files = (part.files ?? []).map(ofFile);
  const saving = bytesOf(part.text.slice(KEPT_CHARS)) - NOTE_BYTES;
  return saving > NOTE_BYTES ? [...files, { source: part, isAttachment: false, saving }] : files;
}

export function weigh(message: Message): Weighed {
  const found = weighed.get(message) ?? { bytes: bytesOf(message), loads: message.content.flatMap(loadsOf) };
  weighed.set(message, found);
  return found;
}

/** `message` with a note for each load that has a reason to be left out, and with each other file's true type. */
export function withNotes(message: Message, reasons: ReadonlyMap<Load, string>): Message {
  const found = weigh(message);
  const isChanged = (load: Load): boolean =>
    reasons.has(load) || ("mediaType" in load.source && !!load.facts && load.facts.mediaType !== load.source.mediaType);
  if (!found.loads.some(isChanged)) return message;
  const key = JSON.stringify(found.loads.map((load) => reasons.get(load)));
  if (found.last?.key === key) return found.last.message;

  const bySource = new Map<object, Load>(found.loads.map((load) => [load.source, load]));
  const reasonFor = (source: object): string | undefined => reasons.get(bySource.get(source) as Load);
  const noteFor = (file: ResultFile & { name?: string }): string =>
    `[${file.name?.slice(0, 40) ?? "A file"} (${file.mediaType}) is left out: ${reasonFor(file)}.]`;
  const withTrueType = <File extends ResultFile>(file: File): File => ({
    ...file,
    mediaType: bySource.get(file)?.facts?.mediaType ?? file.mediaType,
  });

  const content = message.content.map((part: Part): Part => {
    if (part.type === "file") return reasonFor(part) ? { type: "text", text: noteFor(part) } : withTrueType(part);
    if (part.type !== "tool-result") return part;
    const { files = [], ...result } = part;
    const reason = reasonFor(part);
    const start = reason ? `${startOf(part.text)}\n[The rest is left out: ${reason}.]` : part.text;
    const text = [start, ...files.filter(reasonFor).map(noteFor)].join("\n");
    const kept = files.filter((file) => !reasonFor(file)).map(withTrueType);
    return { ...result, text, ...(kept.length > 0 && { files: kept }) };
  });
  found.last = { key, message: { ...message, content } as Message };
  return found.last.message;
}
