/** Turns a run's events into chunks. Of a call, only what a model may read or `showResult` shows gets through. */
import type { StepEvent } from "../../call/step.ts";
import type { OpenCall } from "../../loop/state.ts";
import type { Json } from "../../spec/spec.ts";
import type { Question } from "./format.ts";
import { type Chunk, failCall, type Reply, showCall, type ToolPart } from "./ui-message.ts";

type EventOf<Type> = Extract<StepEvent, { type: Type }>;

const MAX_PROGRESS_CHARS = 10_000;

/** A result was encoded as text for the model. A page wants its structure back. */
function outputOf({ result, encoded }: EventOf<"tool-result">): Json {
  const text = encoded.shown ?? encoded.text;
  if (typeof result === "string") return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The chunks that show what an open call waits for. With no `question` of its own, it waits for another call. */
function showQuestion(part: ToolPart, question: Question | undefined): Chunk[] {
  if (!question) return [showCall(part, { waitsFor: "call" })];
  const { kind, args, fields, changed, expiresAt } = question.call;
  const notes = { kind, fields: fields as Json, changed, expiresAt };
  if (!question.mayAnswer) return [showCall(part, { ...notes, waitsFor: "server" }, args)];
  const shown = showCall(part, notes, args);
  if (kind !== "confirmation") return [{ ...shown, providerExecuted: false } as Chunk];
  return [shown, { type: "tool-approval-request", toolCallId: part.toolCallId, approvalId: question.id }];
}

export class EventTranslator {
  readonly #reply: Reply;
  readonly #send: (chunk: Chunk) => void;
  readonly #showsProgress: (tool: string) => boolean;
  /** The part that the next piece of its kind is added to. */
  #current: { kind: "text" | "reasoning"; id: string } | undefined;
  #isInStep = false;
  #text = "";

  constructor(reply: Reply, send: (chunk: Chunk) => void, showsProgress: (tool: string) => boolean) {
    this.#reply = reply;
    this.#send = send;
    this.#showsProgress = showsProgress;
  }

  /** What the model has written in its latest request, unless calls have followed, with which it was kept. */
  get unkeptText(): string {
    return this.#text;
  }

  onEvent(event: StepEvent): void {
    if (event.type === "tool-call") this.#onCall(event);
    else if (event.type === "tool-progress") this.#onProgress(event);
    else if (event.type === "tool-result") this.#onResult(event);
    // What a sub-agent writes is for the model that called it.
    else if (event.parent === undefined) this.#onModelEvent(event);
  }

  /** Puts the questions to the page, and marks each call that waits for something else. */
  pause(questions: readonly Question[], calls: readonly OpenCall[] = []): void {
    this.#endStep();
    for (const { id, tool, input, result, pause, children } of calls) {
      const isHeldBack = !(result || pause || children);
      if (isHeldBack) this.#onCall({ id, tool, args: input });
    }
    const byCall = new Map(questions.map((question) => [question.call.id, question]));
    // A call that the page has been asked for is not sent again, as the page would run it again.
    const isWithPage = (id: string): boolean => this.#reply.findCall(id)?.providerExecuted === false;
    for (const { call } of questions) if (!isWithPage(call.id)) this.#onCall(call);
    const asksForApproval = questions.some(({ call, mayAnswer }) => mayAnswer && call.kind === "confirmation");
    for (const part of this.#reply.openCalls().filter(({ toolCallId }) => !isWithPage(toolCallId))) {
      const question = byCall.get(part.toolCallId);
      this.#emit(...showQuestion(part, question));
      // The SDK sends approvals by itself only once every other call of the step has an output.
      if (asksForApproval && !question?.mayAnswer) {
        const errorText = question
          ? "Someone else must answer this call."
          : "This call waits for the answer to another.";
        this.#emit({ type: "tool-output-error", toolCallId: part.toolCallId, errorText });
      }
    }
  }

  /** Ends the reply. A call that is still open gets `errorText`. */
  end(errorText: string): void {
    this.#emit(...this.#reply.endAll(errorText));
    this.#endStep();
  }

  #onModelEvent(event: StepEvent): void {
    if (event.type === "text") {
      this.#text += event.text;
      this.#addPiece("text", event.text);
    } else if (event.type === "thinking") {
      this.#addPiece("reasoning", event.text);
    } else if (event.type === "tool-input-delta") {
      this.#onInput(event);
    } else if (event.type === "step-start") {
      this.#endStep();
      this.#isInStep = true;
      this.#text = "";
      this.#emit({ type: "start-step" });
    } else if (event.type === "step-end") {
      this.#endTexts();
    } else if (event.type === "retry") {
      this.#withdraw();
    }
  }

  #addPiece(kind: "text" | "reasoning", delta: string): void {
    if (this.#current?.kind !== kind) {
      this.#leavePart();
      this.#current = { kind, id: String(this.#reply.message.parts.length) };
      this.#emit({ type: `${kind}-start`, id: this.#current.id });
    }
    this.#emit({ type: `${kind}-delta`, id: this.#current.id, delta });
  }

  /** Text stays open to the end of its request, as only an open part can be marked as withdrawn. */
  #leavePart(): void {
    if (this.#current?.kind === "reasoning") this.#emit({ type: "reasoning-end", id: this.#current.id });
    this.#current = undefined;
  }

  #onInput({ id: toolCallId, tool: toolName, text }: EventOf<"tool-input-delta">): void {
    if (!this.#reply.findCall(toolCallId)) {
      this.#leavePart();
      this.#emit({ type: "tool-input-start", toolCallId, toolName, providerExecuted: true });
    }
    if (text) this.#emit({ type: "tool-input-delta", toolCallId, inputTextDelta: text });
  }

  /** AI SDK 6 has no `reset-step`, so the parts are marked as well. */
  #withdraw(): void {
    const notes = { withdrawn: true } as const;
    this.#emit(...this.#reply.endTexts(notes));
    for (const part of this.#reply.openCalls()) this.#emit(...failCall(part, "This call was withdrawn.", notes));
    this.#emit({ type: "reset-step" });
    this.#current = undefined;
    this.#text = "";
  }

  #onCall({
    id: toolCallId,
    tool: toolName,
    args,
    parent,
  }: Omit<EventOf<"tool-call">, "type" | "runId" | "step">): void {
    const part = this.#reply.findCall(toolCallId);
    this.#text = "";
    // A call that paused keeps the arguments that were shown, which have their defaults.
    const input = part?.callProviderMetadata?.toolwright.kind ? (part.input ?? args) : args;
    const providerMetadata = { toolwright: { parent } };
    this.#emit({ type: "tool-input-available", toolCallId, toolName, input, providerExecuted: true, providerMetadata });
  }

  /** What a tool yields may be the rows of its result, not yet cut to their type. So only text and numbers pass. */
  #onProgress({ id, tool, value, parent }: EventOf<"tool-progress">): void {
    // A sub-agent may redact results with hooks of its own, which cannot be seen from here.
    if (parent !== undefined) return;
    const output = typeof value === "string" ? value.slice(0, MAX_PROGRESS_CHARS) : value;
    if (typeof output !== "string" && typeof output !== "number") return;
    if (!this.#showsProgress(tool) || !this.#reply.findCall(id)) return;
    this.#emit({ type: "tool-output-available", toolCallId: id, output, preliminary: true });
  }

  #onResult(event: EventOf<"tool-result">): void {
    const { id: toolCallId, encoded, reason } = event;
    if (!this.#reply.findCall(toolCallId)) return;
    if (reason === "denied") this.#emit({ type: "tool-output-denied", toolCallId });
    else if (encoded.isError) this.#emit({ type: "tool-output-error", toolCallId, errorText: encoded.text });
    else this.#emit({ type: "tool-output-available", toolCallId, output: outputOf(event) });
    for (const part of this.#reply.openCalls()) {
      const isChild = part.toolCallId.startsWith(`${toolCallId}/`);
      if (isChild) this.#emit(...failCall(part, "The call that this belongs to ended first."));
    }
  }

  #endTexts(): void {
    this.#emit(...this.#reply.endTexts());
    this.#current = undefined;
  }

  #endStep(): void {
    this.#endTexts();
    if (this.#isInStep) this.#emit({ type: "finish-step" });
    this.#isInStep = false;
  }

  #emit(...chunks: Chunk[]): void {
    for (const chunk of chunks) {
      this.#reply.apply(chunk);
      this.#send(chunk);
    }
  }
}
