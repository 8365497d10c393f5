/**
 * The questions that a run has put, and the answers that wait for their turn. Each question has an id of its own, so an
 * answer that comes late or twice can never approve a call that has changed since it was shown.
 */
import { canonicalJson } from "../../../base/plain-json.ts";
import type { Answers } from "../../../call/step.ts";
import { answeredBefore } from "../../../errors/temporal.ts";
import { matchAnswers } from "../../../loop/answers.ts";
import { type PendingCall, type RunState, toPending, waitingIn } from "../../../loop/state.ts";
import type { Waiting } from "../../../policies/policy.ts";
import type { Answer } from "../../../tools/types.ts";

/** One Update. Its sender waits until it is accepted or refused. */
interface Delivery {
  answers: Answers;
  accept(): void;
  refuse(error: unknown): void;
}

const expiryOf = ({ pause }: Waiting): number => (pause.expiresAt ? Date.parse(pause.expiresAt) : Infinity);

const answerOnExpiry = ({ pause }: Waiting): Answer =>
  pause.kind === "external"
    ? { error: "No result came before the call expired. It may have run." }
    : { deny: "It expired before anyone answered." };

export class Inbox {
  /** By a call's id. */
  readonly #asked: Map<string, number>;
  /** The calls that wait, by their question's id. */
  #open = new Map<string, Waiting>();
  readonly #deliveries: Delivery[] = [];

  /** `state` is the one that `asked` was saved with. */
  constructor(asked: readonly [string, number][], state: RunState) {
    this.#asked = new Map(asked);
    for (const call of waitingIn(state.calls)) this.#open.set(this.#questionId(call.id), call);
  }

  get asked(): [string, number][] {
    return [...this.#asked];
  }

  get hasAnswers(): boolean {
    return this.#deliveries.length > 0;
  }

  get pending(): PendingCall[] {
    const unanswered = [...this.#open].filter(([id]) => !this.#isDelivered(id));
    return unanswered.map(([id, call]) => ({ ...toPending(call), id }));
  }

  /** When the first open call expires. */
  get expiry(): number {
    return Math.min(...[...this.#open.values()].map(expiryOf));
  }

  #questionId(id: string): string {
    const times = this.#asked.get(id) ?? 1;
    return times > 1 ? `${id}#${times}` : id;
  }

  #isDelivered(id: string): boolean {
    return this.#deliveries.some(({ answers }) => Object.hasOwn(answers, id));
  }

  /** Opens the questions of a pause. A call that has not changed keeps its question. */
  ask(state: RunState): void {
    const before = this.#open;
    this.#open = new Map();
    for (const call of waitingIn(state.calls)) {
      const shown = before.get(this.#questionId(call.id));
      const isSame = shown?.tool === call.tool && canonicalJson(shown.pause) === canonicalJson(call.pause);
      if (!isSame) this.#asked.set(call.id, (this.#asked.get(call.id) ?? 0) + 1);
      this.#open.set(this.#questionId(call.id), call);
    }
  }

  /** No call waits any more, so the answers that still do are refused. */
  close(): void {
    this.#open.clear();
    for (const { answers, refuse } of this.#deliveries.splice(0)) refuse(answeredBefore(Object.keys(answers).join()));
  }

  /** `given` by the ids of calls. Throws unless each fits an open question. Changes nothing. */
  #match(given: Answers, state: RunState): Answers {
    const isSpent = (id: string): boolean => !this.#open.has(id) && this.#asked.has(id.replace(/#\d+$/, ""));
    const spent = Object.keys(Object(given)).find(isSpent);
    if (spent !== undefined) throw answeredBefore(spent);
    const calls = [...this.#open].map(([id, { tool, pause }]) => ({ id, tool, pause, input: {} }));
    const answered = matchAnswers({ ...state, calls }, given);
    return Object.fromEntries(answered.map(({ id, answer }) => [this.#open.get(id)?.id, answer]));
  }

  /** The Update's validator. What it refuses leaves nothing in the history. */
  validate(given: Answers, state: RunState): void {
    this.#match(given, state);
    const taken = Object.keys(given).find((id) => this.#isDelivered(id));
    if (taken !== undefined) throw answeredBefore(taken);
  }

  deliver(answers: Answers): Promise<void> {
    return new Promise((accept, refuse) => this.#deliveries.push({ answers, accept, refuse }));
  }

  /** The oldest delivery's answers, by the ids of calls. If it is stale or `check` rejects, its sender gets the error. */
  async take(state: RunState, check: (answers: Answers) => Promise<void>): Promise<Answers> {
    const delivery = this.#deliveries[0] as Delivery;
    try {
      const answers = this.#match(delivery.answers, state);
      await check(answers);
      for (const id of Object.keys(answers)) this.#open.delete(this.#questionId(id));
      delivery.accept();
      return answers;
    } catch (error) {
      delivery.refuse(error);
      return {};
    } finally {
      this.#deliveries.shift();
    }
  }

  /** Closes the questions that have expired, and gives the answers that stand for that. */
  takeExpired(now: number): Answers {
    const expired = [...this.#open].filter(([, call]) => expiryOf(call) <= now);
    for (const [id] of expired) this.#open.delete(id);
    return Object.fromEntries(expired.map(([, call]) => [call.id, answerOnExpiry(call)]));
  }
}
