/** Turns a scripted reply into the bytes that the API would send. */
import type { ServerResponse } from "node:http";
import { Binding, isThinking } from "./binding.ts";
import { callKey, type Issued, pauseKey } from "./history-rules.ts";
import { type Block, blocksOf, type Loose, type MessagesRequest } from "./request.ts";
import type { Reply } from "./turns.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export function sendError(response: ServerResponse, status: number, message: string, retryAfter = 0.001): void {
  response.writeHead(status, { "content-type": "application/json", "retry-after": String(retryAfter) });
  response.end(JSON.stringify({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }));
}

const isCall = (block: Block): boolean => block.type === "tool_use" || block.type === "server_tool_use";

/** Gives calls their ids and thinking its signatures, and notes what the rules will ask of the next request. */
function compose(reply: Reply, request: MessagesRequest, issued: Issued): Loose {
  const binding = Binding.after(request);
  const { position } = binding;
  const content = (reply.content ?? []).flatMap((part) => (typeof part === "string" ? blocksOf(part) : [part]));
  for (const [index, block] of content.entries()) {
    const id = `${block.type === "tool_use" ? "" : "srv"}toolu_${position.slice(0, 12)}${index}`;
    if (isCall(block)) content[index] = { ...block, id: block.id ?? id, caller: { type: "direct" } };
    if (isThinking(block)) content[index] = binding.sign(block);
    if (block.incomplete) issued.incomplete.add(content[index]?.id);
    else binding.read("assistant", block);
  }
  const lastHop = content.slice(content.findLastIndex((block) => block.type === "fallback") + 1);
  const standing = lastHop.filter((block) => !block.incomplete);
  const call = standing.find((block) => block.type === "tool_use");
  for (const block of standing) {
    if (reply.container && block.type === "server_tool_use") issued.containers.set(block.id, reply.container.id);
  }
  const stop_reason = reply.stop_reason ?? (call ? "tool_use" : "end_turn");
  if (stop_reason === "pause_turn" || stop_reason === "compaction") issued.paused.add(pauseKey(content));
  if (call) issued.thinking.delete(callKey(position, call));
  if (call && standing.some(isThinking))
    issued.thinking.set(callKey(position, call), standing.filter(isThinking).length);
  const usage = { input_tokens: 10, output_tokens: 5, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  return {
    id: `msg_${position.slice(0, 12)}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content,
    stop_reason,
    stop_sequence: null,
    container: reply.container ?? null,
    stop_details: reply.stop_details ?? null,
    usage: { ...usage, ...reply.usage },
  };
}

/** Up to three pieces, so that a reader has to join them. No piece splits a character. */
function pieces(text: string): string[] {
  const size = Math.max(4, Math.ceil(text.length / 3));
  return text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
}

function openingAndDeltas({ json, incomplete: _, ...block }: Block): [opening: Loose, deltas: Loose[]] {
  const deltas = (type: string, field: string, text: string): Loose[] =>
    pieces(text).map((piece) => ({ type, [field]: piece }));
  if (block.type === "text") {
    const citations = (block.citations ?? []).map((citation: Loose) => ({ type: "citations_delta", citation }));
    return [{ type: "text", text: "" }, [...citations, ...deltas("text_delta", "text", block.text)]];
  }
  if (block.type === "thinking") {
    const signature = { type: "signature_delta", signature: block.signature };
    const opening = { ...block, thinking: "", signature: "" };
    return [opening, [...deltas("thinking_delta", "thinking", block.thinking), signature]];
  }
  if (block.type === "compaction") {
    return [{ ...block, content: null }, [{ type: "compaction_delta", content: block.content }]];
  }
  if (!isCall(block)) return [block, []];
  // The API streams nothing but an empty piece for a call with no arguments.
  const input = json ?? JSON.stringify(block.input).replace(/^\{\}$/, "");
  const first = { type: "input_json_delta", partial_json: "" };
  return [{ ...block, input: {} }, [first, ...deltas("input_json_delta", "partial_json", input)]];
}

function* events(message: Loose, streamError: string | undefined): Generator<Loose> {
  const { content, stop_reason, stop_details, container, usage } = message;
  const opening = {
    content: [],
    stop_reason: null,
    stop_details: null,
    container: null,
    usage: { ...usage, output_tokens: 1, iterations: undefined },
  };
  yield { type: "message_start", message: { ...message, ...opening } };
  yield { type: "ping" };
  let index = 0;
  for (const block of content) {
    const [content_block, deltas] = openingAndDeltas(block);
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index, incomplete: block.incomplete };
    if (!block.incomplete) index++;
  }
  if (streamError) return yield { type: "error", error: { type: streamError, message: "Scripted fault" } };
  yield { type: "message_delta", delta: { stop_reason, stop_sequence: null, stop_details, container }, usage };
  yield { type: "message_stop" };
}

export function sendReply(response: ServerResponse, reply: Reply, request: MessagesRequest, issued: Issued): void {
  const message = compose(reply, request, issued);
  const frame = (event: Loose): string => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  const body = request.stream ? [...events(message, reply.streamError)].map(frame).join("") : JSON.stringify(message);
  const bytes = Buffer.from(body).subarray(0, reply.cutAt ?? reply.endAt ?? reply.stallAt);
  response.writeHead(200, { "content-type": request.stream ? "text/event-stream" : "application/json" });
  if (reply.cutAt !== undefined) response.write(bytes, () => response.destroy());
  else if (reply.stallAt !== undefined) response.write(bytes);
  else response.end(bytes);
  if (reply.pingEvery === undefined) return;
  const pings = setInterval(() => response.write(frame({ type: "ping" })), reply.pingEvery);
  response.on("close", () => clearInterval(pings));
}
