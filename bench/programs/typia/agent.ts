/** typia has no loop, so this is the least that a user would write around it. */
import Anthropic from "@anthropic-ai/sdk";
import { LlmJson } from "@typia/utils";
import { tools as controllers } from "./tools.js";

const functions = controllers.flatMap(({ application, execute }) =>
  application.functions.map((each) => ({ ...each, run: Reflect.get(execute, each.name).bind(execute) })),
);
const tools = functions.map(({ name, description, parameters }) => ({
  name,
  description,
  input_schema: { ...parameters },
}));

function answer({ id, name, input }: Anthropic.ToolUseBlock): Anthropic.ToolResultBlockParam {
  const called = functions.find((each) => each.name === name);
  if (!called) return { type: "tool_result", tool_use_id: id, content: "No such tool.", is_error: true };
  const checked = called.validate(called.coerce(input));
  const content = checked.success ? JSON.stringify(called.run(checked.data)) : LlmJson.stringify(checked);
  return { type: "tool_result", tool_use_id: id, content, is_error: !checked.success };
}

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const client = new Anthropic(connection);
  return async (prompt: string) => {
    const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
    for (;;) {
      const request = { model: "claude-sonnet-5-6", max_tokens: 4096, tools, messages };
      const { content } = await client.messages.stream(request).finalMessage();
      const calls = content.filter((block) => block.type === "tool_use");
      if (calls.length === 0) return content.find((block) => block.type === "text")?.text;
      messages.push({ role: "assistant", content }, { role: "user", content: calls.map(answer) });
    }
  };
}
