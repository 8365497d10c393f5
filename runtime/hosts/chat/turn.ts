/** Runs one turn of a chat. Each call is saved before it starts, and the ending before the client hears of it. */
import type { Agent } from "../../agent/agent.ts";
import type { RunOptions } from "../../agent/options.ts";
import { RunError } from "../../agent/run-error.ts";
import { sleep } from "../../base/abort.ts";
import type { FailedRun, Run, RunEvent } from "../../loop/run.ts";
import type { PendingCall } from "../../loop/state.ts";
import { MESSAGES_VERSION, type Message } from "../../model/messages.ts";
import type { ClientStream } from "./client-stream.ts";
import { UNKNOWN_TEXT } from "./conversation.ts";
import { EventTranslator } from "./events.ts";
import { type BegunCall, changeBetween, type Entry, type Question } from "./format.ts";
import type { Ending, Reply } from "./ui-message.ts";
import { withoutRefusedParts } from "./user-message.ts";
import type { TurnWriter } from "./writer.ts";

/** A store that is down when a turn ends is tried for about a minute more. */
const LATE_SAVES = 12;
const LATE_SAVE_MS = 4000;

const SLOW_STEP_MS = 100;

/** After these, a state can never go on. */
const LOST_STATE = ["already-answered", "already-resumed", "claims-unavailable", "invalid-state", "run-finished"];

export interface TurnSettings {
  agent: Agent;
  deps: unknown;
  writer: TurnWriter;
  reply: Reply;
  /** The messages that the store has. */
  saved: readonly Message[];
  /** The questions that were open, which a resume that is refused leaves so. */
  questions: readonly Question[];
  client: ClientStream | undefined;
  ask(call: PendingCall): Promise<Question>;
  onPause(questions: readonly Question[]): Promise<unknown>;
  showsProgress(tool: string): boolean;
  report(error: unknown): void;
}

export class Turn {
  readonly #settings: TurnSettings;
  readonly #translator: EventTranslator;
  readonly #accepted: Promise<void>;
  #accept: () => void = () => {};
  #refuse: (error: unknown) => void = () => {};
  #saved: readonly Message[];
  /** The calls of the latest step, and those of them that have changed since the last entry. */
  readonly #calls = new Map<string, BegunCall>();
  readonly #changed = new Set<BegunCall>();
  /** While set, chunks are kept from the client until they are saved. */
  #isEnding = false;
  #storeFailure: unknown;

  constructor(settings: TurnSettings) {
    const { reply, writer, client, saved, showsProgress } = settings;
    this.#settings = settings;
    this.#saved = saved;
    this.#accepted = new Promise((resolve, reject) => {
      this.#accept = resolve;
      this.#refuse = reject;
    });
    this.#accepted.catch(() => {});
    this.#translator = new EventTranslator(
      reply,
      (chunk) => {
        writer.addChunk(chunk);
        client?.send(chunk, this.#isEnding);
      },
      showsProgress,
    );
  }

  /** Resolves once the Agent has taken the answers, and rejects if one does not fit. */
  get accepted(): Promise<void> {
    return this.#accepted;
  }

  /** Never rejects. Gives the error that kept the turn from finishing, if one did. */
  async run(launch: (options: RunOptions) => Promise<Run<unknown>>): Promise<unknown> {
    const { writer, client, onPause, report } = this.#settings;
    void writer.keepAlive();
    let run: Run<unknown> | FailedRun | undefined;
    let failure: RunError | undefined;
    let error: unknown;
    try {
      run = await launch(this.#runOptions());
    } catch (thrown) {
      failure = thrown instanceof RunError ? thrown : undefined;
      run = failure?.run;
      error = this.#storeFailure ?? thrown;
    }

    this.#isEnding = true;
    const { code } = Object(error);
    const isStopped = code === "aborted" && writer.signal.aborted;
    const entry = run
      ? await this.#endRun(run, failure, isStopped ? "stopped" : run.status)
      : this.#endWithoutRun(code);
    if (client && !client.isOpen) await writer.markUnseen().catch(report);
    writer.add(entry);
    const saveFailure = await writer.save().catch((failure: unknown) => failure);
    client?.end(saveFailure ? "unsaved" : (entry.ending as Ending));
    if (code === "invalid-answer" && !run) this.#refuse(error);
    else if (error && !isStopped) report(error);
    this.#accept();
    const isSaved = !saveFailure || (await this.#saveLate(saveFailure));
    if (isSaved && entry.paused) await onPause(entry.paused.questions).catch(report);
    return saveFailure ?? (isStopped ? undefined : error);
  }

  #runOptions(): RunOptions {
    const { deps, writer } = this.#settings;
    return {
      deps,
      signal: writer.signal,
      onEvent: (event) => this.#onEvent(event),
      onStep: async ({ messages }) => {
        writer.add(this.#withMessages(messages));
        await this.#save();
      },
      use: [
        {
          tool: async (_call, next) => {
            this.#addCalls();
            await this.#save();
            return next();
          },
        },
      ],
    };
  }

  #onEvent(event: RunEvent<unknown>): void {
    // A tool that was given up on may still yield.
    if (event.type === "end" || this.#isEnding) return;
    this.#accept();
    this.#translator.onEvent(event);
    if (event.parent !== undefined) return;
    if (event.type === "tool-call") {
      const call = { id: event.id, tool: event.tool, input: event.args };
      this.#calls.set(call.id, call);
      this.#changed.add(call);
    } else if (event.type === "tool-result") {
      const { shown: _, ...result } = event.encoded;
      this.#changed.add({ ...(this.#calls.get(event.id) as BegunCall), result });
      this.#calls.delete(event.id);
      // The last result of a step is saved with its messages, at once.
      if (this.#calls.size > 0) this.#addCallsSoon();
    }
  }

  /** A result is saved by itself only if the other calls of its step take a while. */
  #addCallsSoon(): void {
    setTimeout(() => {
      if (!this.#isEnding) this.#addCalls();
    }, SLOW_STEP_MS);
  }

  #addCalls(): void {
    if (this.#changed.size > 0) this.#settings.writer.add({ calls: [...this.#changed] });
    this.#changed.clear();
  }

  #withMessages(messages: readonly Message[]): Entry {
    const change = changeBetween(this.#saved, messages);
    this.#saved = messages;
    this.#calls.clear();
    this.#changed.clear();
    return { messages: change };
  }

  /** Nothing runs that could not be recorded. */
  async #save(): Promise<void> {
    if (this.#storeFailure) throw this.#storeFailure;
    try {
      await this.#settings.writer.save();
    } catch (error) {
      this.#storeFailure = error;
      throw error;
    }
  }

  /** `failure` is set for a run that failed or was stopped. */
  async #endRun(run: Run<unknown> | FailedRun, failure: RunError | undefined, ending: Ending): Promise<Entry> {
    const { agent, ask, questions: before } = this.#settings;
    if (run.pending.length > 0) {
      const questions = await Promise.all(run.pending.map(ask));
      const { messages, ...state } = run.state;
      this.#translator.pause(questions, state.calls);
      return { ...this.#withMessages(messages), paused: { state, questions }, ending };
    }
    const messages = failure ? this.#messagesAfter(failure) : run.messages;
    // This frees what a failed run has kept since its pause.
    if (failure && before.length > 0) await agent.cancel(run.state).catch(() => {});
    this.#translator.end("This call did not run.");
    return { ...this.#withMessages(messages), ending };
  }

  /** The user has read the start of the cut answer, so the model must know of it too. */
  #messagesAfter(failure: RunError): Message[] {
    const messages = [...failure.run.messages];
    const last = messages.at(-1) as Message;
    if (last.role === "user") messages.splice(-1, 1, { ...last, ...withoutRefusedParts(last, failure) });
    const text = this.#translator.unkeptText;
    if (!text.trim() || last.role === "assistant" || failure.code === "refused") return messages;
    return [...messages, { v: MESSAGES_VERSION, role: "assistant", content: [{ type: "text", text }] }];
  }

  /** The Agent refused to begin, so the chat is as it was, unless its state is of no more use. */
  #endWithoutRun(code: string | undefined): Entry {
    if (code && LOST_STATE.includes(code)) {
      this.#translator.end(UNKNOWN_TEXT);
      return { ending: "interrupted" };
    }
    this.#translator.pause(this.#settings.questions);
    return { ending: code === "invalid-answer" ? "paused" : "failed" };
  }

  /** Whether the turn could be saved after all. */
  async #saveLate(failure: unknown): Promise<boolean> {
    const { writer, report } = this.#settings;
    if (failure !== this.#storeFailure) report(failure);
    for (let tries = 0; tries < LATE_SAVES && !writer.isLost; tries++) {
      await sleep(LATE_SAVE_MS);
      if (!(await writer.save().catch((error: unknown) => error))) return true;
    }
    return false;
  }
}
