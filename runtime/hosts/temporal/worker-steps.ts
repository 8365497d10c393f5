/** The steps of a durable run as a worker takes them. Any worker can take any step. */
import { activityInfo, cancellationSignal, getClient } from "@temporalio/activity";
import { LRUCache } from "lru-cache";
import { askModel } from "../../agent/ask-model.ts";
import { Callbacks } from "../../agent/callbacks.ts";
import { takeHistory } from "../../agent/history.ts";
import { checkAnswers } from "../../agent/resume.ts";
import { type AgentParts, type Setup, setUp } from "../../agent/setup.ts";
import { copyJson } from "../../base/plain-json.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import { noState, toolChanged } from "../../errors/temporal.ts";
import type { Run, Snapshot } from "../../loop/run.ts";
import { OUTCOME_UNKNOWN, type RunState } from "../../loop/state.ts";
import { newState } from "../../loop/transitions.ts";
import type { Message } from "../../model/messages.ts";
import type { Straggler } from "../../policies/policy.ts";
import { checkWith } from "../../tools/foreign-schema.ts";
import type { StandardSchema } from "../../tools/standard-schema.ts";
import { faultOf, toolSignal } from "./activity.ts";
import { answersAsJson } from "./answers.ts";
import { factsOf, limitSize, type OpenedRun, runCall } from "./calls.ts";
import { type Conversation, Conversations, editOf, NO_CONVERSATION } from "./conversation.ts";
import { readLog, writePages } from "./pages.ts";
import {
  type Activities,
  type AgentFacts,
  checkSize,
  type Fault,
  type LogEnd,
  mayRepeat,
  type OutputRef,
  type StepContext,
  type ToolFacts,
} from "./protocol.ts";

/** The workflow tries a step 20 times, so after this many, a turn ends with the provider's own error and its usage. */
const MAX_OUTAGES = 15;

const CALLBACKS = ["onStep", "onPending", "onEvent"] as const;

type InputOf<Name extends keyof Activities> = Parameters<Activities[Name]>[0];
type ResultOf<Name extends keyof Activities> = ReturnType<Activities[Name]>;

/** What `agentActivities` was given. */
export interface WorkerParts {
  findAgent(name: string): AgentParts;
  findOutput(ref: OutputRef): StandardSchema;
  makeDeps(context: StepContext): unknown;
  heartbeatMs: number;
}

/** What `onEvent` has thrown, if anything. */
function faultIn(callbacks: Callbacks): Fault | undefined {
  try {
    callbacks.check();
    return undefined;
  } catch (error) {
    return faultOf(error);
  }
}

function snapshotOf<const Fields extends object>(state: RunState, fields: Fields): Fields & Snapshot {
  let messages: Message[] | undefined;
  const snapshot = {
    ...fields,
    runId: state.runId,
    usage: { ...state.usage },
    get messages() {
      messages ??= copyJson(state.messages) as Message[];
      return messages;
    },
  };
  // Not enumerable, so that logging or spreading a snapshot does not throw.
  const refuse = (): never => {
    throw noState();
  };
  return Object.defineProperty(snapshot, "state", { get: refuse }) as Fields & Snapshot;
}

/** The execution that the current activity belongs to. */
export function execution(): { workflowId: string; runId: string } {
  return activityInfo().workflowExecution as { workflowId: string; runId: string };
}

function readOwnLog(from: number, to: number): Promise<string> {
  const { workflowId, runId } = execution();
  return readLog(getClient(), getClient().workflow.getHandle(workflowId, runId), from, to);
}

export async function archive({ from, to }: InputOf<"toolwrightArchive">): ResultOf<"toolwrightArchive"> {
  const { workflowId, runId } = execution();
  const naming = { name: `${runId}-${from}`, owner: workflowId, taskQueue: activityInfo().taskQueue };
  return { pages: await writePages(getClient(), await readOwnLog(from, to), naming), execution: runId };
}

export class WorkerSteps {
  readonly #parts: WorkerParts;
  readonly #conversations = new Conversations();
  /** By run. */
  readonly #stragglers = new LRUCache<string, Set<Straggler>>({ max: 10_000 });

  constructor(parts: WorkerParts) {
    this.#parts = parts;
  }

  #read(end: LogEnd): Promise<Conversation> {
    return this.#conversations.at(execution().runId, end, readOwnLog);
  }

  /** The state has the conversation only if the step was told of the log. */
  async #open(
    given: StepContext & { log?: LogEnd; calls?: RunState["calls"] },
    signal = cancellationSignal(),
  ): Promise<OpenedRun> {
    const { findAgent, findOutput, makeDeps } = this.#parts;
    const agent = findAgent(given.agent);
    const { prompt, messages } = given.log ? await this.#read(given.log) : NO_CONVERSATION;
    const { runId, step, usage, calls = [] } = given;
    const output = prompt.output && findOutput(prompt.output);
    const opening = newState({ runId, system: prompt.system, messages, taskTools: [], typed: !!output });
    const state = { ...opening, step, usage, calls };
    const setup = await setUp(agent, { tools: [], output }, { deps: await makeDeps(given), signal }, state);
    return { setup, state, callbacks: new Callbacks(setup) };
  }

  #factsOf({ settings }: Setup): AgentFacts {
    const callbacks = CALLBACKS.filter((name) => settings[name]);
    const maxSteps = Math.min(settings.maxSteps ?? 50, Number.MAX_SAFE_INTEGER);
    return { maxSteps, heartbeatMs: this.#parts.heartbeatMs, callbacks };
  }

  async start(given: InputOf<"toolwrightStart">): ResultOf<"toolwrightStart"> {
    const { setup, state } = await this.#open(given);
    const messages = await takeHistory(state.messages, setup.settings.claims);
    return { facts: this.#factsOf(setup), edit: editOf(state.messages, messages) };
  }

  async turn(given: InputOf<"toolwrightTurn">): ResultOf<"toolwrightTurn"> {
    const { setup, state, callbacks } = await this.#open(given);
    const { attempt } = activityInfo();
    if (attempt > 1) callbacks.emit({ type: "retry", runId: state.runId, step: state.step + 1 });
    const { failure, ...turn } = await askModel(setup, state, callbacks.emit);
    if (failure) {
      const { error } = failure;
      const isOutage = error instanceof ToolwrightError && error.outage && attempt < MAX_OUTAGES;
      if (isOutage || cancellationSignal().aborted) throw error;
      turn.content = [];
    }
    checkSize("turn", turn);
    const names = new Set(turn.content.flatMap((part) => (part.type === "tool-call" ? part.tool : [])));
    const tools = [...names].map((name): [string, ToolFacts] => [name, factsOf(setup.toolbox.find(name))]);
    return { turn, tools, facts: this.#factsOf(setup), fault: failure ? faultOf(failure.error) : faultIn(callbacks) };
  }

  async call({ request, isRepeated, room, ...context }: InputOf<"toolwrightCall">): ResultOf<"toolwrightCall"> {
    // A later attempt cannot say that nothing has run.
    const isFirstAttempt = activityInfo().attempt === 1;
    const signal = toolSignal();
    let opened: OpenedRun;
    try {
      opened = await this.#open(context, signal);
    } catch (error) {
      if (!isFirstAttempt) throw error;
      return { notStarted: faultOf(error) };
    }
    if (isRepeated && !mayRepeat(request, factsOf(opened.setup.toolbox.find(request.tool)))) {
      return isFirstAttempt
        ? { notStarted: faultOf(toolChanged(request.tool)) }
        : { change: { result: OUTCOME_UNKNOWN } };
    }
    const stragglers = this.#stragglers.get(context.runId) ?? new Set();
    this.#stragglers.set(context.runId, stragglers);
    const { change, usage } = await runCall(opened, request, stragglers);
    return { change: limitSize(change, room), usage, fault: faultIn(opened.callbacks) };
  }

  async checkAnswers(given: InputOf<"toolwrightCheckAnswers">): ResultOf<"toolwrightCheckAnswers"> {
    const { setup, state } = await this.#open(given);
    await checkAnswers(setup, state, given.answers);
  }

  async checkOutput({ log, value }: InputOf<"toolwrightCheckOutput">): ResultOf<"toolwrightCheckOutput"> {
    const { prompt } = await this.#read(log);
    const checked = await checkWith(this.#parts.findOutput(prompt.output as OutputRef), value);
    return checked.ok ? { ok: true, value: null } : checked;
  }

  async onPending(given: InputOf<"toolwrightOnPending">): ResultOf<"toolwrightOnPending"> {
    const { setup, state, callbacks } = await this.#open(given);
    const answer = await callbacks.onPending(given.call);
    if (answer === undefined) return {};
    return checkAnswers(setup, state, answersAsJson({ [given.call.id]: answer }));
  }

  async onStep(given: InputOf<"toolwrightOnStep">): ResultOf<"toolwrightOnStep"> {
    const { state, callbacks } = await this.#open(given);
    const { messages, error } = await callbacks.onStep(state, (now) => snapshotOf(now, { step: now.step }));
    cancellationSignal().throwIfAborted();
    return { edit: editOf(state.messages, messages), fault: error === undefined ? undefined : faultOf(error) };
  }

  async onEnd(given: InputOf<"toolwrightOnEnd">): ResultOf<"toolwrightOnEnd"> {
    const { setup, state, callbacks } = await this.#open(given);
    const isDone = "output" in given;
    const typed = isDone && setup.output ? await checkWith(setup.output.standard, given.output) : undefined;
    const output = typed?.ok ? typed.value : given.output;
    const fields = { status: isDone ? "done" : "paused", output, pending: given.pending, toolCalls: [] };
    const run = snapshotOf(state, fields) as Snapshot as Run<unknown>;
    callbacks.emit({ type: "end", runId: state.runId, step: state.step, run });
    callbacks.check();
  }
}
