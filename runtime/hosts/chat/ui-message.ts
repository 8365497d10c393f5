/** The AI SDK's UI messages, and the chunks of its stream that build one. All of this may be shown to the user. */
import type { Pause } from "../../policies/policy.ts";
import type { Json } from "../../spec/spec.ts";

/** A turn is `interrupted` if its run is lost, so that the outcome of its open calls is unknown. */
export type Ending = "done" | "paused" | "stopped" | "failed" | "interrupted";

/** What a page can read in a tool part's `callProviderMetadata.toolwright`. */
export type CallNotes = {
  /** For a call of a sub-agent or a program: the `toolCallId` of the call that it belongs to. */
  parent?: string;
  /** The call has not failed, but waits: for an answer that only the server may give, or for another call. */
  waitsFor?: "server" | "call";
  /** The call was part of a request that was tried again, and never ran. Text parts have this too. */
  withdrawn?: true;
} & Partial<Pick<Pause, "kind" | "changed" | "expiresAt">> & { fields?: Json };

type Metadata = { toolwright: CallNotes };

export type Chunk =
  | { type: "start-step" | "finish-step" | "reset-step" }
  | { type: "text-start" | "reasoning-start"; id: string }
  | { type: "text-delta" | "reasoning-delta"; id: string; delta: string }
  | { type: "text-end" | "reasoning-end"; id: string; providerMetadata?: Metadata }
  | { type: "tool-input-start"; toolCallId: string; toolName: string; providerExecuted: true }
  | { type: "tool-input-delta"; toolCallId: string; inputTextDelta: string }
  | {
      type: "tool-input-available";
      toolCallId: string;
      toolName: string;
      input: Json;
      /** False asks the page to supply the output. */
      providerExecuted: boolean;
      providerMetadata: Metadata;
    }
  | { type: "tool-approval-request"; toolCallId: string; approvalId: string }
  | { type: "tool-output-available"; toolCallId: string; output: Json; preliminary?: true }
  | { type: "tool-output-error"; toolCallId: string; errorText: string }
  | { type: "tool-output-denied"; toolCallId: string };

interface TextPart {
  type: "text" | "reasoning";
  text: string;
  state?: "streaming" | "done";
}

type CallState =
  | { state: "input-streaming"; input?: undefined }
  | { state: "input-available"; input: Json }
  | { state: "approval-requested"; input: Json; approval: { id: string } }
  | { state: "output-available"; input: Json; output: Json; preliminary?: true }
  | { state: "output-error"; input: Json; errorText: string }
  | { state: "output-denied"; input: Json; approval: { id: string; approved: false } };

export type ToolPart = CallState & {
  type: `tool-${string}`;
  toolCallId: string;
  providerExecuted: boolean;
  callProviderMetadata?: Metadata;
};

type FilePart = { type: "file"; mediaType: string; url: string; filename?: string };

type Part = TextPart | ToolPart | FilePart | { type: "step-start" };

/** A message in the form of the AI SDK's `UIMessage`. */
export interface ChatMessage {
  id: string;
  role: "user" | "assistant";
  parts: Part[];
  /** Set on an answer that did not finish. */
  metadata?: { ending: Ending };
}

function isOpen(part: ToolPart): boolean {
  if (part.state === "output-available") return !!part.preliminary;
  return !part.state.startsWith("output-") || !!part.callProviderMetadata?.toolwright.waitsFor;
}

type CallChunk = Extract<Chunk, { toolCallId: string }>;

/** The SDK's types have no place for an approval that was neither given nor denied, so each state starts afresh. */
const NO_STATE = { output: undefined, errorText: undefined, preliminary: undefined, approval: undefined };

function stateAfter(chunk: CallChunk, input: Json): CallState | undefined {
  switch (chunk.type) {
    case "tool-input-available":
      return { state: "input-available", input: chunk.input };
    case "tool-approval-request":
      return { state: "approval-requested", input, approval: { id: chunk.approvalId } };
    case "tool-output-available":
      return { state: "output-available", input, output: chunk.output, preliminary: chunk.preliminary };
    case "tool-output-error":
      return { state: "output-error", input, errorText: chunk.errorText };
    case "tool-output-denied":
      return { state: "output-denied", input, approval: { id: chunk.toolCallId, approved: false } };
    default:
      return undefined;
  }
}

/** Shows a call anew, with no output. The notes replace all but its `parent`. */
export function showCall(part: ToolPart, notes: CallNotes = {}, input = part.input ?? {}): Chunk {
  const { parent } = part.callProviderMetadata?.toolwright ?? {};
  return {
    type: "tool-input-available",
    toolCallId: part.toolCallId,
    toolName: part.type.slice("tool-".length),
    input,
    providerExecuted: true,
    providerMetadata: { toolwright: { parent, ...notes } },
  };
}

export const failCall = (part: ToolPart, errorText: string, notes?: CallNotes): Chunk[] => [
  showCall(part, notes),
  { type: "tool-output-error", toolCallId: part.toolCallId, errorText },
];

/** Builds the assistant's message from chunks, as the client does. */
export class Reply {
  readonly message: ChatMessage;
  readonly #openTexts = new Map<string, TextPart>();
  readonly #calls = new Map<string, ToolPart>();

  constructor(id: string) {
    this.message = { id, role: "assistant", parts: [] };
  }

  findCall(id: string): ToolPart | undefined {
    return this.#calls.get(id);
  }

  openCalls(): ToolPart[] {
    return [...this.#calls.values()].filter(isOpen);
  }

  /** The chunks that end the text that is still being streamed. */
  endTexts(notes?: CallNotes): Chunk[] {
    const more = notes && { providerMetadata: { toolwright: notes } };
    return [...this.#openTexts].map(([id, { type }]) => ({ type: `${type}-end`, id, ...more }));
  }

  /** The chunks that leave nothing open. */
  endAll(errorText: string): Chunk[] {
    return [...this.endTexts(), ...this.openCalls().flatMap((part) => failCall(part, errorText))];
  }

  apply(chunk: Chunk): void {
    const { parts } = this.message;
    if ("toolCallId" in chunk) {
      this.#applyToCall(chunk);
    } else if ("delta" in chunk) {
      (this.#openTexts.get(chunk.id) as TextPart).text += chunk.delta;
    } else if (chunk.type === "text-start" || chunk.type === "reasoning-start") {
      const part: TextPart = { type: chunk.type === "text-start" ? "text" : "reasoning", text: "", state: "streaming" };
      this.#openTexts.set(chunk.id, part);
      parts.push(part);
    } else if ("id" in chunk) {
      (this.#openTexts.get(chunk.id) as TextPart).state = "done";
      this.#openTexts.delete(chunk.id);
    } else if (chunk.type === "start-step") {
      parts.push({ type: "step-start" });
    } else if (chunk.type === "reset-step") {
      const dropped = parts.splice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
      for (const part of dropped) if ("toolCallId" in part) this.#calls.delete(part.toolCallId);
    }
  }

  #applyToCall(chunk: CallChunk): void {
    const part = this.#calls.get(chunk.toolCallId) ?? ("toolName" in chunk ? this.#addCall(chunk) : undefined);
    const state = part && stateAfter(chunk, part.input ?? {});
    if (!state) return;
    Object.assign(part, NO_STATE, state);
    if (chunk.type !== "tool-input-available") return;
    part.providerExecuted = chunk.providerExecuted;
    part.callProviderMetadata = chunk.providerMetadata;
  }

  #addCall({ toolCallId, toolName }: { toolCallId: string; toolName: string }): ToolPart {
    const part: ToolPart = { type: `tool-${toolName}`, toolCallId, state: "input-streaming", providerExecuted: true };
    this.#calls.set(toolCallId, part);
    this.message.parts.push(part);
    return part;
  }
}
