/** Takes one program from its start, or from its latest pause, to its end or its next pause. */
import { onAbort, raceTimer, TIMED_OUT } from "../../base/abort.ts";
import type { Nesting, ParentCall } from "../../call/nesting.ts";
import { programFailed, programTimedOut } from "../../errors/code.ts";
import { type OpenCall, waitingIn } from "../../loop/state.ts";
import { toolCallFrom } from "../../model/tool-call.ts";
import type { Json } from "../../spec/spec.ts";
import type { Catalog } from "./catalog.ts";
import { ChildCalls, type ChildStep } from "./child-calls.ts";
import { entryFor, type Journal, type JournalCall, newJournal, readJournal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { describeFailure, describeOutput, type Output, type ProgramStop } from "./report.ts";
import type { Input, MadeCall, Sandbox, Settlement } from "./sandbox/port.ts";

type Ending = Awaited<ReturnType<Nesting["run"]>>;

export interface ProgramSetup {
  catalog: Catalog;
  limits: Limits;
  openSandbox(): Sandbox;
}

class Program {
  readonly #limits: Limits;
  readonly #parent: ParentCall;
  readonly #journal: Journal;
  readonly #sandbox: Sandbox;
  readonly #children: ChildCalls;
  readonly #controller = new AbortController();
  readonly #output: Output = { logs: [], unhandled: [] };
  /** What the program has asked for, in order. In a replay, the journal is ahead of this. */
  readonly #made: MadeCall[] = [];
  /** The calls that have ended, and that the program has yet to hear of. */
  readonly #inbox: Omit<Settlement, "time">[] = [];
  #scheduled = 0;
  #running = 0;
  #wake: (() => void) | undefined;
  #stop: ProgramStop | undefined;

  constructor({ catalog, limits, openSandbox }: ProgramSetup, journal: Journal, parent: ParentCall) {
    this.#limits = limits;
    this.#parent = parent;
    this.#journal = journal;
    this.#children = new ChildCalls(catalog, limits, parent, journal, this.#controller.signal);
    this.#sandbox = openSandbox();
  }

  async run(): Promise<Ending> {
    const { signal } = this.#parent.settings;
    const stopListening = onAbort(signal, () => this.#interrupt(signal?.reason));
    const driving = this.#drive();
    try {
      if ((await raceTimer(driving, this.#limits.timeoutMs)) === TIMED_OUT) {
        this.#interrupt(programTimedOut(this.#limits.timeoutMs));
      }
      await driving;
      signal?.throwIfAborted();
      return this.#ending();
    } finally {
      stopListening();
      this.#children.close();
      this.#sandbox.close();
    }
  }

  async #drive(): Promise<void> {
    await this.#replay();
    // An answer is acted on only after a replay that has made the very call that was shown.
    if (!this.#stop) this.#schedule();
    while (this.#running > 0 || this.#inbox.length > 0) {
      const ended = this.#inbox.shift();
      if (!ended) await new Promise<void>((resolve) => (this.#wake = resolve));
      if (!ended || this.#stop) continue;
      const settlement = { ...ended, time: Date.now() };
      this.#journal.settlements.push(settlement);
      await this.#advance(settlement);
      if (!this.#stop) this.#schedule();
    }
  }

  /** A new program is a replay of nothing. */
  async #replay(): Promise<void> {
    const { code, seed, time, settlements, calls, shown } = this.#journal;
    const known = calls.length;
    for (const text of shown) this.#parent.show(text);
    await this.#advance({ code, seed, time, limits: this.#limits });
    for (const settlement of settlements) {
      if (settlement.call > this.#made.length) this.#halt({ reason: "diverged" });
      if (this.#stop) return;
      await this.#advance(settlement);
    }
    if (known > 0 && this.#made.length !== known) this.#halt({ reason: "diverged" });
  }

  async #advance(input: Input): Promise<void> {
    const update = await this.#sandbox.advance(input).catch((cause) => this.#halt({ reason: "fault", cause }));
    if (!update) return;
    const { calls, logs, returned, unhandled, stop } = update;
    for (const line of logs) this.#output.logs.push(line);
    this.#output.returned ??= returned;
    this.#output.unhandled = unhandled;
    if (stop) this.#halt(stop);
    for (const call of calls) {
      const index = this.#made.push(call) - 1;
      const entry = entryFor(call);
      this.#journal.calls[index] ??= entry;
      if (this.#journal.calls[index].checksum !== entry.checksum) this.#halt({ reason: "diverged" });
    }
  }

  #schedule(): void {
    for (; this.#scheduled < this.#made.length; this.#scheduled++) {
      const index = this.#scheduled;
      if (this.#journal.calls[index]?.effect) continue;
      this.#running++;
      void this.#runCall(index);
    }
  }

  async #runCall(index: number): Promise<void> {
    try {
      const step = await this.#children.run(this.#openCall(index), this.#parent.answers);
      if (step) this.#record(index, step);
    } catch (cause) {
      this.#halt({ reason: "fault", cause });
    }
    this.#running--;
    this.#wake?.();
  }

  #openCall(index: number): OpenCall {
    const { tool, pause, children } = this.#journal.calls[index] as JournalCall;
    // A replay that failed may not have come this far.
    const input = this.#made[index]?.input ?? "{}";
    const { type: _, ...call } = toolCallFrom(String(index + 1), tool, input);
    return { ...call, pause, children };
  }

  #record(index: number, { sandboxValue, shown, ...change }: ChildStep): void {
    const { pause: _, children: __, ...entry } = this.#journal.calls[index] as JournalCall;
    this.#journal.calls[index] = { ...entry, ...change };
    if (sandboxValue) this.#inbox.push({ call: index + 1, ...sandboxValue });
    if (shown === undefined) return;
    this.#journal.shown.push(shown);
    this.#parent.show(shown);
  }

  /** The program hears nothing more. Calls that have started are still waited for, so that the report is true. */
  #halt(stop: ProgramStop): void {
    this.#stop ??= stop;
    this.#children.close();
  }

  #interrupt(reason: unknown): void {
    this.#halt({ reason: "timeout" });
    this.#controller.abort(reason);
    this.#sandbox.close();
  }

  #ending(): Ending {
    const journal = this.#journal;
    const open = journal.calls.flatMap((call, index) => (call.effect ? [] : [this.#openCall(index)]));
    if (!this.#stop && open.length > 0) {
      for (const call of journal.calls) if (call.pause?.kind === "external") call.isHandedOut = true;
      return { waiting: waitingIn(open), saved: journal as unknown as Json };
    }
    if (!this.#stop && this.#output.returned) return { result: describeOutput(this.#output) };
    this.#children.drop(open);
    const stop: ProgramStop = this.#stop ?? this.#output.unhandled[0] ?? { reason: "stuck" };
    // With nothing to warn the model of, the developer gets the error as it is.
    if (stop.reason === "fault" && journal.calls.length === 0) throw stop.cause;
    throw programFailed(describeFailure(stop, this.#limits, journal, this.#output.logs), stop.cause);
  }
}

export function runProgram(setup: ProgramSetup, code: string, parent: ParentCall): Promise<Ending> {
  const journal = parent.saved === undefined ? newJournal(code) : readJournal(parent.saved);
  return new Program(setup, journal, parent).run();
}
