/** The one way to add behaviour to a run. The first middleware in `use` is the outermost. */
import type { Message } from "../model/messages.ts";
import type { Model, ModelReply, ModelRequest } from "../model/port.ts";
import type { RunInfo, ToolMiddleware } from "../policies/policy.ts";
import type { Json } from "../spec/spec.ts";
import type { Run } from "./run.ts";

/** `"anthropic/<id>"`, or a model object. */
export type ModelChoice = `anthropic/${string}` | (string & {}) | Model;

/** A run or a resume that is about to start. */
export interface RunRequest<Deps = unknown> extends RunInfo<Deps> {
  /** The Agent's name. */
  name: string | undefined;
  model: Model;
  isResume: boolean;
  /** What middleware passed to `next` before the run paused or failed. */
  notes: Readonly<Record<string, Json>>;
}

/** One request, and the model that it will go to. Pass on a changed copy; the conversation itself never changes. */
export interface ModelCall<Deps = unknown> extends RunInfo<Deps>, Omit<ModelRequest, "signal"> {
  model: Model;
  /** Keeps `summary` on one of the conversation's messages, in `run.messages` and `run.state`. */
  saveSummary(message: Message, summary: string): void;
}

/** Sends a request on; with no argument, the one that the middleware was given. */
export type NextModel<Deps = unknown> = (
  request?: Omit<ModelCall<Deps>, "model"> & { model: ModelChoice },
) => Promise<ModelReply>;

/** Goes on with the run, and keeps `notes` in its state. Called again, it gives the same run. */
export type NextRun = (notes?: Record<string, Json>) => Promise<Run<unknown>>;

/** Each part is optional, and wraps `next`. */
export interface Middleware<Deps = unknown> {
  /** Around a run or a resume. */
  run?: ((info: RunRequest<Deps>, next: NextRun) => Promise<Run<unknown>>) | undefined;
  /** Says that a run is safe without the `run` part. Temporal, which cannot wrap a run, refuses it otherwise. */
  runIsOptional?: boolean | undefined;
  /** Around each request. If it calls `next` again, a `retry` event withdraws what was streamed. */
  model?: ((request: ModelCall<Deps>, next: NextModel<Deps>) => ModelReply | Promise<ModelReply>) | undefined;
  /** Around each execution of a tool, outside its hooks, cache and retries. */
  tool?: ToolMiddleware<Deps> | undefined;
}
