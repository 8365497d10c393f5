import { Agent, anthropic } from "toolwright";
import { budget, compact, fallback } from "toolwright/middleware";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const use = [fallback(anthropic("claude-haiku-5-5", connection)), budget({ tokens: 2e5 }), compact()];
  const agent = new Agent(anthropic("claude-sonnet-5-6", connection), { tools, use });
  return (prompt: string) => agent.do(prompt);
}
