/** A model of the AI SDK as one of ours. It speaks to the provider package itself, so `ai` is never loaded. */
import { checkNames } from "../../base/check-names.ts";
import {
  aiSdkModelTooNew,
  aiSdkModelTooOld,
  invalidRetryCount,
  notAnAiSdkModel,
  pastDeadline,
} from "../../errors/models.ts";
import { sendFitted } from "../../files/fit.ts";
import type { Message } from "../../model/messages.ts";
import type { Model, ModelReply, ModelRequest } from "../../model/port.ts";
import type { Json } from "../../spec/spec.ts";
import { DEADLINE_MINUTES, withinDeadline } from "../deadline.ts";
import { backOff } from "../failures.ts";
import type { Wire } from "../wire.ts";
import { Calls, type Prefix } from "./call.ts";
import { type AiSdkModel, dialectOf } from "./dialect.ts";
import { explain, reasonToRetry, waitToRetry, warnerFor } from "./faults.ts";
import { Assembly } from "./reply.ts";

export type { AiSdkModel };

/** The AI SDK's call settings, under its names. */
export interface AiSdkModelOptions {
  maxOutputTokens?: number | undefined;
  temperature?: number | undefined;
  topP?: number | undefined;
  topK?: number | undefined;
  seed?: number | undefined;
  headers?: Record<string, string> | undefined;
  /** By provider, such as `{ openai: { reasoningEffort: "low" } }`. */
  providerOptions?: Record<string, Record<string, Json | undefined>> | undefined;
  /** How often a request that the provider calls retryable is sent again: 2 by default. */
  maxRetries?: number | undefined;
}

const OPTION_NAMES = "maxOutputTokens temperature topP topK seed headers providerOptions maxRetries".split(" ");

function checkModel(model: AiSdkModel): void {
  const version: string = model?.specificationVersion;
  if (/^v[12]$/.test(version)) throw aiSdkModelTooOld();
  if (/^v([5-9]|\d\d)$/.test(version)) throw aiSdkModelTooNew(version);
  if (!/^v[34]$/.test(version) || typeof model.doStream !== "function" || !model.modelId) throw notAnAiSdkModel();
}

/** Runs an Agent on any provider of the Vercel AI SDK: `new Agent(fromAiSdkModel(openai("gpt-5")))`. */
export function fromAiSdkModel(model: AiSdkModel, options: AiSdkModelOptions = {}): Model {
  checkModel(model);
  checkNames("fromAiSdkModel", options, OPTION_NAMES);
  const { maxRetries = 2, ...settings } = options;
  if (!Number.isInteger(maxRetries) || maxRetries < 0) throw invalidRetryCount();
  const dialect = dialectOf(model);
  const calls = new Calls(dialect, settings);
  const warn = warnerFor(model);

  async function open(call: Wire, abortSignal: AbortSignal): Promise<AsyncIterable<Wire>> {
    for (let retry = 0; ; retry++) {
      try {
        return (await model.doStream({ ...call, abortSignal } as never)).stream as AsyncIterable<Wire>;
      } catch (error) {
        if (!Object(error).isRetryable || retry >= maxRetries) throw error;
        await waitToRetry(Object(error), retry, abortSignal);
      }
    }
  }

  async function ask(request: ModelRequest, prefix: Prefix, messages: readonly Message[]): Promise<ModelReply> {
    const { call, binding } = calls.write(prefix, messages);
    const assembly = new Assembly(request, dialect, binding);
    let isInTime: boolean;
    let hasBegun = false;
    try {
      isInTime = await withinDeadline(async (signal, onWhole) => {
        const events = await open(call, signal);
        hasBegun = true;
        for await (const event of events) {
          assembly.add(event);
          if (event.type === "stream-start") warn(event.warnings ?? []);
          if (event.type === "finish") onWhole();
        }
      }, request.signal);
    } catch (cause) {
      request.signal?.throwIfAborted();
      if (!hasBegun) throw explain(cause, model);
      return { content: [], stop: "retry", detail: reasonToRetry(cause, model), cause };
    }
    if (!isInTime) throw pastDeadline(model.provider, DEADLINE_MINUTES);
    return assembly.reply();
  }

  return {
    id: model.modelId,
    provider: model.provider.replace(/\.(chat|messages|responses|generative-ai)$/, ""),
    async generate(request) {
      const prefix = calls.prefixOf(request);
      const room = { ...dialect.limits, bytes: dialect.limits.bytes - prefix.bytes };
      const reply = await sendFitted(request.messages, room, (messages) => ask(request, prefix, messages));
      if (reply.stop === "retry") await backOff(request);
      return reply;
    },
  };
}
