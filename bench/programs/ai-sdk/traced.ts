import { createAnthropic } from "@ai-sdk/anthropic";
import { stepCountIs, streamText } from "ai";
import { tools } from "./tools.js";

/** AI SDK 6, whose telemetry is built in. Like ours, it is told to record no content. */
export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const model = createAnthropic(connection)("claude-sonnet-5-6");
  const experimental_telemetry = { isEnabled: true, recordInputs: false, recordOutputs: false };
  return (prompt: string) =>
    streamText({ model, tools, prompt, stopWhen: stepCountIs(50), experimental_telemetry }).text;
}
