/** Assembles a provider's stream into one turn. */
import type { AssistantPart } from "../../model/messages.ts";
import type { ModelReply, ModelRequest, StopReason, Usage } from "../../model/port.ts";
import { toolCallFrom } from "../../model/tool-call.ts";
import { withKeyOrder } from "../key-order.ts";
import type { Wire } from "../wire.ts";
import type { Dialect } from "./dialect.ts";
import { splitAtLoneClose, ThinkTags } from "./think-tags.ts";

const STOPS: Record<string, StopReason> = {
  stop: "end",
  "tool-calls": "end",
  length: "truncated",
  "content-filter": "refused",
  error: "retry",
  interrupted: "retry",
};

type Prose = AssistantPart & { type: "text" | "thinking" };

/** A text or a reasoning that is still arriving. */
interface Open {
  part: Prose;
  tags: ThinkTags;
  /** What its `<think>` block says. */
  thought?: Prose;
}

function stopOf({ unified, raw }: Wire, hasCalls: boolean): Pick<ModelReply, "stop" | "detail"> {
  if (raw === "pause_turn" || raw === "compaction") return { stop: "continue" };
  // Providers close a stream that broke off with a finish that has no reason.
  if (unified === undefined || (unified === "other" && !raw))
    return { stop: "retry", detail: "The stream ended early." };
  const stop = raw === "schema_enforcement_failed" ? "retry" : (STOPS[unified] ?? "unknown");
  // Claude's calls may run only on "tool_use", but several other providers say "stop" after calls.
  if (hasCalls && raw === "end_turn") return { stop: "retry", detail: 'It wrote a call, but stopped with "end_turn".' };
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

/** Text that is no part of the answer: OpenAI's commentary, which may hold a draft, or the summary of a compaction. */
const isAside = ({ providerMetadata = {} }: Wire): boolean =>
  Object.values<Wire>(providerMetadata).some(
    (fields) => fields?.phase === "commentary" || fields?.type === "compaction",
  );

export class Assembly {
  readonly #request: ModelRequest;
  readonly #dialect: Dialect;
  /** Stands for all that the model had read. Its reasoning is marked with it. */
  readonly #binding: string;
  readonly #open = new Map<string, Open>();
  /** The calls that have begun, by id. Some providers give a call's input only when it is whole. */
  readonly #begunCalls = new Map<string, { tool: string; isStreamed: boolean }>();
  #content: AssistantPart[] = [];
  #response: ModelReply["response"];
  #finish: Wire | undefined;

  constructor(request: ModelRequest, dialect: Dialect, binding: string) {
    this.#request = request;
    this.#dialect = dialect;
    this.#binding = binding;
  }

  add(event: Wire): void {
    const [, kind, phase] = /^(text|reasoning)-(start|delta|end)$/.exec(event.type) ?? [];
    if (kind) this.#addProse(kind, phase, event);
    else if (event.type.startsWith("tool-") && !event.providerExecuted) this.#addToCall(event);
    else if (event.type === "custom") this.#addCustom(event);
    else if (event.type === "raw" && event.rawValue?.content_block?.type === "fallback") this.#handOver();
    else if (event.type === "response-metadata") this.#response = { id: event.id, model: event.modelId };
    else if (event.type === "finish") this.#finish = event;
    else if (event.type === "error") throw event.error;
  }

  reply(): ModelReply {
    for (const open of this.#open.values()) this.#extend(open, open.tags.end());
    const content = this.#request.output ? this.#content.flatMap(splitAtLoneClose) : this.#content;
    const hasCalls = content.some(({ type }) => type === "tool-call");
    const ending = stopOf(this.#finish?.finishReason ?? {}, hasCalls);
    const hasAside = content.some((part) => part.native?.[this.#dialect.key]?.isAside);
    if (ending.stop === "end" && hasAside && !content.some(({ type }) => type === "text")) ending.stop = "continue";
    return { content, ...ending, usage: usageOf(this.#finish?.usage), response: this.#response };
  }

  #addCustom(event: Wire): void {
    // It only reports usage. As a part, it would make an empty turn look like one to send back.
    if (event.kind === "anthropic.message_start") return;
    if (event.kind === "anthropic.fallback") this.#handOver();
    this.#content.push(this.#keep({ type: "native", native: { [this.#dialect.key]: { kind: event.kind } } }, event));
  }

  /** Another Claude has taken over, and makes the calls again if it wants them. */
  #handOver(): void {
    this.#content = this.#content.filter(({ type }) => type !== "tool-call" && type !== "thinking");
  }

  #addProse(kind: string, phase: string | undefined, event: Wire): void {
    let open = phase === "start" ? undefined : this.#open.get(kind + event.id);
    if (!open) {
      open = { part: this.#newProse(kind, event), tags: new ThinkTags() };
      this.#open.set(kind + event.id, open);
      this.#content.push(open.part);
    }
    this.#keep(open.part, event);
    if (open.part.type === "thinking") this.#append(open.part, event.delta ?? "");
    else this.#extend(open, phase === "end" ? open.tags.end() : open.tags.add(event.delta ?? ""));
  }

  #newProse(kind: string, event: Wire): Prose {
    if (kind === "text" && !isAside(event)) return { type: "text", text: "" };
    const replay: Wire = kind === "text" ? { isAside: true } : { binding: this.#binding };
    return { type: "thinking", text: "", native: { [this.#dialect.key]: replay } };
  }

  #extend(open: Open, pieces: ReturnType<ThinkTags["add"]>): void {
    for (const [type, text] of pieces) {
      if (type === "thinking" && !open.thought) {
        open.thought = { type, text: "" };
        this.#content.splice(this.#content.indexOf(open.part), 0, open.thought);
      }
      this.#append((type === "thinking" && open.thought) || open.part, text);
    }
  }

  #append(part: Prose, text: string): void {
    part.text += text;
    if (text) this.#request.onDelta(part.type, text);
  }

  #addToCall(event: Wire): void {
    const { type, toolName, toolCallId: id = event.id } = event;
    const tell = this.#request.onToolInput;
    if (!this.#begunCalls.has(id) && (type === "tool-input-start" || type === "tool-call")) {
      this.#begunCalls.set(id, { tool: toolName, isStreamed: false });
      tell?.(id, toolName, "");
    }
    const begun = this.#begunCalls.get(id);
    if (begun && type === "tool-input-delta" && event.delta) {
      begun.isStreamed = true;
      tell?.(id, begun.tool, event.delta);
    } else if (type === "tool-call") {
      if (!begun?.isStreamed && event.input) tell?.(id, toolName, event.input);
      // Gemini sends arguments as an object, which its provider has parsed and written out again.
      const call = toolCallFrom(id, toolName, event.input, this.#dialect.maker === "gemini");
      this.#content.push(withKeyOrder(this.#keep(call, event)));
    }
  }

  /** Keeps what the provider needs to replay `part`. A signature may come with any of its events. */
  #keep(part: AssistantPart, { providerMetadata }: Wire): AssistantPart {
    if (!providerMetadata) return part;
    const { key } = this.#dialect;
    const metadata: Wire = { ...(part.native?.[key]?.metadata as Wire) };
    for (const [provider, fields] of Object.entries<Wire>(JSON.parse(JSON.stringify(providerMetadata)))) {
      metadata[provider] = { ...metadata[provider], ...fields };
    }
    return Object.assign(part, { native: { [key]: { ...part.native?.[key], metadata } } });
  }
}
