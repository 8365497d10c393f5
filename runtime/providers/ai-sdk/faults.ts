/** What follows a provider's errors and warnings. They are read by shape, so no package of the AI SDK is loaded. */
import { sleep } from "../../base/abort.ts";
import type { ToolwrightError } from "../../errors/classes.ts";
import {
  contextOverflow,
  missingProviderKey,
  providerKeyRefused,
  requestFailed,
  unknownProviderModel,
} from "../../errors/models.ts";
import { isOutageStatus, isOverflow } from "../failures.ts";
import type { Wire } from "../wire.ts";
import type { AiSdkModel } from "./dialect.ts";

const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 60_000;
const MAX_WARNINGS = 100;

const BAD_REQUEST = /invalid[_ ](request|argument|prompt|image)|authentication|permission|not_found|content_filter/i;

/** An error in mid-stream is the API's own JSON, which may hold the error in a field. */
const innerOf = (error: unknown): Wire => Object(error).response?.error ?? Object(error).error ?? Object(error);

const codesOf = ({ type, code, status }: Wire): string => [type, code, status].join(" ");

/** An error that says what to do, with the provider's as its cause. */
export function explain(thrown: unknown, { provider, modelId }: AiSdkModel): ToolwrightError {
  const cause = thrown instanceof Error ? thrown : innerOf(thrown);
  const { name, statusCode, isRetryable, message = "", data }: Wire = cause;
  if (name === "AI_LoadAPIKeyError") return missingProviderKey(provider, cause);
  // Google answers a wrong key with 400.
  if (statusCode === 401 || /API key not valid/.test(message)) return providerKeyRefused(provider, cause);
  if (isOverflow(statusCode, `${codesOf(innerOf(data ?? cause))} ${message}`)) return contextOverflow(modelId, cause);
  if (statusCode === 404 && /model/i.test(message)) return unknownProviderModel(provider, modelId, cause);
  return requestFailed(provider, cause, statusCode ? isOutageStatus(statusCode) : isRetryable === true);
}

/** Why a stream broke off, if another request may get further. Otherwise this throws. */
export function reasonToRetry(thrown: unknown, model: AiSdkModel): string {
  const error = explain(thrown, model);
  const inner = innerOf(thrown);
  const isFinal = error.code !== "model-failed" || (!error.outage && BAD_REQUEST.test(codesOf(inner)));
  if (isFinal) throw error;
  return `The stream of ${model.provider} failed: ${inner.message ?? thrown}`;
}

export async function waitToRetry({ responseHeaders = {} }: Wire, retry: number, signal: AbortSignal): Promise<void> {
  const after = responseHeaders["retry-after"];
  const asked = [Number(responseHeaders["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - Date.now()];
  const usual = (FIRST_DELAY_MS * 2 ** retry * (1 + Math.random())) / 2;
  await sleep(Math.min(asked.find((delay) => delay >= 0) ?? usual, MAX_DELAY_MS), signal);
}

/** Reports each of a model's warnings once, such as a setting that it ignores. It obeys the AI SDK's own switch. */
export function warnerFor({ provider, modelId }: AiSdkModel): (warnings: Wire[]) => void {
  const seen = new Set<string>();
  return (warnings) => {
    const logger: unknown = Reflect.get(globalThis, "AI_SDK_LOG_WARNINGS");
    for (const warning of warnings) {
      const { type, feature, setting = feature, details, message } = warning;
      const text = [setting && `${setting} (${type})`, details, message].filter(Boolean).join(": ");
      if (logger === false || seen.has(text) || seen.size >= MAX_WARNINGS) continue;
      seen.add(text);
      if (typeof logger === "function") logger({ warnings: [warning], provider, model: modelId });
      else console.warn("%s", `toolwright: ${provider} warns about ${modelId}: ${text.replace(/\p{Cc}/gu, " ")}`);
    }
  };
}
