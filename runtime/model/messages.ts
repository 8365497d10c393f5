/** A conversation as plain JSON, the same for every provider. Users store it, so it is versioned. */
import type { Json } from "../spec/spec.ts";

export const MESSAGES_VERSION = 1;

/** By provider name: what that provider needs to replay a part, such as a signature. Other providers ignore it. */
type Native = Record<string, Record<string, Json>>;

interface TextPart {
  type: "text";
  text: string;
  native?: Native;
}

/** An image or a PDF, in base64. */
export interface ResultFile {
  mediaType: string;
  data: string;
}

/** An attachment. `data` is base64, except for `text/plain`, where it is the text. */
export interface FilePart extends ResultFile {
  type: "file";
  name?: string;
}

interface ThinkingPart {
  type: "thinking";
  text: string;
  native?: Native;
}

export interface ToolCallPart {
  type: "tool-call";
  id: string;
  tool: string;
  input: Record<string, Json>;
  /** Set, with an empty `input`, when the model did not write a JSON object. Such a call never runs. */
  malformed?: true;
  /** Why the call must not run as it was written, in words for the model. They become the call's error result. */
  fault?: string;
  native?: Native;
}

/** A block that only its provider understands, such as a server tool's call or result. */
interface NativePart {
  type: "native";
  native: Native;
}

export interface ToolResultPart {
  type: "tool-result";
  id: string;
  tool: string;
  isError: boolean;
  text: string;
  files?: ResultFile[];
  /** On a call that still waited when the messages were saved: what it takes to cancel it. A model ignores it. */
  open?: { claims: Record<string, Json>; key: string; hasBegun: boolean };
}

type UserPart = TextPart | FilePart;
export type AssistantPart = TextPart | ThinkingPart | ToolCallPart | NativePart;

export type Part = UserPart | AssistantPart | ToolResultPart;

/** One message. The results of an assistant's calls are all in the `tool` message that follows it. */
export type Message = {
  v?: typeof MESSAGES_VERSION;
  /** A summary of earlier messages, which `compact()` keeps here. A model ignores it. */
  summary?: string;
} & (
  | { role: "user"; content: UserPart[] }
  | { role: "assistant"; content: AssistantPart[] }
  | { role: "tool"; content: ToolResultPart[] }
);

/** A message of `history`: one from a run's `messages`, or plain text. */
export type HistoryMessage = Message | { role: "user" | "assistant"; content: string };
