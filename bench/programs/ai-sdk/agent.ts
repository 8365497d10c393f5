import { createAnthropic } from "@ai-sdk/anthropic";
import { stepCountIs, streamText } from "ai";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const model = createAnthropic(connection)("claude-sonnet-5-6");
  return (prompt: string) => streamText({ model, tools, prompt, stopWhen: stepCountIs(50) }).text;
}
