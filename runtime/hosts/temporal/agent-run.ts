/** Starts a durable run, and follows it from any process. */
import type { Client, WorkflowHandle, WorkflowOptions } from "@temporalio/client";
import { readMessages, takeHistory } from "../../agent/history.ts";
import { messageOf, taskOf } from "../../agent/setup.ts";
import type { Task } from "../../agent/task.ts";
import { sleep } from "../../base/abort.ts";
import { checkNames } from "../../base/check-names.ts";
import type { Answers } from "../../call/step.ts";
import { invalidOutput, wrongOption } from "../../errors/runs.ts";
import {
  fromWorker,
  runCancelled,
  runEnded,
  runExists,
  runFailed,
  taskTools,
  unknownRun,
} from "../../errors/temporal.ts";
import type { PendingCall } from "../../loop/state.ts";
import type { HistoryMessage, Message } from "../../model/messages.ts";
import type { Json } from "../../spec/spec.ts";
import { checkWith } from "../../tools/foreign-schema.ts";
import type { StandardSchema } from "../../tools/standard-schema.ts";
import { answersAsJson } from "./answers.ts";
import { extend, NO_CONVERSATION } from "./conversation.ts";
import { outputRef } from "./outputs.ts";
import { isNamed, isRunning, readLog, releasePages, writePages } from "./pages.ts";
import {
  AGENT_WORKFLOW,
  ANSWER_UPDATE,
  checkSize,
  type Fault,
  INLINE_CHARS,
  MAX_INPUT_BYTES,
  openingText,
  type RunStatus,
  type SavedRun,
  STATUS_QUERY,
  VERSION,
} from "./protocol.ts";

const FIRST_POLL_MS = 25;
const MAX_POLL_MS = 1000;

/** The options of `startAgent`. */
export interface StartAgentOptions {
  /** The workflow's id, by which `agentRun` finds the run. A random one by default. */
  id?: string | undefined;
  taskQueue: string;
  /** JSON from which workers make `deps`. It is in the history, so it holds ids and no secrets. */
  input?: unknown;
  /** The run's own system prompt, which follows the Agent's. */
  system?: string | undefined;
  /** The conversation so far, such as an earlier run's `messages()`. */
  history?: readonly HistoryMessage[] | undefined;
  /** Temporal's own options. A retry would repeat calls, so there is none. */
  workflow?: Omit<WorkflowOptions, "workflowId" | "taskQueue" | "retry" | "cronSchedule" | "followRuns"> | undefined;
}

/** The error of ours that a failed workflow or Update carries. */
function faultIn(error: unknown): Fault | undefined {
  const { type, message, details } = Object(Object(error).cause);
  return details?.[0] === "toolwright" ? { code: type, message } : undefined;
}

/** A run on Temporal. All but `result` need a worker to be running. */
export class AgentRun<Output = string> {
  /** The workflow's id. */
  readonly id: string;
  readonly #client: Client;
  readonly #handle: WorkflowHandle;
  readonly #output: StandardSchema<Output> | undefined;

  constructor(client: Client, id: string, output: StandardSchema<Output> | undefined) {
    this.id = id;
    this.#client = client;
    this.#handle = client.workflow.getHandle(id);
    this.#output = output;
  }

  /** The run as it is now. */
  async status(): Promise<RunStatus> {
    const now = await this.#found(this.#handle.query<RunStatus>(STATUS_QUERY));
    const seemsOpen = now.status === "running" || now.status === "paused";
    if (!seemsOpen || (await isRunning(this.#client, this.id))) return now;
    // It has ended just now, or it was terminated or timed out, which a workflow is never told.
    const last = await this.#handle.query<RunStatus>(STATUS_QUERY);
    const wasStopped = last.status === "running" || last.status === "paused";
    return wasStopped ? { ...last, status: "cancelled", pending: [] } : last;
  }

  /** Waits until the run pauses, and gives the calls that wait. None if it ends instead. */
  async pending(): Promise<PendingCall[]> {
    for (let delay = FIRST_POLL_MS; ; delay = Math.min(delay * 1.5, MAX_POLL_MS)) {
      // The server knows whether a step is under way. A Query would cost a worker's time, and a cold one's a replay.
      const { raw, closeTime } = await this.#found(this.#handle.describe());
      const isBusy = !closeTime && (raw.pendingWorkflowTask || raw.pendingActivities?.length);
      const now = isBusy ? undefined : await this.status();
      if (now && now.status !== "running") return now.pending;
      await sleep(delay);
    }
  }

  /** Answers some or all of the pending calls. It resolves once they are accepted, and each call takes one answer. */
  async answer(answers: Answers): Promise<void> {
    try {
      await this.#handle.executeUpdate(ANSWER_UPDATE, { args: [answersAsJson(answers)] });
    } catch (error) {
      const fault = faultIn(error);
      if (fault) throw fromWorker(fault.code, fault.message, error);
      if (!isNamed(error, "WorkflowNotFoundError")) throw error;
      await this.#found(this.#handle.describe());
      throw runEnded();
    }
  }

  /** Waits for the run's answer, through any pauses. */
  async result(): Promise<Output> {
    const value = await this.#found(this.#handle.result()).catch((error) => {
      const fault = faultIn(error);
      if (fault) throw runFailed(fault.code, fault.message, error);
      const wasStopped = ["CancelledFailure", "TerminatedFailure"].some((name) => isNamed(error?.cause, name));
      throw wasStopped ? runCancelled(error) : error;
    });
    if (!this.#output) return value;
    const checked = await checkWith(this.#output, value);
    if (!checked.ok) throw invalidOutput(0, checked.message);
    return checked.value;
  }

  /** The whole conversation so far, also of a run that has failed. It is valid as `history`. */
  async messages(): Promise<Message[]> {
    const text = await this.#found(readLog(this.#client, this.#handle, 0));
    return readMessages(extend(NO_CONVERSATION, text).messages);
  }

  /** Aborts what is running, refuses all later answers, and waits for the run to end. Gives its messages. */
  async cancel(): Promise<Message[]> {
    await this.#handle.cancel().catch((error) => {
      if (!isNamed(error, "WorkflowNotFoundError")) throw error;
    });
    await this.#handle.result().catch((error) => {
      if (!isNamed(error, "WorkflowFailedError") && !isNamed(error, "WorkflowNotFoundError")) throw error;
    });
    return this.messages();
  }

  async #found<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work;
    } catch (error) {
      throw isNamed(error, "WorkflowNotFoundError") ? unknownRun(this.id, error) : error;
    }
  }
}

function checkClient(client: Client): void {
  if (!client?.workflow?.getHandle) throw wrongOption("client", 'a Client from "@temporalio/client"');
}

/** A paused run's open calls are left for the worker to cancel, as it has the Agent's `claims`. */
async function readHistory(history: readonly HistoryMessage[]): Promise<Message[]> {
  const messages = readMessages(history);
  const hasOpenCalls = messages.some(({ role, content }) => role === "tool" && content.some((part) => part.open));
  return hasOpenCalls ? messages : takeHistory(messages, undefined);
}

/** The run with this id, from any process. Give a typed Task's `output` again to get its value from `result`. */
export function agentRun<Output = string>(
  client: Client,
  id: string,
  options: { output?: StandardSchema<Output> | undefined } = {},
): AgentRun<Output> {
  checkClient(client);
  checkNames("agentRun()", options, ["output"]);
  if (typeof id !== "string" || !id) throw wrongOption("id", "the id that the run was started with");
  return new AgentRun(client, id, options.output);
}

/** Starts the Agent that workers have under the key `agent`, and does not wait for it. */
export async function startAgent<Output = string>(
  client: Client,
  agent: string,
  given: string | Task<Output>,
  options: StartAgentOptions,
): Promise<AgentRun<NoInfer<Output>>> {
  checkNames("startAgent()", { ...options }, ["id", "taskQueue", "input", "system", "history", "workflow"]);
  const { id = crypto.randomUUID(), taskQueue, input, system = "", history = [], workflow = {} } = { ...options };
  const task = taskOf(given) as Task<Output>;
  const run = agentRun(client, id, { output: task.output });
  if (typeof agent !== "string") throw wrongOption("agent", "the Agent's key in agentActivities()");
  if (typeof taskQueue !== "string" || !taskQueue)
    throw wrongOption("taskQueue", "the name of the workers' task queue");
  if (typeof system !== "string") throw wrongOption("system", "text");
  if ("retry" in workflow || "cronSchedule" in workflow) throw wrongOption("workflow", "without a retry or a schedule");
  const ownTools = Object.keys(task.registeredTaskTools);
  if (ownTools.length > 0) throw taskTools(ownTools);
  checkSize("input", input, MAX_INPUT_BYTES);

  const prompt = { system, output: task.output && outputRef(task.output) };
  const text = openingText(prompt, [...(await readHistory(history)), await messageOf(task)]);
  const isLong = text.length > INLINE_CHARS;
  const pages = isLong ? await writePages(client, text, { name: crypto.randomUUID(), owner: id, taskQueue }) : [];
  const log = { pages, text: isLong ? "" : text };
  const saved: SavedRun = { v: VERSION, agent, input: input as Json, typed: !!task.output, log };
  try {
    // By default Temporal reuses the id of a closed workflow, and a start that is sent twice would then run twice.
    const policy = { workflowIdReusePolicy: "REJECT_DUPLICATE" } as const;
    await client.workflow.start(AGENT_WORKFLOW, { ...policy, ...workflow, workflowId: id, taskQueue, args: [saved] });
    return run;
  } catch (error) {
    if (!isNamed(error, "WorkflowExecutionAlreadyStartedError")) throw error;
    const unused = pages.map((page) => page.id);
    await releasePages(client, unused);
    throw runExists(id, error);
  }
}
