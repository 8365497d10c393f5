/** The loop's steps as activities. */
import { ActivityFailure, CancellationScope, condition, sleep } from "@temporalio/workflow";
import type { Answers, CallResult } from "../../../call/step.ts";
import { fromWorker, runCancelled } from "../../../errors/temporal.ts";
import { type OpenCall, OUTCOME_UNKNOWN, type RunState, toPending } from "../../../loop/state.ts";
import type { ScheduledCall, Steps, Turn } from "../../../loop/steps.ts";
import { NO_USAGE } from "../../../model/usage.ts";
import type { Waiting } from "../../../policies/policy.ts";
import type { Json } from "../../../spec/spec.ts";
import type { Answer } from "../../../tools/types.ts";
import {
  type Activities,
  type AgentFacts,
  checkSize,
  type Fault,
  type LogEnd,
  MAX_PAYLOAD_BYTES,
  mayRepeat,
  type Progress,
  type SavedRun,
  type StepContext,
  type ToolFacts,
} from "../protocol.ts";
import { activities, FIRST_DELAY_MS, HEARTBEAT_MS, MAX_ATTEMPTS, MAX_DELAY_MS } from "./activities.ts";
import type { Log } from "./log.ts";

/** The commands of one workflow task must fit one message of 4 MB. */
const MAX_RUNNING_CALLS = 64;

/** A history holds 50 MB, and a run cannot continue as new while calls are running. */
const MAX_TURN_BYTES = 30_000_000;

/** The calls that `ids` name or are children of, with no more than it takes to check an answer. */
function callsWith({ calls }: RunState, ids: readonly string[]): OpenCall[] {
  return calls.flatMap((call) => {
    const { children } = call;
    if (!children) return ids.includes(call.id) ? call : [];
    const waiting = children.waiting.filter(({ id }) => ids.includes(`${call.id}/${id}`));
    return waiting.length > 0 ? { ...call, input: {}, children: { ...children, waiting, saved: null } } : [];
  });
}

export class ActivitySteps {
  readonly #run: SavedRun;
  readonly #log: Log;
  /** The state that the loop last showed. */
  #state: RunState;
  #facts: AgentFacts;
  /** Of the latest turn's tools. */
  #tools: Map<string, ToolFacts>;
  #runningCalls = 0;
  #fault: Fault | undefined;

  constructor(run: SavedRun, log: Log, state: RunState) {
    this.#run = run;
    this.#log = log;
    this.#state = state;
    this.#facts = run.progress?.facts ?? { maxSteps: 0, heartbeatMs: HEARTBEAT_MS, callbacks: [] };
    this.#tools = new Map(run.progress?.tools);
  }

  get state(): RunState {
    return this.#state;
  }

  get known(): Pick<Progress, "facts" | "tools"> {
    return { facts: this.#facts, tools: [...this.#tools] };
  }

  get activities(): Activities {
    return activities(this.#facts.heartbeatMs);
  }

  /** Takes note of the loop's state. */
  follow(state: RunState): StepContext {
    this.#state = state;
    this.#log.follow(state);
    const { runId, step, usage } = state;
    return { agent: this.#run.agent, input: this.#run.input, runId, step, usage };
  }

  #contextWithLog(state: RunState): StepContext & { log: LogEnd } {
    return { ...this.follow(state), log: this.#log.takeEnd() };
  }

  forLoop(maxSteps: number, betweenSteps: Steps["betweenSteps"]): Steps {
    return {
      maxSteps,
      betweenSteps,
      check: () => this.check(),
      askModel: (state) => this.#askModel(state),
      callTool: (request, state) => this.#callTool(request, state),
      isSequential: (tool) => !!this.#tools.get(tool)?.sequential,
      askPerson: (call, state) => this.#onPending(call, state),
      checkOutput: this.#run.typed ? (value) => this.#checkOutput(value) : undefined,
    };
  }

  check(): void {
    if (CancellationScope.current().consideredCancelled) throw runCancelled();
    if (this.#fault) throw fromWorker(this.#fault.code, this.#fault.message);
  }

  async start(): Promise<void> {
    const { facts, edit } = await this.activities.toolwrightStart(this.#contextWithLog(this.#state));
    this.#facts = facts;
    if (edit) this.#log.add({ edit });
  }

  async #askModel(state: RunState): Promise<Turn> {
    try {
      const { turn, facts, tools, fault } = await this.activities.toolwrightTurn(this.#contextWithLog(state));
      this.#facts = facts;
      this.#tools = new Map(tools);
      // Their indexes are those of the whole conversation, which only the log has.
      for (const summary of turn.summaries) this.#log.add({ summary });
      return { ...turn, summaries: [], ...(fault && { failure: { error: fromWorker(fault.code, fault.message) } }) };
    } catch (error) {
      return { content: [], stop: "unknown", usage: NO_USAGE, unoffered: [], summaries: [], failure: { error } };
    }
  }

  async #callTool(request: ScheduledCall, state: RunState): Promise<CallResult> {
    checkSize("call", request);
    const context = this.follow(state);
    while (this.#runningCalls >= MAX_RUNNING_CALLS) await condition(() => this.#runningCalls < MAX_RUNNING_CALLS);
    this.#runningCalls++;
    try {
      const room = Math.min(MAX_PAYLOAD_BYTES, Math.floor(MAX_TURN_BYTES / state.calls.length));
      const ended = await this.#attemptCall({ ...context, request, room });
      const index = state.calls.findIndex(({ id }) => id === request.id);
      if (ended.change.result) this.#log.addResult(index, ended.change.result);
      return ended;
    } finally {
      this.#runningCalls--;
    }
  }

  /** Temporal cannot tell a call that never started from one that was lost, so the worker says so, and this retries. */
  async #attemptCall(given: StepContext & { request: ScheduledCall; room: number }): Promise<CallResult> {
    const { request } = given;
    for (let attempt = 1; ; attempt++) {
      if (CancellationScope.current().consideredCancelled) throw runCancelled();
      const isRepeated = attempt === 1 && mayRepeat(request, this.#tools.get(request.tool) ?? {});
      const options = { summary: request.tool.slice(0, 100), ...(!isRepeated && { retry: { maximumAttempts: 1 } }) };
      let ended: Awaited<ReturnType<Activities["toolwrightCall"]>>;
      try {
        ended = await activities(this.#facts.heartbeatMs, options).toolwrightCall({ ...given, isRepeated });
      } catch (error) {
        if (!(error instanceof ActivityFailure)) throw error;
        return { change: { result: OUTCOME_UNKNOWN } };
      }
      if (!("notStarted" in ended)) {
        this.#fault ??= ended.fault;
        return ended;
      }
      if (attempt === MAX_ATTEMPTS) throw fromWorker(ended.notStarted.code, ended.notStarted.message);
      await sleep(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), MAX_DELAY_MS));
    }
  }

  /** The value stays as the model wrote it. The client makes the typed value from it. */
  async #checkOutput(value: Json): ReturnType<NonNullable<Steps["checkOutput"]>> {
    const checked = await this.activities.toolwrightCheckOutput({
      ...this.follow(this.#state),
      value,
      log: this.#log.end,
    });
    return checked.ok ? { ok: true, value } : checked;
  }

  async checkAnswers(answers: Answers): Promise<void> {
    const given = { calls: callsWith(this.#state, Object.keys(answers)), answers };
    if (Object.values(answers).every((answer) => "deny" in answer)) return;
    checkSize("call", given);
    await this.activities.toolwrightCheckAnswers({ ...this.follow(this.#state), ...given });
  }

  async #onPending(call: Waiting, state: RunState): Promise<Answer | undefined> {
    if (!this.#facts.callbacks.includes("onPending")) return undefined;
    const given = { calls: callsWith(state, [call.id]), call: toPending(call) };
    checkSize("call", given);
    return Object.values(await this.activities.toolwrightOnPending({ ...this.follow(state), ...given }))[0];
  }

  async onStep(state: RunState): Promise<void> {
    this.follow(state);
    if (this.#facts.callbacks.includes("onStep")) {
      const { edit, fault } = await this.activities.toolwrightOnStep(this.#contextWithLog(state));
      if (edit) this.#log.add({ edit });
      this.#fault ??= fault;
    }
    this.check();
  }

  async onEnd(end: Pick<Parameters<Activities["toolwrightOnEnd"]>[0], "pending" | "output">): Promise<void> {
    if (!this.#facts.callbacks.includes("onEvent")) return;
    await this.activities.toolwrightOnEnd({ ...this.follow(this.#state), ...end, log: this.#log.end });
  }
}
