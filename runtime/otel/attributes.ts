/** Our data under the names of the GenAI conventions. */
import type { Attributes } from "@opentelemetry/api";
import { ToolwrightError } from "../errors/classes.ts";
import type { Message, Model, ModelCall, ModelReply, Usage } from "../index.ts";
import { promptTokens } from "../model/usage.ts";
import { toText } from "../results/json.ts";
import { resultText } from "../results/result.ts";

/** The conventions still change, so the names here are those of one version. */
export const SCHEMA_URL = "https://opentelemetry.io/schemas/1.41.0";

/** Backends drop or cut larger attributes. */
const MAX_CONTENT_CHARS = 100_000;

const FINISH_REASONS: Record<string, string> = {
  end: "stop",
  continue: "stop",
  "tool-calls": "tool_call",
  truncated: "length",
  refused: "content_filter",
};

export const finishReason = ({ stop }: ModelReply): string => FINISH_REASONS[stop] ?? "error";

export const modelAttributes = ({ id, provider = "unknown" }: Model): Attributes => ({
  "gen_ai.provider.name": provider,
  ...(id && { "gen_ai.request.model": id }),
});

/** The conventions count cached tokens among the input, and `Usage` does not. */
export const usageAttributes = (usage: Usage): Attributes => ({
  "gen_ai.usage.input_tokens": promptTokens(usage),
  "gen_ai.usage.output_tokens": usage.outputTokens,
  "gen_ai.usage.cache_read.input_tokens": usage.cacheReadTokens,
  "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
});

/** A short name for a kind of error. Unlike a message, it holds none of the user's data. */
export function errorType(error: unknown): string {
  if (error instanceof ToolwrightError) return error.code;
  return error instanceof Error ? error.constructor.name || error.name : "_OTHER";
}

/** An HTTP response that a tool returned by mistake has a token in it, which no trace should keep. */
export function contentText(value: unknown): string {
  const { text, live } = resultText({ value, schema: undefined, owner: undefined }, MAX_CONTENT_CHARS);
  return live ? "[Withheld]" : text;
}

/** A file is told by its type alone, and a provider's own blocks are left out. */
function partsOf(content: readonly Message["content"][number][]): object[] {
  return content.flatMap((part): object | object[] => {
    switch (part.type) {
      case "text":
        return { type: "text", content: part.text };
      case "thinking":
        return { type: "reasoning", content: part.text };
      case "tool-call":
        return { type: "tool_call", id: part.id, name: part.tool, arguments: part.input };
      case "tool-result":
        return { type: "tool_call_response", id: part.id, response: part.text };
      case "file":
        return { type: "text", content: `[${part.mediaType}]` };
      default:
        return [];
    }
  });
}

/** The latest messages that fit, as valid JSON. Only the last one may be cut. */
function messagesJson(messages: readonly Message[]): string {
  const written: string[] = [];
  let room = MAX_CONTENT_CHARS;
  for (const { role, content } of messages.toReversed()) {
    const json = toText({ role, parts: partsOf(content) }, MAX_CONTENT_CHARS);
    room -= json.length;
    if (room < 0 && written.length > 0) break;
    written.unshift(json);
  }
  return `[${written.join()}]`;
}

export function requestContent({ system, runSystem, messages }: ModelCall): Attributes {
  const instructions = [system, runSystem].filter(Boolean).map((content) => ({ type: "text", content }));
  return {
    "gen_ai.input.messages": messagesJson(messages),
    ...(instructions.length > 0 && { "gen_ai.system_instructions": toText(instructions, MAX_CONTENT_CHARS) }),
  };
}

export function replyContent(reply: ModelReply): Attributes {
  const message = { role: "assistant", finish_reason: finishReason(reply), parts: partsOf(reply.content) };
  return { "gen_ai.output.messages": toText([message], MAX_CONTENT_CHARS) };
}
