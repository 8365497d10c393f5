/** Estimates of tokens. No tokenizer is public for every model, so they rest on characters. */
import type { Message, ModelCall } from "../index.ts";

/** What an image costs at the size to which providers scale it. */
const IMAGE_TOKENS = 1600;

/** A PDF's text is compressed, and its pages are read as images too. */
const PDF_CHARS_PER_TOKEN = 30;

/** About four characters of ASCII make a token, and about one of other scripts. */
export function tokensInText(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]+/g, "").length;
  return Math.ceil(ascii / 4) + text.length - ascii;
}

function tokensInFile({ mediaType, data }: { mediaType: string; data: string }): number {
  if (mediaType.startsWith("text/")) return tokensInText(data);
  return mediaType.startsWith("image/") ? IMAGE_TOKENS : Math.max(IMAGE_TOKENS, data.length / PDF_CHARS_PER_TOKEN);
}

function tokensInPart(part: Message["content"][number]): number {
  if (part.type === "file") return tokensInFile(part);
  if (part.type === "tool-call") return tokensInText(part.tool + JSON.stringify(part.input));
  if (part.type === "native") return tokensInText(JSON.stringify(part.native));
  const files = part.type === "tool-result" ? (part.files ?? []) : [];
  return files.reduce((sum, file) => sum + tokensInFile(file), tokensInText(part.text));
}

/** The framing of each part: its role, type and ids. */
const PART_TOKENS = 10;

const known = new WeakMap<object, number>();

function remembered(key: object, count: () => number): number {
  const tokens = known.get(key) ?? count();
  known.set(key, tokens);
  return tokens;
}

export function tokensInMessage(message: Message): number {
  const parts: readonly Message["content"][number][] = message.content;
  return remembered(message, () => parts.reduce((sum, part) => sum + PART_TOKENS + tokensInPart(part), 0));
}

export const tokensInMessages = (messages: readonly Message[]): number =>
  messages.reduce((sum, message) => sum + tokensInMessage(message), 0);

/** The prompts and the tools, which no summary makes shorter. */
export function fixedTokens({ system, runSystem, tools }: ModelCall): number {
  return tokensInText(system + runSystem) + remembered(tools, () => tokensInText(JSON.stringify(tools)));
}
