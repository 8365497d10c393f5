/**
 * Once a state has left its run, there can be copies of it. Three kinds of claim keep them from repeating anything:
 * each state goes on once, each call of a saved turn ends once, and each later round of calls is made once.
 */
import { isClosing } from "../call/answer.ts";
import type { Answers, StepSettings } from "../call/step.ts";
import { claimsUnavailable, closedElsewhere, roundTaken, runOver, stateResumed, stateSpent } from "../errors/resume.ts";
import type { LoopEnd } from "../loop/loop.ts";
import { type RunState, type StateClaims, waitingIn } from "../loop/state.ts";
import { amend } from "../loop/transitions.ts";
import {
  type Claims,
  CUSTOM,
  createLedger,
  customLedger,
  findLedger,
  type Ledger,
  markAsked,
  spendAsked,
} from "../policies/claims.ts";
import { callKey } from "./open-calls.ts";

/** The store of a checkpoint that was first read after its run had finished. */
export const FINISHED = "finished";

/** The keys of the states that this process is resuming. Their resume has not crashed. */
const resuming = new Set<string>();

const roundKey = (runId: string, round: number): string => `${runId}:round-${round}`;

const hasOpenCalls = (state: RunState): boolean => state.calls.some((call) => !call.result);

const failed = (end: LoopEnd, error: unknown): LoopEnd => ({ ...end, status: "failed", error, unfinishedText: "" });

/** Version 1 let the user's claims stand in for a run's folder, or beside it. The folder stays, as its states' record. */
function version1Ledger(ledgers: Ledger[]): Ledger | undefined {
  if (ledgers.length === 0) return undefined;
  async function claim(key: string): Promise<boolean> {
    for (const ledger of ledgers) {
      if (!(await ledger.claim(key))) return false;
    }
    return true;
  }
  return { claim, isGone: async () => false, delete: async () => {} };
}

/** The ledger that a state names, if it is at hand. */
export async function ledgerNamed(store: string, claims: Claims | undefined): Promise<Ledger | undefined> {
  const custom = claims && customLedger(claims);
  if (store === CUSTOM) return custom;
  const own = await findLedger(store);
  return /^(files|memory):/.test(store) ? version1Ledger([custom, own].filter((each) => each !== undefined)) : own;
}

/** Spends a state's one right to go on. */
export async function spendState(ledger: Ledger, { key, asked }: StateClaims): ReturnType<typeof spendAsked> {
  if (asked) return spendAsked(ledger, key);
  return (await ledger.claim(key)) ? "ours" : "spent";
}

/** Spends a state's spare right, which is to close its calls after a crash. */
export const spendClosing = (ledger: Ledger, key: string): Promise<boolean> => ledger.claim(`${key}:closed`);

/** Whether `answers` only report what became of calls that a crashed resume may have run. */
function closesAfterCrash(state: RunState, answers: Answers): boolean {
  const answered = waitingIn(state.calls).filter(({ id }) => Object.hasOwn(answers, id));
  return answered.every(({ id }) => isClosing(answers[id])) && answered.some(({ pause }) => pause.kind !== "external");
}

interface Settings {
  custom: Claims | undefined;
  signal: AbortSignal | undefined;
  /** A sub-agent's state gets no claims. */
  isChild?: boolean;
}

/** The claims of one `run` or `resume`. */
export class RunClaims {
  readonly #settings: Settings;
  /** Set once a state has left the run, in this process or an earlier one. */
  #open: { store: string; after: number; ledger: Ledger } | undefined;
  /** The state that was resumed, once this resume has won it. */
  #resumed: RunState | undefined;
  /** The states that have their own key. */
  readonly #keyed = new WeakSet<RunState>();
  /** The keys of the states that have left this run or resume. */
  readonly #handedOut: string[] = [];
  #rounds: number;
  #isFinished = false;

  constructor(state: RunState, settings: Settings) {
    this.#settings = settings;
    this.#rounds = state.rounds;
  }

  /** Claims a saved state, or throws. An error that it gives rather than throws is for a `RunError` with a new state. */
  async take(state: RunState, answers: Answers): Promise<unknown> {
    const { custom, signal, isChild } = this.#settings;
    if (isChild) return undefined;
    const { claims } = state;
    if (claims?.store === FINISHED) throw runOver();
    const ledger = claims && (await ledgerNamed(claims.store, custom));
    if (!ledger) throw claimsUnavailable(claims?.store === CUSTOM);
    this.#open = { store: claims.store, after: claims.after, ledger };
    if (signal?.aborted) {
      // Nothing is spent, so the error has the very state that it was given.
      this.#keyed.add(state);
      return signal.reason;
    }

    const verdict = await spendState(ledger, claims);
    if (verdict === "never-asked") {
      await spendClosing(ledger, claims.key);
      throw claimsUnavailable(true);
    }
    if (verdict === "spent") {
      if (await ledger.isGone()) throw runOver();
      if (!hasOpenCalls(state)) return stateResumed();
      const mayClose = closesAfterCrash(state, answers) && !resuming.has(claims.key);
      if (!mayClose || !(await spendClosing(ledger, claims.key))) throw stateSpent();
    }
    this.#resumed = state;
    resuming.add(claims.key);
    return undefined;
  }

  /** Only the calls of the turn that was saved can have copies. Later turns are claimed as rounds. */
  spenderFor(state: RunState): StepSettings["spend"] {
    const ledger = this.#open?.ledger;
    if (!ledger || state.step !== this.#resumed?.step) return undefined;
    return async (request, closes) => {
      const key = callKey(state, request);
      const isFirst = await ledger.claim(key);
      // Closing runs nothing, so it may also follow, once, a claimer that crashed.
      return closes ? spendClosing(ledger, key) : isFirst;
    };
  }

  /** Of all the copies of a run that have made the same number of rounds, only one may make the next. */
  async claimRound({ runId, rounds }: RunState): Promise<{ error: unknown } | undefined> {
    this.#rounds = rounds + 1;
    if (!this.#open) return undefined;
    const { after, ledger } = this.#open;
    const isOurs = rounds >= after && (await ledger.claim(roundKey(runId, rounds + 1)));
    return isOurs ? undefined : { error: roundTaken() };
  }

  /** `state` with a key of its own, fit to leave the run. The first one to leave opens the run's ledger. */
  handOut(state: RunState): RunState {
    if (state.done || this.#settings.isChild || this.#keyed.has(state)) return state;
    const key = `${state.runId}:state-${crypto.randomUUID()}`;
    if (this.#isFinished) return amend(state, { claims: { store: FINISHED, after: 0, key } });
    if (!this.#open) {
      const { custom } = this.#settings;
      const { name, ledger } = custom ? { name: CUSTOM, ledger: customLedger(custom) } : createLedger(state.runId);
      this.#open = { store: name, after: this.#rounds, ledger };
    }
    this.#handedOut.push(key);
    return amend(state, { claims: { store: this.#open.store, after: this.#open.after, key } });
  }

  /** Ends this run or resume. Never rejects. A state with open calls leaves the run here, as they are being asked. */
  async settle(given: LoopEnd): Promise<LoopEnd> {
    const end = (await this.#isOvertaken(given)) ? failed(given, closedElsewhere()) : given;
    const settled = hasOpenCalls(end.state) ? await this.#ask(end) : end;
    this.#isFinished = end.status === "done";
    if (this.#isFinished) await this.#retire(end.state);
    const key = this.#resumed?.claims?.key;
    if (key) resuming.delete(key);
    return settled;
  }

  /**
   * Spends the resumed state's right to be closed, since this resume did not crash. If that right has been used, another
   * process may be going on from the same state, and only the first of the two to finish or pause carries the run on.
   */
  async #isOvertaken({ status }: LoopEnd): Promise<boolean> {
    const key = this.#resumed?.claims?.key;
    const ledger = this.#open?.ledger;
    if (!key || !ledger || !hasOpenCalls(this.#resumed as RunState)) return false;
    try {
      if ((await spendClosing(ledger, key)) || status === "failed") return false;
      return !(await ledger.claim(`${key}:carried-on`));
    } catch {
      // The calls' own claims still hold.
      return false;
    }
  }

  /** The user's claims cannot be deleted, so there the run's checkpoints and its next round are spent instead. */
  async #retire({ runId, rounds }: RunState): Promise<void> {
    if (!this.#open) return;
    const { store, ledger } = this.#open;
    const keys = store === CUSTOM ? [...this.#handedOut, roundKey(runId, rounds + 1)] : [];
    await Promise.allSettled(keys.map((key) => ledger.claim(key)));
    await ledger.delete();
  }

  async #ask(end: LoopEnd): Promise<LoopEnd> {
    let state = this.handOut(end.state);
    const { claims } = state;
    try {
      if (state !== end.state && claims?.store === CUSTOM) {
        await markAsked(this.#open?.ledger as Ledger, claims.key);
        state = amend(state, { claims: { ...claims, asked: true } });
      }
      return { ...end, state };
    } catch (error) {
      return { ...(end.status === "failed" ? end : failed(end, error)), state };
    } finally {
      this.#keyed.add(state);
    }
  }
}
