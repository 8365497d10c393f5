/** The AI SDK's UI message stream: server-sent events that build one assistant message. */
import { isUnfinished } from "./conversation.ts";
import type { Chunk, Ending } from "./ui-message.ts";

/** Proxies close a connection that is silent for long, as during a slow call. */
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
  "x-vercel-ai-ui-message-stream": "v1",
};

const ERROR_TEXTS: Partial<Record<Ending | "unsaved", string>> = {
  failed: "The answer could not be finished.",
  interrupted: "The answer was interrupted.",
  unsaved: "The chat could not be read or saved. Load it again.",
};

/** Ends withdrawn text on a page that cannot remove it, so that nobody takes it for a part of the answer. */
const WITHDRAWN_NOTICE = " [This reply broke off and was withdrawn.]";

const encoder = new TextEncoder();

const eventOf = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

function lastEvents(ending: Ending | "unsaved"): object[] {
  const errorText = ERROR_TEXTS[ending];
  const isMarked = ending !== "unsaved" && isUnfinished(ending);
  const events: object[] = isMarked ? [{ type: "message-metadata", messageMetadata: { ending } }] : [];
  if (errorText) return [...events, { type: "error", errorText }];
  if (ending === "stopped") return [...events, { type: "abort" }];
  return [{ type: "finish", finishReason: ending === "paused" ? "tool-calls" : "stop" }];
}

/** One client's stream. It never holds the sender back, and drops all once the client has left. */
export class ClientStream {
  readonly #knowsReset: boolean;
  readonly #body: ReadableStream<Uint8Array>;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  /** What waits for the client to read on, and then goes out as one piece. */
  #text = "";
  #held = "";
  #keepAlive: ReturnType<typeof setInterval> | undefined;
  #isOpen = true;

  constructor(aiSdk: 6 | 7 = 6) {
    this.#knowsReset = aiSdk === 7;
    this.#body = new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
      },
      pull: () => this.#flush(),
      cancel: () => this.#close(),
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  start(messageId: string): void {
    this.#write(eventOf({ type: "start", messageId }));
  }

  /** A held chunk goes out with the ending, and not at all if that could not be saved. */
  send(chunk: Chunk, isHeld = false): void {
    if (!this.#isOpen || (chunk.type === "reset-step" && !this.#knowsReset)) return;
    const needsNotice = chunk.type === "text-end" && chunk.providerMetadata?.toolwright.withdrawn && !this.#knowsReset;
    if (needsNotice) this.send({ type: "text-delta", id: chunk.id, delta: WITHDRAWN_NOTICE }, isHeld);
    if (isHeld) this.#held += eventOf(chunk);
    else this.#write(eventOf(chunk));
  }

  end(ending: Ending | "unsaved"): void {
    if (!this.#isOpen) return;
    if (ending !== "unsaved") this.#text += this.#held;
    this.#text += `${lastEvents(ending).map(eventOf).join("")}data: [DONE]\n\n`;
    this.#flush();
    this.#close();
    this.#controller.close();
  }

  response(): Response {
    if (this.#isOpen) this.#keepAlive = setInterval(() => this.#write(":\n\n"), KEEP_ALIVE_MS);
    return new Response(this.#body, { headers: HEADERS });
  }

  #write(text: string): void {
    this.#text += text;
    if (this.#controller.desiredSize === 1) this.#flush();
  }

  #flush(): void {
    const text = this.#text;
    // Before it is queued, which may ask for more at once.
    this.#text = "";
    if (this.#isOpen && text) this.#controller.enqueue(encoder.encode(text));
  }

  #close(): void {
    this.#isOpen = false;
    clearInterval(this.#keepAlive);
  }
}
