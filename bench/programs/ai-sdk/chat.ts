import { createAnthropic } from "@ai-sdk/anthropic";
import { convertToModelMessages, stepCountIs, streamText, type UIMessage } from "ai";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const model = createAnthropic(connection)("claude-sonnet-5-6");
  return async (request: Request) => {
    const body = (await request.json()) as { messages: UIMessage[] };
    const messages = await convertToModelMessages(body.messages);
    return streamText({ model, tools, messages, stopWhen: stepCountIs(50) }).toUIMessageStreamResponse();
  };
}
