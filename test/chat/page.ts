/** A browser tab: the class inside `useChat`, with its own transport and its own helpers that send answers. */
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses as hasApprovals,
  lastAssistantMessageIsCompleteWithToolCalls as hasOutputs,
  isToolUIPart,
  type UIMessage,
  validateUIMessages,
} from "ai";

export type Fetch = (url: string, init?: RequestInit) => Promise<Response>;

export class Page extends AbstractChat<UIMessage> {
  readonly request: (path: string, method?: string) => Promise<Response>;

  /** The tools that the page has been asked to run. */
  readonly asked: string[] = [];

  constructor(fetch: Fetch, id: string, api = "http://localhost/api/chat", resumeStreamIsReplay = true) {
    super({
      id,
      onToolCall: ({ toolCall }) => void this.asked.push(toolCall.toolName),
      transport: new DefaultChatTransport({ api, fetch: fetch as typeof globalThis.fetch, resumeStreamIsReplay }),
      sendAutomaticallyWhen: (chat) => hasApprovals(chat) || hasOutputs(chat),
      state: {
        status: "ready",
        error: undefined,
        messages: [],
        pushMessage(message) {
          this.messages = [...this.messages, structuredClone(message)];
        },
        popMessage() {
          this.messages = this.messages.slice(0, -1);
        },
        replaceMessage(index, message) {
          this.messages = this.messages.with(index, structuredClone(message));
        },
        snapshot: (value) => structuredClone(value),
      },
    });
    this.request = (path, method = "GET") => fetch(`${api}/${id}${path}`, { method });
  }

  /** Takes the server's messages, which the SDK must find valid. */
  async load() {
    const response = await this.request("");
    if (!response.ok) throw new Error(await response.text());
    const view = await response.json();
    this.messages = view.messages.length > 0 ? await validateUIMessages({ messages: view.messages }) : [];
    return view;
  }

  get calls() {
    return this.messages.flatMap(({ parts }) => parts.filter(isToolUIPart));
  }

  /** Each message as a line. */
  get lines(): string[] {
    return this.messages.map(({ role, parts }) => `${role}: ${parts.flatMap(describe).join(" | ")}`);
  }

  /** Answers each open approval, and waits for what follows. */
  async approve(approved = true, reason?: string) {
    for (const { state, approval } of this.calls) {
      if (state === "approval-requested") await this.addToolApprovalResponse({ id: approval.id, approved, reason });
    }
    await this.settled();
  }

  async settled() {
    do await new Promise((resolve) => setTimeout(resolve, 5));
    while (this.status === "submitted" || this.status === "streaming");
  }
}

function describe(part): string[] {
  if (part.type === "text") return [part.text];
  if (part.type === "reasoning") return [`(${part.text})`];
  if (part.type === "file") return [`${part.filename} ${part.url}`];
  if (!isToolUIPart(part)) return [];
  const { waitsFor } = part.callProviderMetadata?.toolwright ?? {};
  const outcomes = { "output-available": `= ${JSON.stringify(part.output)}`, "output-error": `! ${part.errorText}` };
  return [`${part.type.slice(5)} ${waitsFor ? `waits for ${waitsFor}` : (outcomes[part.state] ?? part.state)}`];
}
