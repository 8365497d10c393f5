/** One execution of a run's workflow. It runs the loop, waits at its pauses, and continues as new when it must. */
import {
  allHandlersFinished,
  CancellationScope,
  CancelledFailure,
  ContinueAsNew,
  condition,
  continueAsNew,
  defineQuery,
  defineUpdate,
  setHandler,
  TemporalFailure,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import type { Answers } from "../../../call/step.ts";
import { ToolwrightError } from "../../../errors/classes.ts";
import { maxStepsReached } from "../../../errors/runs.ts";
import { runEnded } from "../../../errors/temporal.ts";
import { Loop } from "../../../loop/loop.ts";
import { answerText } from "../../../loop/output.ts";
import type { RunState } from "../../../loop/state.ts";
import { amend, newState } from "../../../loop/transitions.ts";
import type { Message } from "../../../model/messages.ts";
import type { Json } from "../../../spec/spec.ts";
import {
  ANSWER_UPDATE,
  bytesIn,
  checkSize,
  type LogPart,
  MAX_PAYLOAD_BYTES,
  READ_QUERY,
  type RunStatus,
  type SavedRun,
  STATUS_QUERY,
  VERSION,
} from "../protocol.ts";
import { toFailure } from "./activities.ts";
import { Inbox } from "./inbox.ts";
import { Log } from "./log.ts";
import { ActivitySteps } from "./steps.ts";

/** A later expiry is reached by several timers. */
const MAX_TIMER_MS = 365 * 24 * 3600 * 1000;

/** Leaves room in a payload for the log's end. */
const MAX_SHOWN_BYTES = 800_000;

const NOT_RUN = { isError: true, text: "The run ended before this call could run, so it did not run." };

/** Of a conversation, the loop reads only the text of the model's last turn. */
function lastTurnOf(messages: readonly Message[]): Message[] {
  const turn: Message = { role: "assistant", content: [{ type: "text", text: answerText(messages) }] };
  return messages.at(-1)?.role === "tool" ? [turn, { role: "tool", content: [] }] : [turn];
}

export class DurableRun {
  readonly #run: SavedRun;
  readonly #log: Log;
  readonly #inbox: Inbox;
  readonly #steps: ActivitySteps;
  readonly #scope = CancellationScope.current();
  #status: RunStatus["status"];
  #resumedAt: number;

  constructor(run: SavedRun) {
    const { progress, typed } = run;
    const state = progress?.state ?? newState({ runId: uuid4(), system: "", messages: [], taskTools: [], typed });
    this.#run = run;
    this.#log = new Log(run.log, state, progress?.previous);
    this.#inbox = new Inbox(progress?.asked ?? [], state);
    this.#steps = new ActivitySteps(run, this.#log, state);
    this.#status = state.calls.length > 0 ? "paused" : "running";
    this.#resumedAt = progress?.resumedAt ?? 0;
  }

  async run(): Promise<Json> {
    this.#listen();
    try {
      const output = await this.#untilAnswer();
      await this.#end("done");
      return output;
    } catch (error) {
      if (error instanceof ContinueAsNew) throw error;
      const isCancelled = this.#scope.consideredCancelled;
      const failure = isCancelled ? new CancelledFailure("The run was cancelled.") : toFailure(error);
      // Any other error is a bug. It fails only the workflow's task, which Temporal retries until a worker has the fix.
      if (failure instanceof TemporalFailure) await this.#end(isCancelled ? "cancelled" : "failed");
      throw failure;
    }
  }

  #listen(): void {
    setHandler(defineQuery<LogPart, [number]>(READ_QUERY), (from) => this.#log.read(from));
    setHandler(defineQuery<RunStatus>(STATUS_QUERY), () => {
      const { runId, step, usage } = this.#steps.state;
      const status = this.#status === "paused" && this.#inbox.hasAnswers ? "running" : this.#status;
      return { status, runId, step, usage, pending: this.#inbox.pending };
    });
    const validator = (answers: Answers): void => {
      try {
        const isOpen = this.#status === "running" || this.#status === "paused";
        if (!isOpen || this.#scope.consideredCancelled) throw runEnded();
        checkSize("answer", answers);
        this.#inbox.validate(answers, this.#steps.state);
      } catch (error) {
        throw toFailure(error);
      }
    };
    const deliver = (answers: Answers): Promise<void> =>
      this.#inbox.deliver(answers).catch((error) => Promise.reject(toFailure(error)));
    setHandler(defineUpdate<void, [Answers]>(ANSWER_UPDATE), deliver, { validator });
  }

  async #untilAnswer(): Promise<Json> {
    const steps = this.#steps;
    if (!this.#run.progress) await steps.start();
    for (;;) {
      const answers = this.#status === "paused" ? await this.#waitForAnswers() : {};
      const { maxSteps } = steps.known.facts;
      const stepsLeft = maxSteps - (steps.state.step - this.#resumedAt);
      const loop = new Loop(
        steps.state,
        steps.forLoop(stepsLeft, (state) => this.#betweenSteps(state)),
      );
      const end = await loop.run(answers);
      steps.follow(end.state);
      if (end.status === "failed") {
        const isOutOfSteps = end.error instanceof ToolwrightError && end.error.code === "max-steps";
        throw isOutOfSteps ? maxStepsReached(maxSteps) : end.error;
      }
      if (end.status === "done") {
        const output = end.output.value as Json;
        checkSize("output", output);
        await steps.onEnd({ pending: [], output });
        return output;
      }
      this.#inbox.ask(end.state);
      this.#status = "paused";
      await steps.onEnd({ pending: this.#inbox.pending });
    }
  }

  async #betweenSteps(state: RunState): Promise<object> {
    this.#inbox.close();
    await this.#steps.onStep(state);
    // Not within a turn that the provider has paused, nor within the corrections of an answer, as the loop counts those.
    if (state.messages.at(-1)?.role === "tool") await this.#continueIfLong();
    return {};
  }

  /** Waits for answers that fit, or for a call to expire. */
  async #waitForAnswers(): Promise<Answers> {
    const inbox = this.#inbox;
    const steps = this.#steps;
    for (;;) {
      if (!inbox.hasAnswers) await this.#continueIfLong();
      const waitMs = Math.min(inbox.expiry - Date.now(), MAX_TIMER_MS);
      if (inbox.expiry === Infinity) await condition(() => inbox.hasAnswers);
      else if (waitMs > 0 && !inbox.hasAnswers) await condition(() => inbox.hasAnswers, waitMs);
      let answers = inbox.takeExpired(Date.now());
      const hasExpired = Object.keys(answers).length > 0;
      if (!hasExpired && inbox.hasAnswers) answers = await inbox.take(steps.state, (it) => steps.checkAnswers(it));
      steps.check();
      if (Object.keys(answers).length === 0) continue;
      this.#status = "running";
      this.#resumedAt = steps.state.step;
      return answers;
    }
  }

  /** Returns only if the run stays in this execution. */
  async #continueIfLong(): Promise<void> {
    if (!workflowInfo().continueAsNewSuggested) return;
    const steps = this.#steps;
    const { pages, execution } = await steps.activities.toolwrightArchive(this.#log.overflow);
    this.#log.moveTo(pages);
    await condition(() => this.#inbox.hasAnswers || allHandlersFinished());
    steps.check();

    const shown = this.#run.typed ? [] : steps.state.shown;
    checkSize("output", shown, MAX_SHOWN_BYTES);
    const state = { ...amend(steps.state, { messages: lastTurnOf(steps.state.messages) }), shown };
    const progress = {
      ...steps.known,
      state,
      resumedAt: this.#resumedAt,
      asked: this.#inbox.asked,
      previous: execution,
    };
    const next: SavedRun = { ...this.#run, v: VERSION, log: this.#log.saved, progress };
    // A pause whose turn has large results waits here until that turn is over.
    if (!this.#inbox.hasAnswers && bytesIn(next) <= MAX_PAYLOAD_BYTES) await continueAsNew(next);
  }

  async #end(status: RunStatus["status"]): Promise<void> {
    this.#status = status;
    this.#inbox.close();
    for (const [index, { result, pause, children }] of this.#steps.state.calls.entries()) {
      // The caller of an external tool, and the children of a call, may have acted already.
      if (!result && !children && pause?.kind !== "external") this.#log.addResult(index, NOT_RUN);
    }
    const pages = this.#log.saved.pages.map(({ id }) => id);
    await CancellationScope.nonCancellable(async () => {
      // A page that is not released closes by itself later.
      if (pages.length > 0) await this.#steps.activities.toolwrightRelease(pages).catch(() => {});
      await condition(allHandlersFinished);
    });
  }
}
