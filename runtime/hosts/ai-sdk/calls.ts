/** Takes the SDK's calls of one tool through the dispatch. */
import { type CallEnding, callTool } from "../../call/call-tool.ts";
import { checkCall } from "../../call/check.ts";
import { prepareCall } from "../../call/dispatch.ts";
import { failureText } from "../../call/failures.ts";
import { pauseOf } from "../../call/pause.ts";
import type { CallRequest, StepSettings } from "../../call/step.ts";
import { approvalNotRecorded, approvalRefused, notApproved, notShown, stoppedForChild } from "../../errors/ai-sdk.ts";
import { ToolError } from "../../errors/classes.ts";
import { NO_USAGE } from "../../model/usage.ts";
import { pausesOf } from "../../spec/options.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { ask, questionOf, spend } from "./approvals.ts";
import type { HostCall } from "./messages.ts";
import type { AiSdkToolsOptions } from "./options.ts";
import { toOutput } from "./output.ts";
import { Step } from "./steps.ts";

export class Calls {
  readonly #definition: ToolDefinition;
  readonly #options: AiSdkToolsOptions;
  /** By step and call id: whether the call needs approval. The SDK asks twice, and the question is recorded once. */
  readonly #asked = new WeakMap<Step, Map<string, Promise<boolean>>>();

  constructor(definition: ToolDefinition, options: AiSdkToolsOptions) {
    this.#definition = definition;
    this.#options = options;
  }

  /** Records the question, if the call needs approval. The SDK also checks here a call that has its approval. */
  needsApproval(input: unknown, call: HostCall): Promise<boolean> {
    const step = Step.of(call);
    if (step.approvals.has(call.toolCallId)) return Promise.resolve(true);
    const asked = this.#asked.get(step) ?? new Map<string, Promise<boolean>>();
    const asking = asked.get(call.toolCallId) ?? this.#ask(input, call);
    this.#asked.set(step, asked.set(call.toolCallId, asking));
    return asking;
  }

  /** The call's output. It rejects with the text that the model may read. */
  async execute(input: unknown, call: HostCall, onProgress?: (value: unknown) => void): Promise<unknown> {
    const { name, options } = this.#definition;
    const step = Step.of(call);
    const request = this.#requestOf(input, call);
    const settings = { ...this.#settingsOf(step, call), onProgress };
    const approvalId = pausesOf(options).length > 0 && step.approvals.get(request.id);
    const { change, outcome } = await step.run(request.id, input, options.sequential, () =>
      approvalId ? this.#runApproved(request, settings, approvalId) : callTool(this.#definition, request, settings),
    );
    const { result } = change;
    if (!result || !outcome) throw change.children ? stoppedForChild(name) : notApproved(name);
    try {
      if (result.shown !== undefined) await this.#options.onShow?.(result.shown, { name, callId: request.id });
    } catch (cause) {
      throw notShown(cause);
    }
    if (outcome.status === "failed") throw new ToolError(result.text, { cause: outcome.error });
    return toOutput(result, typeof outcome.result === "string");
  }

  async #ask(input: unknown, call: HostCall): Promise<boolean> {
    const settings = this.#settingsOf(Step.of(call), call);
    const prepared = await prepareCall(this.#definition, this.#requestOf(input, call), settings);
    if (prepared.status !== "paused") return false;
    const question = await questionOf(this.#definition, call.toolCallId, input, prepared.pause);
    await ask(question, prepared.pause, this.#options.claims);
    return true;
  }

  async #runApproved(request: CallRequest, settings: StepSettings, approvalId: string): Promise<CallEnding> {
    const definition = this.#definition;
    const checked = await checkCall(definition, request, settings);
    if (checked.status === "failed") {
      const text = await failureText(definition, request, checked, settings);
      return { change: { result: { isError: true, text } }, outcome: checked };
    }
    const now = pauseOf(checked.call, "confirmation");
    const question = await questionOf(definition, request.id, request.input, now);
    // An approval that is not spent can still be used by the next request.
    settings.signal?.throwIfAborted();
    const pause = await spend(question, now, approvalId, this.#options.claims).catch((cause) => {
      throw approvalNotRecorded(cause);
    });
    if (!pause) throw approvalRefused();
    return callTool(definition, { ...request, pause, answer: { approve: true } }, settings);
  }

  #requestOf(input: unknown, { toolCallId }: HostCall): CallRequest {
    return { id: toolCallId, callId: crypto.randomUUID(), tool: this.#definition.name, input };
  }

  #settingsOf({ runId, number, stragglers }: Step, { abortSignal }: HostCall): StepSettings {
    const host = this.#options;
    return { runId, step: number, usage: NO_USAGE, deps: host.deps, signal: abortSignal, host, stragglers };
  }
}
