/** A model of the AI SDK as one of ours. It speaks to the provider package itself, so `ai` is never loaded. */
import { sleep } from "../../base/abort.ts";
import { checkNames } from "../../base/check-names.ts";
import { checksum } from "../../base/checksum.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import { askForJson } from "../../model/ask-for-json.ts";
import type { Model, ModelReply, ModelRequest, ModelTool } from "../../model/port.ts";
import type { Json } from "../../spec/spec.ts";
import type { Wire } from "../anthropic/wire.ts";
import { type Dialect, toPrompt } from "./prompt.ts";
import { readReply } from "./reply.ts";
import { forOpenApi, portable, strictEverywhere } from "./schemas.ts";

/** A language model from a provider package of AI SDK 6 or 7, such as `openai("gpt-5")`. */
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: unknown }>;
}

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
const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 60_000;

function checkModel(model: AiSdkModel): void {
  const version = model?.specificationVersion;
  if ((version === "v3" || version === "v4") && typeof model.doStream === "function" && model.modelId) return;
  const message = /^v[12]$/.test(version)
    ? `This model is from AI SDK 5 or older. Upgrade its provider package, such as: npm install @ai-sdk/openai@latest`
    : `fromAiSdkModel takes a language model of AI SDK 6 or 7, such as openai("gpt-5"). Install its provider: npm install @ai-sdk/openai`;
  throw new ToolwrightError("invalid-model", message);
}

async function waitToRetry(error: Wire, retry: number, signal: AbortSignal | undefined): Promise<void> {
  const asked = Number.parseFloat(error.responseHeaders?.["retry-after"]) * 1000;
  const delay = asked >= 0 ? asked : (FIRST_DELAY_MS * 2 ** retry * (1 + Math.random())) / 2;
  await sleep(Math.min(delay, LONGEST_DELAY_MS), signal);
}

/** Runs an Agent on any provider of the Vercel AI SDK: `new Agent(fromAiSdkModel(openai("gpt-5")))`. */
export function fromAiSdkModel(model: AiSdkModel, options: AiSdkModelOptions = {}): Model {
  checkModel(model);
  checkNames("fromAiSdkModel", options, OPTION_NAMES);
  const { maxRetries = 2, ...settings } = options;
  const { provider, modelId } = model;
  const isClaude = /anthropic|claude/i.test(`${provider} ${modelId}`);
  const isV4 = model.specificationVersion === "v4";
  const isOpenAi = /^(openai|azure)\./.test(provider);
  const isChat = provider.endsWith(".chat") && !provider.startsWith("google");
  const resultFiles = !isChat ? "inside" : isOpenAi ? "after" : "nowhere";
  const dialect: Dialect = { isV4, key: `ai-sdk:${provider}`, bindsReasoning: isClaude, resultFiles };
  const toSchema = !isV4 && !isClaude && provider.startsWith("google") ? forOpenApi : portable;
  const lists = new WeakMap<object, { tools: Wire[]; checksum: string }>();

  // `deferLoading` is not passed on: without a tool search, a hidden tool would be lost.
  function toTool({ name, description, inputSchema, strict }: ModelTool): Wire {
    const isStrict = strict && (isClaude || !!strictEverywhere(inputSchema));
    // Unless told otherwise, OpenAI makes a tool strict, and the model then fills in every optional property.
    const mode = isStrict || !isClaude ? { strict: isStrict } : undefined;
    return { type: "function", name, description, inputSchema: toSchema(inputSchema), ...mode };
  }

  function listOf(given: readonly ModelTool[]): { tools: Wire[]; checksum: string } {
    const list = lists.get(given) ?? { tools: given.map(toTool), checksum: checksum("", JSON.stringify(given)) };
    lists.set(given, list);
    return list;
  }

  async function open(call: Wire, signal: AbortSignal | undefined): Promise<AsyncIterable<Wire>> {
    for (let retry = 0; ; retry++) {
      try {
        return (await model.doStream(call as never)).stream as AsyncIterable<Wire>;
      } catch (cause) {
        signal?.throwIfAborted();
        const error: Wire = Object(cause);
        if (error.isRetryable && retry < maxRetries) await waitToRetry(error, retry, signal);
        else {
          const code =
            error.name === "AI_LoadAPIKeyError"
              ? "missing-api-key"
              : error.statusCode === 401
                ? "invalid-api-key"
                : "model-failed";
          throw new ToolwrightError(code, `The request to ${provider} failed: ${error.message}`, { cause });
        }
      }
    }
  }

  async function generate(request: ModelRequest): Promise<ModelReply> {
    const { output, signal } = request;
    const list = listOf(request.tools);
    // Always asked for in words too, as a provider with no structured output drops the schema.
    const system = [request.system, request.runSystem, output && askForJson(output)].filter(Boolean).join("\n\n");
    const { prompt, binding } = toPrompt(request.messages, dialect, checksum(list.checksum, system));
    // Beside tools, other providers refuse a schema, or let it keep the model from calling them.
    const enforced = output && (list.tools.length === 0 || isOpenAi) && strictEverywhere(output);
    const call = {
      ...settings,
      prompt: system.trim() ? [{ role: "system", content: system }, ...prompt] : prompt,
      ...(list.tools.length > 0 && { tools: list.tools }),
      ...(enforced && { responseFormat: { type: "json", schema: portable(enforced) } }),
      abortSignal: signal,
    };
    return readReply(await open(call, signal), { key: dialect.key, binding }, request.onDelta).catch((cause) => {
      signal?.throwIfAborted();
      return {
        content: [],
        stop: "retry",
        detail: `The stream of ${provider} failed: ${Object(cause).message ?? cause}`,
        cause,
      };
    });
  }

  return { generate };
}
