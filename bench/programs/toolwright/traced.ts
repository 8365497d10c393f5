import { Agent, anthropic } from "toolwright";
import { telemetry } from "toolwright/otel";
import { tools } from "./tools.js";

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const agent = new Agent(anthropic("claude-sonnet-5-6", connection), { tools, use: [telemetry()] });
  return (prompt: string) => agent.do(prompt);
}
