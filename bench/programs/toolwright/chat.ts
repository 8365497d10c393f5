import { Agent, anthropic } from "toolwright";
import { chatHandler } from "toolwright/chat";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }, store: string) {
  const agent = new Agent(anthropic("claude-sonnet-5-6", connection), { tools });
  return chatHandler(agent, { auth: () => ({ user: "ada" }), store });
}
