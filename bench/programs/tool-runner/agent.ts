import Anthropic from "@anthropic-ai/sdk";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const client = new Anthropic(connection);
  return async (prompt: string) => {
    const reply = await client.beta.messages.toolRunner({
      model: "claude-sonnet-5-6",
      max_tokens: 4096,
      messages: [{ role: "user", content: prompt }],
      tools,
      stream: true,
      // Sends the whole history each step, as the others do.
      thread: false,
    });
    return reply.content.find((block) => block.type === "text")?.text;
  };
}
