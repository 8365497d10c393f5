/** What a chat's saved turns come to: the messages for the model, those for the page, and the open questions. */
import { OUTCOME_UNKNOWN, type PendingCall, type RunState, resultsOf } from "../../loop/state.ts";
import { MESSAGES_VERSION, type Message } from "../../model/messages.ts";
import { applyChange, type BegunCall, type Entry, type Paused, type Question } from "./format.ts";
import type { SavedTurn } from "./log.ts";
import { type ChatMessage, type Chunk, type Ending, Reply } from "./ui-message.ts";
import { shownMessage } from "./user-message.ts";

/** A call that waits. Answer it by its `id`. */
export interface ChatPending extends PendingCall {
  /** The id of its part in the messages. */
  toolCallId: string;
  /** Whether the chat's user may answer it. */
  mayAnswer: boolean;
}

/** What `GET …/:id` and `chat.read` give. */
export interface ChatView {
  messages: ChatMessage[];
  pending: ChatPending[];
  /** Whether a turn is under way, which `GET …/:id/stream` would rejoin. */
  running: boolean;
}

/** A user's message, and the one reply that all the turns after it add to. */
export interface Exchange {
  id: string;
  asked: Message;
  /** The index of its first turn among the chat's. */
  start: number;
  reply: Reply;
  turns: { answered: string[]; chunks: Chunk[] }[];
  /** Absent while it runs. */
  ending?: Ending | undefined;
}

export const UNKNOWN_TEXT = "This call was interrupted. It may or may not have run.";
const CANCELLED_TEXT = "This call was cancelled by a later message.";

const TAKEN_BACK =
  "(A part of this conversation was taken back. The calls that follow were made in it. " +
  "Whatever they did still stands, so do not repeat it.)";

export const isUnfinished = (ending: Ending | undefined): ending is Ending =>
  ending !== undefined && ending !== "done" && ending !== "paused";

export function pendingOf({ id, call, mayAnswer }: Question): ChatPending {
  return { ...call, id, toolCallId: call.id, mayAnswer };
}

const callsIn = (message: Message | undefined) => message?.content.filter((part) => part.type === "tool-call") ?? [];

export class Conversation {
  readonly turns: readonly SavedTurn[];
  readonly exchanges: Exchange[] = [];
  /** As they are saved. They may end with calls that have no results. */
  readonly messages: Message[] = [];
  /** The id of every question that was ever asked. */
  readonly askedIds = new Set<string>();
  #paused: Paused | undefined;
  #begun = new Map<string, BegunCall>();
  /** Whether the run that `#paused` or `#begun` speak of is lost. */
  #isInterrupted = false;

  constructor(turns: readonly SavedTurn[]) {
    this.turns = turns;
    for (const [index, turn] of turns.entries()) this.#applyTurn(turn, index);
  }

  get running(): SavedTurn | undefined {
    const last = this.turns.at(-1);
    return last?.running && last;
  }

  /** The state of the run that waits for answers. */
  get state(): RunState | undefined {
    if (!this.#paused || this.#isInterrupted) return undefined;
    return { ...this.#paused.state, messages: this.messages };
  }

  /** The questions that no turn has taken an answer to. */
  get unanswered(): Question[] {
    const taken = this.running?.entries[0]?.answered ?? [];
    const asked = this.#isInterrupted ? [] : (this.#paused?.questions ?? []);
    return asked.filter(({ id }) => !taken.includes(id));
  }

  /** The questions that can be answered now. */
  get questions(): Question[] {
    return this.running ? [] : this.unanswered;
  }

  /** The messages with a result for each call that may have begun: the one that was saved, or "outcome unknown". */
  closedMessages(): Message[] {
    const messages = [...this.messages];
    let calls: BegunCall[] = callsIn(messages.at(-1));
    if (calls.length === 0 && this.#begun.size > 0) {
      calls = [...this.#begun.values()];
      const content = calls.map(({ id, tool, input }) => ({ type: "tool-call" as const, id, tool, input }));
      messages.push({ v: MESSAGES_VERSION, role: "assistant", content });
    }
    const before = new Map(this.#paused?.state.calls.map(({ id, result }) => [id, result]));
    const closed = calls.map(({ id, tool }) => {
      return { id, tool, result: before.get(id) ?? this.#begun.get(id)?.result ?? OUTCOME_UNKNOWN };
    });
    return closed.length > 0 ? [...messages, resultsOf(closed)] : messages;
  }

  view(): ChatView {
    const messages = this.exchanges.flatMap(({ id, asked, reply, ending }) => {
      // Given a call that is still forming, the `useChat` of AI SDK 6 would add a replay to the message that it has.
      const parts = reply.message.parts.filter((part) => !("state" in part && part.state === "input-streaming"));
      const marked = isUnfinished(ending) && { metadata: { ending } };
      return [shownMessage(id, asked), { ...reply.message, parts, ...marked }];
    });
    return { messages, pending: this.questions.map(pendingOf), running: !!this.running };
  }

  #applyTurn({ entries, running }: SavedTurn, index: number): void {
    for (const entry of entries) this.#applyEntry(entry, index);
    const exchange = this.exchanges.at(-1);
    if (!exchange) return;
    exchange.ending = entries.at(-1)?.ending ?? (running ? undefined : "interrupted");
    if (running) this.#show(running.draft);
    if (exchange.ending !== "interrupted") return;
    this.#isInterrupted = true;
    this.#show(exchange.reply.endAll(UNKNOWN_TEXT));
  }

  #applyEntry({ messages, asked, answered, calls = [], paused, chunks = [] }: Entry, start: number): void {
    if (messages) {
      applyChange(this.messages, messages);
      this.#begun = new Map();
      this.#paused = paused;
      this.#isInterrupted = false;
    }
    if (asked) {
      this.#show(this.exchanges.at(-1)?.reply.endAll(CANCELLED_TEXT) ?? []);
      const reply = new Reply(asked.replyId);
      this.exchanges.push({ id: asked.id, asked: this.messages.at(-1) as Message, start, reply, turns: [] });
    }
    if (asked || answered) this.exchanges.at(-1)?.turns.push({ answered: answered ?? [], chunks: [] });
    for (const call of calls) this.#begun.set(call.id, call);
    for (const { id } of paused?.questions ?? []) this.askedIds.add(id);
    this.#show(chunks);
  }

  #show(chunks: readonly Chunk[]): void {
    const exchange = this.exchanges.at(-1);
    for (const chunk of chunks) {
      exchange?.reply.apply(chunk);
      exchange?.turns.at(-1)?.chunks.push(chunk);
    }
  }
}

/** `kept`, and the calls of `all` that it lacks. Taking back an answer does not undo them, so the model must know. */
export function withCallsOf(all: readonly Message[], kept: readonly Message[]): Message[] {
  const known = new Set(kept.flatMap(callsIn).map(({ id }) => id));
  const made = all.flatMap((message, index): Message[] => {
    const content = callsIn(message).filter(({ id }) => !known.has(id));
    const results = all[index + 1];
    if (content.length === 0 || !results) return [];
    return [
      { v: MESSAGES_VERSION, role: "assistant", content },
      { ...results, summary: undefined },
    ];
  });
  if (made.length === 0) return [...kept];
  return [...kept, { v: MESSAGES_VERSION, role: "user", content: [{ type: "text", text: TAKEN_BACK }] }, ...made];
}
