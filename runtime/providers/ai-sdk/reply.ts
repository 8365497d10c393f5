/** Assembles a provider's stream into one turn. */

import type { AssistantPart } from "../../model/messages.ts";
import type { ModelReply, ModelRequest, StopReason, Usage } from "../../model/port.ts";
import { toolCallFrom } from "../../model/tool-call.ts";
import type { Wire } from "../anthropic/wire.ts";

const STOPS: Record<string, StopReason> = {
  stop: "end",
  "tool-calls": "end",
  length: "truncated",
  "content-filter": "refused",
  error: "retry",
  interrupted: "retry",
};

function stopOf({ unified, raw }: Wire, hasCalls: boolean): Pick<ModelReply, "stop" | "detail"> {
  if (raw === "pause_turn") return { stop: "continue" };
  // Providers close a stream that broke off with a finish that has no reason.
  if (unified === undefined || (unified === "other" && !raw))
    return { stop: "retry", detail: "The stream ended early." };
  const stop = raw === "schema_enforcement_failed" ? "retry" : (STOPS[unified] ?? "unknown");
  // Several providers say "stop" after calls.
  if (stop === "end") return { stop: hasCalls ? "tool-calls" : stop };
  const fix = stop === "truncated" ? ' Raise "maxOutputTokens" in fromAiSdkModel, or shorten the conversation.' : "";
  return { stop, detail: `The provider's reason: ${raw ?? unified}.${fix}` };
}

function usageOf({ inputTokens = {}, outputTokens = {} }: Wire = {}): Usage {
  const { total = 0, noCache, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  return {
    inputTokens: noCache ?? total - cacheRead - cacheWrite,
    outputTokens: outputTokens.total ?? 0,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
  };
}

/** What is needed to replay a part is kept under `key`. Reasoning is marked with the `binding` that it was made under. */
export async function readReply(
  stream: AsyncIterable<Wire>,
  { key, binding }: { key: string; binding: string },
  onDelta: ModelRequest["onDelta"],
): Promise<ModelReply> {
  const content: AssistantPart[] = [];
  const open = new Map<string, AssistantPart & { text: string }>();
  let finish: Wire = {};

  /** A signature may come with any event of its part. */
  const keep = (part: AssistantPart, { providerMetadata }: Wire): AssistantPart => {
    if (!providerMetadata) return part;
    const metadata: Wire = { ...(part.native?.[key]?.metadata as Wire) };
    for (const [provider, fields] of Object.entries<Wire>(JSON.parse(JSON.stringify(providerMetadata)))) {
      metadata[provider] = { ...metadata[provider], ...fields };
    }
    return Object.assign(part, { native: { [key]: { ...part.native?.[key], metadata } } });
  };

  for await (const event of stream) {
    const [, kind, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(event.type) ?? [];
    if (kind) {
      const type = kind === "text" ? kind : "thinking";
      let part = phase === "start" ? undefined : open.get(kind + event.id);
      if (!part) {
        part = type === "text" ? { type, text: "" } : { type, text: "", native: { [key]: { binding } } };
        open.set(kind + event.id, part);
        content.push(part);
      }
      keep(part, event);
      part.text += event.delta ?? "";
      if (event.delta) onDelta(type, event.delta);
    } else if (event.type === "tool-call" && !event.providerExecuted) {
      content.push(keep(toolCallFrom(event.toolCallId, event.toolName, event.input), event));
    } else if (event.type === "custom") {
      content.push(keep({ type: "native", native: { [key]: { kind: event.kind } } }, event));
    } else if (event.type === "finish") finish = event;
    else if (event.type === "error") throw event.error;
  }
  const hasCalls = content.some(({ type }) => type === "tool-call");
  return { content, ...stopOf(finish.finishReason ?? {}, hasCalls), usage: usageOf(finish.usage) };
}
