/** The least that a streaming loop on the SDK can do: ready-made schemas, one block a turn, and no checks. */
import Anthropic from "@anthropic-ai/sdk";
import { definitions } from "./definitions.js";
import { tools } from "./tools.js";

const byName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));

export function start(connection: { apiKey: string; baseURL: string; fetch: typeof fetch }) {
  const client = new Anthropic(connection);
  return async (prompt: string) => {
    const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
    for (;;) {
      const request = { model: "claude-sonnet-5-6", max_tokens: 4096, tools: definitions, messages };
      let call: Anthropic.ToolUseBlock | undefined;
      let text = "";
      for await (const event of await client.messages.create({ ...request, stream: true })) {
        if (event.type === "content_block_start" && event.content_block.type === "tool_use") call = event.content_block;
        if (event.type !== "content_block_delta") continue;
        if (event.delta.type === "text_delta") text += event.delta.text;
        if (event.delta.type === "input_json_delta") text += event.delta.partial_json;
      }
      if (!call) return text;
      const input = JSON.parse(text);
      const content = JSON.stringify(byName[call.name](input));
      messages.push(
        { role: "assistant", content: [{ ...call, input }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content }] },
      );
    }
  };
}
