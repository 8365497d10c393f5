/** Runs the loop in this process, and turns whatever stops it into a `RunError` that has lost nothing. */
import { copyJson } from "../base/plain-json.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { noReturn, unanswered } from "../errors/runs.ts";
import { Loop, type LoopEnd } from "../loop/loop.ts";
import type { NextRun, RunRequest } from "../loop/middleware.ts";
import type { FailedRun, Run, Snapshot } from "../loop/run.ts";
import { pendingIn, type RunState, toPending } from "../loop/state.ts";
import type { Steps } from "../loop/steps.ts";
import { amend } from "../loop/transitions.ts";
import type { Message } from "../model/messages.ts";
import type { Straggler } from "../policies/policy.ts";
import { checkWith } from "../tools/foreign-schema.ts";
import { askModel } from "./ask-model.ts";
import { callStep } from "./call-step.ts";
import { Callbacks, type Listener } from "./callbacks.ts";
import { messagesOf } from "./open-calls.ts";
import type { RunClaims } from "./run-claims.ts";
import { RunError } from "./run-error.ts";
import type { Launch } from "./setup.ts";

/** What the method that starts a run adds to it. */
export interface RunMode {
  watcher?: Listener;
  /** Awaited before each request, so that a slow reader holds the run back. */
  beforeRequest?(): Promise<void> | undefined;
  /** The signal for approved calls, where it is not the run's. */
  approvedSignal?: AbortSignal;
  /** Makes a pause a failure, as the caller wants only the answer. */
  mustFinish?: boolean;
  /** For a sub-agent. Its state is part of the outer one, whose claims cover it. */
  isChild?: boolean;
  showsErrors?: boolean | undefined;
  /** Answers pauses in place of `onPending`. */
  askPerson?: Steps["askPerson"];
}

export class Runner {
  readonly #launch: Launch;
  readonly #mode: RunMode;
  readonly #callbacks: Callbacks;
  /** Made once a state may leave the run. */
  #claims: RunClaims | undefined;
  #running: Promise<Run<unknown>> | undefined;
  #end: LoopEnd | undefined;

  constructor(launch: Launch, mode: RunMode = {}) {
    this.#launch = launch;
    this.#mode = mode;
    this.#callbacks = new Callbacks(launch.setup, mode.watcher);
  }

  /** How the loop ended, once it has. */
  get end(): LoopEnd | undefined {
    return this.#end;
  }

  async run(): Promise<Run<unknown>> {
    try {
      const run = await this.#through(0, {});
      if (!run?.status) throw noReturn("run");
      this.#callbacks.emit({ type: "end", runId: run.runId, step: (this.#end ?? this.#launch).state.step, run });
      this.#callbacks.check();
      return run;
    } catch (error) {
      // A middleware that has started the run may have thrown before it ended, or after.
      await this.#running?.catch(() => {});
      throw this.#end && !(error instanceof RunError) ? this.#runError(this.#end, error) : error;
    }
  }

  /** Goes through the `run` middleware from `index` on. */
  async #through(index: number, notes: RunRequest["notes"]): Promise<Run<unknown>> {
    const { setup, state, answers } = this.#launch;
    const middleware = setup.settings.use[index];
    if (!middleware) {
      this.#running ??= this.#runLoop(notes);
      return this.#running;
    }
    const next: NextRun = (more) => this.#through(index + 1, { ...notes, ...more });
    if (!middleware.run) return next();
    const { runId, step, usage } = state;
    const { deps, signal } = setup.options;
    const facts = { name: setup.settings.name, model: setup.model, isResume: !!answers, notes: state.notes ?? {} };
    return middleware.run({ runId, step, usage, deps, signal, ...facts }, next);
  }

  async #runLoop(notes: RunRequest["notes"]): Promise<Run<unknown>> {
    const { state: given, answers } = this.#launch;
    const hasNotes = Object.keys(notes).length > 0;
    const state = hasNotes ? amend(given, { notes: { ...given.notes, ...notes } }) : given;
    const refusal = answers && (await (await this.#loadClaims(state)).take(state, answers));
    let end: LoopEnd = refusal
      ? { status: "failed", error: refusal, unfinishedText: "", state, toolCalls: [] }
      : await new Loop(state, this.#steps()).run(answers);
    if (end.status !== "done" || this.#claims) end = await (await this.#loadClaims(end.state)).settle(end);
    this.#end = end;
    if (end.status === "failed") throw this.#runError(end, end.error);
    if (end.status === "done") return this.#report(end, { status: "done", output: end.output.value });
    if (!this.#mode.mustFinish) return this.#report(end, { status: "paused", output: undefined });
    const names = pendingIn(end.state.calls).map(({ tool, kind }) => `"${tool}" (${kind})`);
    throw this.#runError(end, unanswered(names.join(", ")));
  }

  #steps(): Steps {
    const { setup } = this.#launch;
    const { settings, options, toolbox, output } = setup;
    const { approvedSignal, showsErrors, beforeRequest } = this.#mode;
    const callbacks = this.#callbacks;
    const emit = callbacks.isWatched ? callbacks.emit : undefined;
    const stragglers = new Set<Straggler>();
    const steps: Steps = {
      maxSteps: settings.maxSteps ?? 50,
      askModel: async (state) => {
        await beforeRequest?.();
        return askModel(setup, state, emit);
      },
      callTool: (request, state) => {
        const spend = this.#claims?.spenderFor(state);
        return callStep(setup, state, request, { emit, spend, stragglers, approvedSignal, showsErrors });
      },
      isSequential: (tool) => !!toolbox.find(tool)?.options.sequential,
      check() {
        options.signal?.throwIfAborted();
        callbacks.check();
      },
      checkOutput: output && ((value) => checkWith(output.standard, value)),
      askPerson: this.#mode.askPerson,
      claimRound: (state) => this.#claims?.claimRound(state),
    };
    if (options.onPending ?? settings.onPending) {
      steps.askPerson = async (call, state) => {
        const answer = await callbacks.onPending(toPending(call));
        if (answer === undefined) return undefined;
        const { checkAnswers } = await import("./resume.ts");
        return (await checkAnswers(setup, state, { [call.id]: answer }))[call.id];
      };
    }
    if (options.onStep ?? settings.onStep) {
      steps.betweenSteps = async (state) => {
        await this.#loadClaims(state);
        return callbacks.onStep(state, (now) => this.#snapshot(now, { step: now.step }));
      };
    }
    return steps;
  }

  async #loadClaims(state: RunState): Promise<RunClaims> {
    const { RunClaims } = await import("./run-claims.ts");
    const { settings, options } = this.#launch.setup;
    this.#claims ??= new RunClaims(state, { custom: settings.claims, signal: options.signal, ...this.#mode });
    return this.#claims;
  }

  /** `messages` and `state` are made when first read, so a step that nobody reads copies nothing and opens no ledger. */
  #snapshot<const Fields extends object>(live: RunState, fields: Fields): Fields & Snapshot {
    const claims = this.#claims;
    let messages: Message[] | undefined;
    let state: RunState | undefined;
    return {
      ...fields,
      runId: live.runId,
      usage: { ...live.usage },
      get messages() {
        messages ??= copyJson(messagesOf(live)) as Message[];
        return messages;
      },
      get state() {
        state ??= copyJson(claims?.handOut(live) ?? live);
        return state;
      },
    };
  }

  #report<const Fields extends object>(
    { state, toolCalls }: LoopEnd,
    fields: Fields,
  ): Fields & Omit<FailedRun, "status" | "output" | "unfinishedText"> {
    return this.#snapshot(state, { ...fields, pending: pendingIn(state.calls), toolCalls });
  }

  #runError(end: LoopEnd, error: unknown): RunError {
    const { signal } = this.#launch.setup.options;
    const unfinishedText = end.status === "failed" ? end.unfinishedText : "";
    const run = this.#report(end, { status: "failed", output: undefined, unfinishedText });
    if (signal?.aborted) return new RunError("aborted", signal.reason, run);
    return new RunError(error instanceof ToolwrightError ? error.code : "run-failed", error, run);
  }
}
