/** What the API asks of a conversation. */
import { Binding, digest, isThinking } from "./binding.ts";
import { type Block, blocksOf, isObject, type Loose, type MessagesRequest, textOf } from "./request.ts";

/** What a stand-in remembers of the turns that it sent. */
export interface Issued {
  /** The `pauseKey` of each turn that stopped with `pause_turn` or `compaction`. */
  paused: Set<string>;
  /** By `callKey`, how many thinking blocks came in the same turn as a call. */
  thinking: Map<string, number>;
  /** The ids of calls that were streamed as incomplete. */
  incomplete: Set<string>;
  /** By a server call's id, the container that it runs in. */
  containers: Map<string, string>;
}

export const pauseKey = (blocks: Block[]): string => digest(blocks.at(-1)?.type, blocks.at(-1)?.text);
export const callKey = (position: string, call: Block): string => `${position} ${call.id}`;

const FIELDS: Record<string, string> = {
  text: "text citations cache_control",
  image: "source transformations cache_control",
  document: "source citations context title cache_control",
  search_result: "content source title citations cache_control",
  container_upload: "file_id cache_control",
  tool_reference: "tool_name cache_control",
  thinking: "thinking signature",
  redacted_thinking: "data",
  tool_use: "id name input caller toolset_name cache_control",
  server_tool_use: "id name input caller cache_control",
  tool_result: "tool_use_id content is_error status toolset_name cache_control",
};
const MEDIA_TYPES: Record<string, RegExp> = { image: /^image\/(jpeg|png|gif|webp)$/, document: /^application\/pdf$/ };

function* blockFaults(block: Block, role: string, at: string): Generator<string> {
  const fields = FIELDS[block.type]?.split(" ");
  // An assistant's block of another type is one that the server sent: a server tool's result, or a newer kind.
  if (!fields) return role === "assistant" && block.type ? undefined : yield `${at}: unknown type '${block.type}'`;
  for (const field of Object.keys(block)) {
    if (field !== "type" && !fields.includes(field)) yield `${at}.${field}: Extra inputs are not permitted`;
  }
  if (block.type === "text" && !block.text?.trim()) yield `${at}: text blocks must contain non-whitespace text`;
  if (block.source?.type === "base64" && !MEDIA_TYPES[block.type]?.test(block.source.media_type)) {
    yield `${at}.source.media_type: '${block.source.media_type}' is not supported`;
  }
  if ((block.type === "tool_use" || isThinking(block)) && role !== "assistant") yield `${at}: only for the assistant`;
  if (block.type === "tool_use") {
    if (!/^[a-zA-Z0-9_-]+$/.test(block.id ?? "")) yield `${at}.id: String should match ^[a-zA-Z0-9_-]+$`;
    if (!isObject(block.input)) yield `${at}.input: Input should be a valid dictionary`;
  }
  if (block.type !== "tool_result") return;
  if (role !== "user") yield `${at}: only for the user`;
  const parts = block.content === "" ? [] : blocksOf(block.content);
  if (block.is_error && (!textOf(parts).trim() || parts.some((part) => part.type !== "text"))) {
    yield `${at}: content must be non-empty text if is_error is true`;
  }
  if (typeof block.content === "string") return;
  for (const [index, part] of parts.entries()) yield* blockFaults(part, role, `${at}.content.${index}`);
}

function* pairingFaults({ messages }: MessagesRequest): Generator<string> {
  const seen = new Set<string>();
  let open: string[] = [];
  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksOf(content);
    const results = blocks.filter((block) => block.type === "tool_result");
    const answered = results.map((result) => result.tool_use_id);
    const at = `messages.${index}`;
    for (const id of open) if (!answered.includes(id)) yield `${at}: tool_use ${id} has no tool_result right after it`;
    for (const id of answered) if (!open.includes(id)) yield `${at}: unexpected tool_use_id ${id}`;
    if (answered.length > open.length) yield `${at}: each tool_use must have a single result`;
    if (results.some((result, place) => blocks[place] !== result)) yield `${at}: tool_result blocks must come first`;
    open = blocks.filter((block) => block.type === "tool_use").map((call) => call.id);
    for (const id of open) {
      if (seen.has(id)) yield `${at}: tool_use ids must be unique`;
      seen.add(id);
    }
  }
  if (open.length > 0) yield `messages: tool_use ${open[0]} has no tool_result right after it`;
}

function* thinkingFaults(request: MessagesRequest, issued: Issued): Generator<string> {
  const binding = new Binding(request);
  for (const [index, { role, content }] of request.messages.entries()) {
    const blocks = blocksOf(content);
    const call = blocks.find((block) => block.type === "tool_use");
    const sent = call && issued.thinking.get(callKey(binding.position, call));
    if (sent && index === request.messages.length - 2 && blocks.filter(isThinking).length < sent) {
      yield `messages.${index}: thinking blocks in the latest assistant message cannot be removed`;
    }
    for (const [place, block] of blocks.entries()) {
      if (isThinking(block) && !binding.verifies(block)) {
        yield `messages.${index}.content.${place}: Invalid signature in thinking block`;
      }
      binding.read(role, block);
    }
  }
}

function* serverWorkFaults({ messages, container }: MessagesRequest, issued: Issued): Generator<string> {
  const blocks = messages.flatMap((message) => blocksOf(message.content));
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  for (const [index, { content }] of messages.entries()) {
    const turn = blocksOf(content);
    const handover = turn.findLastIndex((block) => block.type === "fallback");
    for (const [place, block] of turn.entries()) {
      const at = `messages.${index}.content.${place}`;
      const isPending = block.type === "server_tool_use" && !answered.has(block.id);
      if (place < handover && (isThinking(block) || block.type === "tool_use" || isPending)) {
        yield `${at}: a ${block.type} block before the final fallback block must be left out`;
      }
      if (block.id && issued.incomplete.has(block.id)) yield `${at}: an incomplete block cannot be sent back`;
      const needed = isPending && issued.containers.get(block.id);
      if (needed && needed !== (container?.id ?? container)) yield "container is required while a tool use is pending";
    }
  }
}

/** In the order in which the prefix is read. */
function cacheMarksOf(request: MessagesRequest): Loose[] {
  const blocks = request.messages.flatMap((message) => blocksOf(message.content));
  const all = blocks.flatMap((block) => (block.type === "tool_result" ? [...blocksOf(block.content), block] : block));
  const parts = [...(request.tools ?? []), ...blocksOf(request.system), ...all, request];
  return parts.flatMap((part) => part.cache_control ?? []);
}

function* cacheFaults(request: MessagesRequest): Generator<string> {
  const lifetimes = cacheMarksOf(request).map((mark) => mark.ttl ?? "5m");
  if (lifetimes.length > 4) yield "A maximum of 4 blocks with cache_control may be provided";
  if (/5m.*1h/.test(lifetimes.join())) yield "a ttl='1h' cache_control block must not come after a ttl='5m' one";
}

/** Lazy: each rule may assume that those before it held. */
export function* historyFaults(request: MessagesRequest, issued: Issued): Generator<string> {
  const { messages, system } = request;
  if (!Array.isArray(messages) || messages.length === 0) yield "messages: at least one message is required";
  for (const [index, block] of blocksOf(system || []).entries()) yield* blockFaults(block, "system", `system.${index}`);
  for (const [index, { role, content, ...extra }] of messages.entries()) {
    const at = `messages.${index}`;
    if (!["user", "assistant", "system"].includes(role)) yield `${at}.role: Unexpected role '${role}'`;
    for (const field of Object.keys(extra)) yield `${at}.${field}: Extra inputs are not permitted`;
    if (!content?.length) yield `${at}: all messages must have non-empty content`;
    for (const [place, block] of blocksOf(content).entries()) yield* blockFaults(block, role, `${at}.content.${place}`);
  }
  yield* pairingFaults(request);
  yield* serverWorkFaults(request, issued);
  yield* thinkingFaults(request, issued);
  yield* cacheFaults(request);
  const last = messages.at(-1);
  if (last?.role !== "assistant") return;
  const blocks = blocksOf(last.content);
  if (!issued.paused.has(pauseKey(blocks)) && !blocks.some((block) => block.type === "server_tool_use")) {
    yield "This model does not support assistant message prefill";
  }
}
