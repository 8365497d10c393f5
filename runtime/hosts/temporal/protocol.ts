/**
 * All that passes between the client, the workflow and the activities. It is plain JSON that stays in histories, so it
 * is a stored format: a later release must read it, and must make the same commands from it.
 */
import { isClosing } from "../../call/answer.ts";
import type { Answers, CallResult } from "../../call/step.ts";
import { type Payload, payloadTooLarge } from "../../errors/temporal.ts";
import type { OpenCall, PendingCall, RunState } from "../../loop/state.ts";
import type { ScheduledCall, Turn } from "../../loop/steps.ts";
import type { HistoryMessage, Message } from "../../model/messages.ts";
import type { Usage } from "../../model/port.ts";
import type { ModelResult } from "../../results/result.ts";
import type { Json } from "../../spec/spec.ts";
import type { Checked } from "../../tools/foreign-schema.ts";

export const VERSION = 1;

export const AGENT_WORKFLOW = "agentWorkflow";
export const PAGE_WORKFLOW = "agentPage";
export const STATUS_QUERY = "status";
export const READ_QUERY = "read";
export const ANSWER_UPDATE = "answer";
export const RELEASE_SIGNAL = "release";

/** Temporal takes 2 MB. The rest is for a codec that encrypts and writes base64. */
export const MAX_PAYLOAD_BYTES = 1_400_000;

/** A run's `input` goes to every activity. */
export const MAX_INPUT_BYTES = 16_000;

/** A character of the log takes up to three bytes of a payload. */
export const PAGE_CHARS = 400_000;

/** Up to this much of the log travels with a workflow's or an activity's other arguments. */
export const INLINE_CHARS = 150_000;

export const bytesIn = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

export function checkSize(payload: Payload, value: unknown, limit = MAX_PAYLOAD_BYTES): void {
  const bytes = bytesIn(value);
  if (bytes > limit) throw payloadTooLarge(payload, bytes, limit);
}

/** A typed Task's schema: the text that `schemaOf` was compiled to, or the name or checksum of one that workers have. */
export type OutputRef = { compiled: string } | { name: string } | { checksum: string };

/** What the model's requests need besides the messages. */
export interface Prompt {
  system: string;
  output?: OutputRef | undefined;
}

/** A new conversation, made of new messages and the indexes of old ones. */
export type Edit = (number | Message)[];

/** The conversation is kept as a log that only grows: JSON lines, read by their offset in characters. */
export type LogEntry =
  | { v: number; prompt: Prompt }
  | { message: HistoryMessage }
  /** The model's message. Each of its calls has the result "outcome unknown" until it has another. */
  | { turn: Message }
  /** For the call at this index of the latest turn. */
  | { result: [index: number, result: ModelResult] }
  | { summary: [index: number, text: string] }
  | { edit: Edit };

export const logText = (entries: readonly LogEntry[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

export const openingText = (prompt: Prompt, messages: readonly HistoryMessage[]): string =>
  logText([{ v: VERSION, prompt }, ...messages.map((message) => ({ message }))]);

/** A part of the log that a workflow of its own holds. */
export interface Page {
  id: string;
  chars: number;
}

export interface SavedLog {
  pages: Page[];
  /** What follows the pages. */
  text: string;
}

/** The log from an offset on. It names all the pages at once, as each Query of a closed workflow replays it. */
export interface LogPart {
  /** Of the whole log. */
  length: number;
  /** `skip` characters of each come before the offset. */
  pages: { id: string; skip: number }[];
  /** As much of what follows the pages as fits a payload. */
  text: string;
}

/** What an activity is told of the log: its length, and its end, which no activity has been sent yet. */
export interface LogEnd {
  length: number;
  text: string;
  /** The execution before the last continue-as-new. Its log is the start of this one. */
  previous?: string | undefined;
}

/** What the workflow must know of the Agent. Each turn renews it, so a deploy reaches runs in flight. */
export interface AgentFacts {
  maxSteps: number;
  heartbeatMs: number;
  callbacks: ("onStep" | "onPending" | "onEvent")[];
}

export interface ToolFacts {
  sequential?: true;
  /** Running it twice does no harm. */
  isRepeatable?: true;
  /** Its first step only pauses. */
  alwaysAsks?: true;
}

/** Whether a step may be attempted again after a lost worker. */
export function mayRepeat(request: ScheduledCall, { isRepeatable, alwaysAsks }: ToolFacts): boolean {
  const { answer, children } = request;
  if (children) return false;
  const runsNothing = answer ? "deny" in answer || isClosing(answer) : alwaysAsks;
  return !!(isRepeatable || runsNothing);
}

/** A `ToolwrightError` as data. */
export interface Fault {
  code: string;
  message: string;
}

/** What every step is told of its run. */
export interface StepContext extends Pick<RunState, "runId" | "step" | "usage"> {
  agent: string;
  input?: Json | undefined;
}

type ContextWithLog = StepContext & { log: LogEnd };

/** The activities. A `fault` in a result fails the run, but the rest of that result still counts. */
export interface Activities {
  toolwrightStart(given: ContextWithLog): Promise<{ facts: AgentFacts; edit?: Edit | undefined }>;
  toolwrightTurn(given: ContextWithLog): Promise<{
    turn: Omit<Turn, "failure">;
    facts: AgentFacts;
    tools: [name: string, facts: ToolFacts][];
    fault?: Fault | undefined;
  }>;
  /** `notStarted` says that nothing has run. `room` is the most bytes that the result may have. */
  toolwrightCall(
    given: StepContext & { request: ScheduledCall; isRepeated: boolean; room: number },
  ): Promise<(Omit<CallResult, "record"> & { fault?: Fault | undefined }) | { notStarted: Fault }>;
  toolwrightCheckAnswers(given: StepContext & { calls: OpenCall[]; answers: Answers }): Promise<void>;
  toolwrightCheckOutput(given: ContextWithLog & { value: Json }): Promise<Checked<null>>;
  toolwrightOnPending(given: StepContext & { calls: OpenCall[]; call: PendingCall }): Promise<Answers>;
  toolwrightOnStep(given: ContextWithLog): Promise<{ edit?: Edit | undefined; fault?: Fault | undefined }>;
  /** The `end` event. The run is paused unless it has an `output`. */
  toolwrightOnEnd(given: ContextWithLog & { pending: PendingCall[]; output?: Json }): Promise<void>;
  /** Moves this part of the log to pages. */
  toolwrightArchive(given: { from: number; to: number }): Promise<{ pages: Page[]; execution: string }>;
  toolwrightRelease(pages: string[]): Promise<void>;
  toolwrightIsRunning(workflowId: string): Promise<boolean>;
}

/** What your own workflow gives `agentWorkflow`. */
export interface AgentRequest {
  /** The Agent's key in `agentActivities`. */
  agent: string;
  /** What to do: the user's message. */
  task: string;
  /** JSON from which workers make `deps`. */
  input?: unknown;
  /** The run's own system prompt. */
  system?: string | undefined;
  /** The conversation so far. */
  history?: readonly HistoryMessage[] | undefined;
  /** For a typed answer: the schema's key in the `outputs` of `agentActivities`. */
  output?: string | undefined;
}

/** How far a run has come, when it continues as new. */
export interface Progress {
  /** Of the messages, it has only what the loop still reads. */
  state: RunState;
  /** The step at the latest answer, from which `maxSteps` counts. */
  resumedAt: number;
  facts: AgentFacts;
  tools: [name: string, facts: ToolFacts][];
  /** By a call's id: how often it has been asked about. */
  asked: [id: string, times: number][];
  previous: string;
}

/** What `startAgent` and continue-as-new give `agentWorkflow`. */
export interface SavedRun {
  v: number;
  agent: string;
  input?: Json | undefined;
  typed: boolean;
  log: SavedLog;
  progress?: Progress;
}

/** A durable run at one moment. */
export interface RunStatus {
  status: "running" | "paused" | "done" | "failed" | "cancelled";
  /** What tools, middleware and events know the run by. */
  runId: string;
  /** How many turns the model has taken. */
  step: number;
  usage: Usage;
  /** The calls that can be answered now. */
  pending: PendingCall[];
}
