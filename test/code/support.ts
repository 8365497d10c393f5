import { type CodeModeOptions, codeMode } from "../../runtime/hosts/code/index.ts";
import { Agent, type AgentOptions, type RunEvent, type Tool } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";

/** An agent whose model writes `code`, and then answers. `told` is what the model has read of the program. */
export function programming(runCode: Tool, code: string, options: AgentOptions = {}) {
  const requests = [];
  const turn = (request) => {
    requests.push(request);
    return request.messages.length === 1 ? { tool: runCode.name, args: { code }, id: "p" } : "The end.";
  };
  const agent = new Agent(scriptedModel(Array(20).fill(turn)), { ...options, tools: [runCode] });
  const events: RunEvent<unknown>[] = [];
  const onEvent = (event) => void events.push(event);
  return { agent, requests, events, onEvent, told: () => requests.at(-1).messages.at(-1).content[0].text as string };
}

/** What the model is told of `code`. */
export async function outputOf(code: string, tools: Tool[] = [], options?: CodeModeOptions) {
  const { agent, told } = programming(codeMode(tools, options), code);
  await agent.run("Go.");
  return told();
}

/** A state as Postgres's jsonb gives it back: with its keys in another order. */
export const stored = <State>(state: State): State =>
  JSON.parse(JSON.stringify(state), (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
  );
