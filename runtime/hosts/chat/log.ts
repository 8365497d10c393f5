/**
 * The turns of one chat, and the order of them. Whoever claims the next number owns that turn. An owner that falls
 * silent is passed over: the next one first marks its turn as lost and then reads it again, while an owner first
 * saves and then looks for the mark. So either the save is seen, or the owner stops before it acts on it.
 */
import { sleep } from "../../base/abort.ts";
import { chatBusy, newerChat, recordMissing } from "../../errors/chat.ts";
import type { Claims } from "../../policies/claims.ts";
import { CHAT_VERSION, type Entry, type Mark, type Position, type TurnRecord } from "./format.ts";
import { inTime, type Records } from "./store.ts";

/** An owner that has been silent for this long is taken to be dead. */
const LEASE_MS = 15_000;
/** How long the winner of a number may take to write its first record. */
const OPENING_MS = 5000;
/** How long a request waits for the turns before it. */
const MAX_WAIT_MS = 120_000;
export const POLL_MS = 200;

const FIRST_BATCH = 4;
const MAX_BATCH = 128;

export interface SavedTurn {
  number: number;
  after: Position | null;
  entries: Entry[];
  /** Set while its owner is at work. */
  running?: TurnRecord | undefined;
}

/** The turn records at one moment. */
export interface Scan {
  /** Turns before this one are deleted. */
  first: number;
  records: Map<number, TurnRecord>;
  last: Position | null;
  /** The number to claim. */
  next: number;
}

const range = (from: number, count: number): number[] => Array.from({ length: count }, (_, index) => from + index);

export const isAlive = (record: TurnRecord | undefined): boolean => Date.now() - (record?.aliveAt ?? 0) < LEASE_MS;

export const runningIn = ({ records, last }: Scan): number | undefined =>
  last && isAlive(records.get(last.turn)) ? last.turn : undefined;

export class ChatLog {
  readonly #records: Records;
  readonly #claims: Claims;
  readonly #prefix: string;

  constructor(records: Records, claims: Claims, prefix: string) {
    this.#records = records;
    this.#claims = claims;
    this.#prefix = prefix;
  }

  async findTurn(turn: number): Promise<TurnRecord | undefined> {
    const record = await this.#records.find<TurnRecord>(this.#key(turn));
    if (record && record.v !== CHAT_VERSION) throw newerChat(record.v);
    return record;
  }

  writeTurn(turn: number, record: Omit<TurnRecord, "v">): Promise<void> {
    return this.#records.write(this.#key(turn), { v: CHAT_VERSION, ...record });
  }

  readEntries(turn: number, from: number, to: number): Promise<Entry[]> {
    return Promise.all(range(from, to - from).map((index) => this.#records.read<Entry>(this.#key(turn, index))));
  }

  writeEntry(turn: number, index: number, entry: Entry): Promise<void> {
    return this.#records.write(this.#key(turn, index), entry);
  }

  mark(turn: number, mark: Mark): Promise<void> {
    return inTime(this.#records.write(this.#key(turn, mark), true));
  }

  async isMarked(turn: number, mark: Mark): Promise<boolean> {
    return (await this.#records.find(this.#key(turn, mark))) === true;
  }

  /** Whether the mark was set. */
  async takeMark(turn: number, mark: Mark): Promise<boolean> {
    const isSet = await this.isMarked(turn, mark);
    if (isSet) await this.#records.delete(this.#key(turn, mark));
    return isSet;
  }

  async scan(): Promise<Scan> {
    const first = (await this.#records.find<number>(this.#key("first"))) ?? 1;
    const scan: Scan = { first, records: new Map(), last: null, next: first };
    function note(turn: number, record: TurnRecord | undefined): void {
      if (!record) return;
      scan.records.set(turn, record);
      scan.last = { turn, entries: record.entries };
      scan.next = turn + 1;
    }

    for (let size = FIRST_BATCH; ; size = Math.min(size * 2, MAX_BATCH)) {
      const from = scan.next;
      const found = await Promise.all(range(from, size).map((turn) => this.findTurn(turn)));
      for (const [index, record] of found.entries()) note(from + index, record);
      if (found.at(-1)) continue;
      const silent = scan.next;
      if (!(await this.isMarked(silent, "lost"))) break;
      note(silent, await this.findTurn(silent));
      scan.next = silent + 1;
      size = FIRST_BATCH;
    }
    if (!scan.last) await this.#records.checkIsUp();
    return scan;
  }

  /** The turns that lead to `last`, the oldest first. */
  async readTurns(scan: Scan): Promise<SavedTurn[]> {
    const chain: [Position, TurnRecord][] = [];
    for (let at = scan.last; at && at.turn >= scan.first; ) {
      const record = scan.records.get(at.turn);
      if (!record) throw recordMissing(this.#key(at.turn));
      chain.push([at, record]);
      at = record.after;
    }
    const running = runningIn(scan);
    const turns: SavedTurn[] = [];
    chain.reverse();
    // In batches, as a folder has only so many open files.
    for (let from = 0; from < chain.length; from += MAX_BATCH) {
      const batch = chain.slice(from, from + MAX_BATCH).map(async ([{ turn, entries }, record]) => ({
        number: turn,
        after: record.after,
        entries: await this.readEntries(turn, 0, entries),
        running: turn === running ? record : undefined,
      }));
      turns.push(...(await Promise.all(batch)));
    }
    return turns;
  }

  /**
   * Waits until no turn runs, and claims the next one for what `plan` gives. `plan` may be asked again if another
   * process comes first. If it throws or says that it needs no turn, nothing is claimed.
   */
  async takeTurn<Plan extends { needsTurn: boolean }>(
    plan: (scan: Scan) => Promise<Plan>,
    onRunning?: (turn: number) => Promise<void>,
  ): Promise<Plan & { turn: number }> {
    const deadline = Date.now() + MAX_WAIT_MS;
    let markedTurn: number | undefined;
    let mayWaitForOpening = true;
    while (Date.now() < deadline) {
      const scan = await this.scan();
      const { last, next } = scan;
      const running = runningIn(scan);
      if (running) {
        await onRunning?.(running);
        await this.untilEnded(running, deadline);
      } else if (last && scan.records.get(last.turn)?.aliveAt && markedTurn !== last.turn) {
        await this.mark(last.turn, "lost");
        markedTurn = last.turn;
      } else {
        const planned = await plan(scan);
        if (!planned.needsTurn || (await this.#claims.claim(this.#key(next, "claimed"))))
          return { ...planned, turn: next };
        // A store that was emptied leaves many claimed numbers behind, and one wait is enough for all of them.
        if (await this.#opens(next, mayWaitForOpening ? OPENING_MS : 0)) continue;
        await this.mark(next, "lost");
        mayWaitForOpening = false;
      }
    }
    throw chatBusy();
  }

  async untilEnded(turn: number, deadline: number): Promise<void> {
    while (Date.now() < deadline && isAlive(await this.findTurn(turn))) await sleep(POLL_MS);
  }

  /** Removes every turn up to `last`. Doing it again finishes what a crash left. The `lost` marks must stay. */
  async erase(last: number): Promise<void> {
    await inTime(this.#records.write(this.#key("first"), last + 1));
    for (const turn of range(1, last)) {
      const record = await this.findTurn(turn);
      // An owner may have died between an entry and the record that counts it.
      const names = [...range(0, (record?.entries ?? 0) + 1), "stop", "unseen"];
      await Promise.all(names.map((name) => this.#records.delete(this.#key(turn, name))));
      await this.#records.delete(this.#key(turn));
    }
  }

  /** Whether the winner of a number writes its record in time, or deletes the chat. */
  async #opens(turn: number, waitMs: number): Promise<boolean> {
    const deadline = Date.now() + waitMs;
    while ((await this.scan()).next <= turn) {
      if (Date.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }

  #key(...parts: (string | number)[]): string {
    return [this.#prefix, ...parts].join(":");
  }
}
