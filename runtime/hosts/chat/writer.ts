/** Saves a turn that this process owns, shows that it is alive, and hears when it must stop. */
import { sleep } from "../../base/abort.ts";
import { Lane } from "../../base/lane.ts";
import { chatBusy } from "../../errors/chat.ts";
import type { Entry, Position } from "./format.ts";
import type { ChatLog } from "./log.ts";
import { inTime } from "./store.ts";
import type { Chunk } from "./ui-message.ts";

/** How often streamed text reaches the store, and a request to stop is looked for. */
const TICK_MS = 400;
/** How often a turn with nothing new shows that it is alive. */
const HEARTBEAT_MS = 3000;
/** The waits before a save is tried again. */
const RETRY_MS = [50, 250, 1000];

/** One chunk that stands for both, if there is one. */
function joined(last: Chunk | undefined, next: Chunk): Chunk | undefined {
  if (last?.type !== next.type) return undefined;
  if ("delta" in last && "delta" in next && last.id === next.id) return { ...last, delta: last.delta + next.delta };
  if (!("toolCallId" in last && "toolCallId" in next) || last.toolCallId !== next.toolCallId) return undefined;
  if ("inputTextDelta" in last && "inputTextDelta" in next) {
    return { ...last, inputTextDelta: last.inputTextDelta + next.inputTextDelta };
  }
  return "preliminary" in last ? next : undefined;
}

export class TurnWriter {
  readonly #log: ChatLog;
  readonly #turn: number;
  readonly #after: Position | null;
  readonly #lane = new Lane();
  readonly #controller = new AbortController();
  /** The entries that the turn's record does not count yet. One that fails to be written is written again as it is. */
  readonly #unsaved: Entry[] = [];
  #saved = 0;
  #draft: Chunk[] = [];
  /** How many chunks of the draft others may have read, so that they must not change. */
  #published = 0;
  #aliveAt = 0;
  #hasEnded = false;
  #isLost = false;

  constructor(log: ChatLog, turn: number, after: Position | null) {
    this.#log = log;
    this.#turn = turn;
    this.#after = after;
  }

  /** Aborts when the turn is asked to stop, or has been passed over. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get isLost(): boolean {
    return this.#isLost;
  }

  addChunk(chunk: Chunk): void {
    const both = this.#draft.length > this.#published ? joined(this.#draft.at(-1), chunk) : undefined;
    if (both) this.#draft.pop();
    this.#draft.push(both ?? chunk);
  }

  /** Adds an entry, with the chunks so far. It is saved soon, or by `save`. */
  add(entry: Entry): void {
    this.#unsaved.push(this.#draft.length > 0 ? { ...entry, chunks: this.#draft } : entry);
    this.#draft = [];
    this.#published = 0;
    this.#hasEnded ||= entry.ending !== undefined;
  }

  /** Resolves once every entry is safely part of the chat. Rejects if the store fails, or the turn is no longer ours. */
  async save(): Promise<void> {
    for (const waitMs of RETRY_MS) {
      try {
        return await this.#saveOnce();
      } catch (error) {
        if (this.#isLost) throw error;
        await sleep(waitMs);
      }
    }
    return this.#saveOnce();
  }

  /** For a turn whose client has left. */
  markUnseen(): Promise<void> {
    return this.#log.mark(this.#turn, "unseen");
  }

  /** Runs until the turn has ended. Never rejects: a store that fails is noticed by the next `save`. */
  async keepAlive(): Promise<void> {
    while (true) {
      await sleep(TICK_MS);
      if (this.#hasEnded) return;
      await this.#tick().catch(() => {});
    }
  }

  async #tick(): Promise<void> {
    if (await this.#log.isMarked(this.#turn, "stop")) this.#controller.abort();
    const hasNews = this.#unsaved.length > 0 || this.#draft.length > this.#published;
    if (hasNews || Date.now() - this.#aliveAt > HEARTBEAT_MS) await this.#saveOnce(true);
  }

  /** One write at a time, even after a time-out, so that an old record never replaces a newer one. */
  #saveOnce(mustWrite = false): Promise<void> {
    return inTime(this.#lane.run(true, () => this.#write(mustWrite)));
  }

  async #write(mustWrite: boolean): Promise<void> {
    if (this.#isLost) throw chatBusy();
    if (mustWrite && this.#unsaved.length === 0) await this.#writeRecord(0);
    // Each entry is counted before the next is written, so that deleting the chat finds them all.
    while (this.#unsaved[0]) {
      await this.#log.writeEntry(this.#turn, this.#saved, this.#unsaved[0]);
      await this.#writeRecord(1);
    }
    this.#isLost = await this.#log.isMarked(this.#turn, "lost");
    if (!this.#isLost) return;
    this.#controller.abort();
    throw chatBusy();
  }

  async #writeRecord(added: number): Promise<void> {
    const waiting = this.#unsaved[added];
    const isOver = this.#hasEnded && !waiting;
    const draft = waiting ? (waiting.chunks ?? []) : this.#draft;
    if (!waiting) this.#published = draft.length;
    const aliveAt = Date.now();
    const record = { after: this.#after, entries: this.#saved + added, draft, ...(!isOver && { aliveAt }) };
    await this.#log.writeTurn(this.#turn, record);
    this.#unsaved.splice(0, added);
    this.#saved += added;
    this.#aliveAt = aliveAt;
  }
}
