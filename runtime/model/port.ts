/** All that the loop knows of a model. */
import type { Json, JsonSchema } from "../spec/spec.ts";
import type { AssistantPart, Message } from "./messages.ts";

/** Token counts. `inputTokens` leaves out those read from or written to the provider's cache. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

/** A tool as a model is told of it. */
export interface ModelTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  strict: boolean;
  /** A model with no tool search sends the tool as usual. */
  deferLoading: boolean;
  /** Whole inputs that show how to call the tool. */
  examples?: readonly Record<string, Json>[] | undefined;
}

/** One request. Nothing in it may be altered. */
export interface ModelRequest {
  /** The Agent's prompt and the tools' instructions, which stay the same from run to run. May be empty. */
  system: string;
  /** The run's own prompt, which follows `system`. May be empty. */
  runSystem: string;
  /** The same array until the tools change, so work on it can be kept in a `WeakMap`. */
  tools: readonly ModelTool[];
  /** A message never changes and is the same object throughout a run, but the array may be new. Text may be blank. */
  messages: readonly Message[];
  /** The final answer must be JSON of this schema. The model asks for that natively or in the prompt; the loop checks. */
  output?: JsonSchema | undefined;
  signal?: AbortSignal | undefined;
  /** Call this with each piece of text or thinking as it arrives. It never throws. */
  onDelta(type: "text" | "thinking", text: string): void;
  /** Call this when a call begins, with `""`, and with each piece of its arguments' JSON. It never throws. */
  onToolInput?: ((id: string, tool: string, text: string) => void) | undefined;
}

/**
 * - `end`: the answer is whole.
 * - `tool-calls`: the only value on which calls run.
 * - `continue`: the provider paused the turn, and wants it back with nothing after it.
 * - `retry`: the turn is of no use. The loop drops it and asks again, a bounded number of times.
 * - `truncated`, `refused`, `unknown`: the run fails, and nothing of the turn runs.
 */
export type StopReason = "end" | "tool-calls" | "continue" | "retry" | "truncated" | "refused" | "unknown";

/** One turn of the model. */
export interface ModelReply {
  content: AssistantPart[];
  stop: StopReason;
  /** For a turn that is of no use: the reason, and the fix if there is one, in whole sentences. */
  detail?: string | undefined;
  /** The provider's own account of `detail`, which ends the error's chain of causes. */
  cause?: unknown;
  usage?: Partial<Usage>;
  /** The provider's id for this reply, and the model that wrote it, for traces. */
  response?: { id?: string | undefined; model?: string | undefined } | undefined;
}

/** A language model, such as `anthropic(id)` returns. One object serves many runs at once. */
export interface Model {
  /** Such as `"claude-sonnet-5-6"`, for traces and messages. */
  readonly id?: string | undefined;
  /** Such as `"anthropic"`. */
  readonly provider?: string | undefined;
  /** The most tokens in a request, where that is known. */
  readonly contextWindow?: number | undefined;
  /** Set when its client makes an OpenTelemetry span for each request, so that `telemetry()` makes no second one. */
  readonly hasOwnSpans?: boolean | undefined;
  /** Rejects when the provider fails. The `code` of a `ToolwrightError` becomes that of the `RunError`. */
  generate(request: ModelRequest): Promise<ModelReply>;
}
